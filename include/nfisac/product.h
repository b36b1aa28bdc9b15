#pragma once

#include <nfisac/types.h>

namespace nfisac {

//! A matrix whose rows lie `stride` samples apart.
struct MatrixView {
    const Sample* values;
    std::size_t rows;
    std::size_t columns;
    std::ptrdiff_t stride;
};

/*!
 * left · diag(gains) · right, in consecutive rows. Without gains it is the plain product.
 *
 * Beamforming multiplies many small or thin matrices, on which BLAS spends most of its time
 * packing.
 */
void product(const MatrixView& left, const Sample* gains, const MatrixView& right, Sample* out);

} // namespace nfisac
