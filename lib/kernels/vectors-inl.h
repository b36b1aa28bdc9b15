// Complex SIMD arithmetic. Highway includes this file once for each instruction set.
#if defined(NFISAC_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NFISAC_VECTORS_INL_H
#undef NFISAC_VECTORS_INL_H
#else
#define NFISAC_VECTORS_INL_H
#endif

#include "buffer.h"
#include <nfisac/types.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using Floats = hn::Vec<FloatTag>;
constexpr FloatTag floats;
constexpr std::size_t lanes = hn::MaxLanes(floats);

struct Complexes {
    Floats real;
    Floats imag;
};

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }

HWY_INLINE Complexes all_of(const Sample& value) { return {all(value.real()), all(value.imag())}; }

HWY_INLINE float total(Floats values) { return hn::GetLane(hn::SumOfLanes(floats, values)); }

HWY_INLINE Complexes zeros() { return {hn::Zero(floats), hn::Zero(floats)}; }

HWY_INLINE Complexes conjugate(const Complexes& values)
{
    return {values.real, hn::Neg(values.imag)};
}

HWY_INLINE Floats load(const float* values) { return hn::LoadU(floats, values); }

HWY_INLINE void store(Floats values, float* out) { hn::StoreU(values, floats, out); }

HWY_INLINE Complexes load(const Rows& rows, std::size_t item)
{
    return {hn::LoadU(floats, rows.real() + item), hn::LoadU(floats, rows.imag() + item)};
}

HWY_INLINE void store(const Complexes& values, const Rows& rows, std::size_t item)
{
    hn::StoreU(values.real, floats, rows.real() + item);
    hn::StoreU(values.imag, floats, rows.imag() + item);
}

//! Up to a vector of interleaved samples; lanes past `count` are zero.
HWY_INLINE Complexes load(const Sample* samples, std::size_t count)
{
    Complexes values;
    if (HWY_LIKELY(count >= lanes)) {
        hn::LoadInterleaved2(floats, reinterpret_cast<const float*>(samples), values.real,
                             values.imag);
    } else {
        float part[2 * lanes] = {};
        std::copy_n(reinterpret_cast<const float*>(samples), 2 * count, part);
        hn::LoadInterleaved2(floats, part, values.real, values.imag);
    }
    return values;
}

HWY_INLINE void store(const Complexes& values, Sample* samples, std::size_t count)
{
    if (HWY_LIKELY(count >= lanes)) {
        hn::StoreInterleaved2(values.real, values.imag, floats, reinterpret_cast<float*>(samples));
    } else {
        float part[2 * lanes];
        hn::StoreInterleaved2(values.real, values.imag, floats, part);
        std::copy_n(part, 2 * count, reinterpret_cast<float*>(samples));
    }
}

//! a·b + c
HWY_INLINE Complexes multiply_add(const Complexes& a, const Complexes& b, const Complexes& c)
{
    return {hn::NegMulAdd(a.imag, b.imag, hn::MulAdd(a.real, b.real, c.real)),
            hn::MulAdd(a.imag, b.real, hn::MulAdd(a.real, b.imag, c.imag))};
}

HWY_INLINE Complexes multiply_add(Floats a, const Complexes& b, const Complexes& c)
{
    return {hn::MulAdd(a, b.real, c.real), hn::MulAdd(a, b.imag, c.imag)};
}

//! |a|² + c
HWY_INLINE Floats add_power(const Complexes& a, Floats c)
{
    return hn::MulAdd(a.real, a.real, hn::MulAdd(a.imag, a.imag, c));
}

HWY_INLINE Complexes scaled(const Complexes& values, Floats scale)
{
    return {hn::Mul(values.real, scale), hn::Mul(values.imag, scale)};
}

//! exp(j2π·turns) to 1e-6, for |turns| ≤ ½. Highway's Sin and Cos cost three times as much.
HWY_INLINE Complexes phasor(Floats turns)
{
    // Minimax fits of sin(2πt)/t and cos(2πt), in t².
    constexpr float sine[] = {-12.2712147f, 41.2053653f,  -76.5800939f,
                              81.5961832f,  -41.3414214f, 6.28318282f};
    constexpr float cosine[] = {-21.0766805f, 58.7939825f,  -85.2723863f,
                                64.9287258f,  -19.7389825f, 0.999999222f};
    const Floats square = hn::Mul(turns, turns);
    Complexes sum{all(cosine[0]), all(sine[0])};
    for (std::size_t i = 1; i < std::size(sine); ++i)
        sum = multiply_add(square, sum, {all(cosine[i]), all(sine[i])});
    return {sum.real, hn::Mul(sum.imag, turns)};
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
