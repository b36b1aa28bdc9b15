#include <nfisac/product.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "product.cc"
#include <hwy/foreach_target.h>

#include "vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

constexpr std::size_t rows_abreast = lanes < 16 ? 4 : 8; // their sums stay in registers

//! A vector of columns of the right factor: for each of its rows, real and then imaginary parts.
struct Strip {
    const float* values;
    std::size_t rows;
    std::size_t columns;
};

template <std::size_t count>
HWY_INLINE void multiply_rows(Rows left, std::size_t rows, Strip right, Sample* out,
                              std::size_t stride)
{
    if constexpr (count > 1)
        if (rows < count)
            return multiply_rows<count - 1>(left, rows, right, out, stride);
    Complexes sums[count];
    std::fill_n(sums, count, zeros());
    for (std::size_t inner = 0; inner < right.rows; ++inner) {
        const float* const row = right.values + 2 * lanes * inner;
        const Complexes values{load(row), load(row + lanes)};
#pragma GCC unroll 8
        for (std::size_t i = 0; i < count; ++i)
            sums[i] =
                multiply_add({all(left.real(i)[inner]), all(left.imag(i)[inner])}, values, sums[i]);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i)
        store(sums[i], out + i * stride, right.columns);
}

void product(const MatrixView& left, const Sample* gains, const MatrixView& right, Sample* out)
{
    thread_local Signals planar;
    thread_local Buffer<float> buffer;
    planar.reshape(left.rows, left.columns);
    buffer.resize(2 * lanes * right.rows);
    const Rows rows = planar.rows();
    float* const strip = buffer.data();

    for (std::size_t row = 0; row < left.rows; ++row)
        for (std::size_t i = 0; i < left.columns; i += lanes) {
            Complexes values = load(left.values + row * left.stride + i, left.columns - i);
            if (gains)
                values = multiply_add(values, load(gains + i, left.columns - i), zeros());
            store(values, rows.from(row), i);
        }
    for (std::size_t column = 0; column < right.columns; column += lanes) {
        const std::size_t remaining = right.columns - column;
        for (std::size_t inner = 0; inner < right.rows; ++inner)
            store(load(right.values + inner * right.stride + column, remaining),
                  Rows{strip, lanes}.from(inner), 0);
        for (std::size_t row = 0; row < left.rows; row += rows_abreast)
            multiply_rows<rows_abreast>(rows.from(row), left.rows - row,
                                        {strip, right.rows, remaining},
                                        out + row * right.columns + column, right.columns);
    }
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac {

HWY_EXPORT(product);

void product(const MatrixView& left, const Sample* gains, const MatrixView& right, Sample* out)
{
    HWY_DYNAMIC_DISPATCH(product)(left, gains, right, out);
}

} // namespace nfisac
#endif
