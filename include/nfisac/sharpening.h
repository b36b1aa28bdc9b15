#pragma once

#include <nfisac/product.h>

namespace nfisac {

/*!
 * Sparse Bayesian learning: the power in each cell that best explains some snapshots. At a high SNR
 * it resolves glints well within a beam.
 *
 * `steering` A is [channels, cells], and `snapshots` Y is [channels, count]. From the beams'
 * powers, each round takes R = A·diag(p)·Aᴴ + noise·I, and then p ← p · mean|aᴴR⁻¹y|² / (aᴴR⁻¹a).
 */
void sharpen(const MatrixView& steering, const MatrixView& snapshots, float noise, int rounds,
             float* powers);

} // namespace nfisac
