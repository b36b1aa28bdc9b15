#include "inner_product.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inner_product.cc"
#include <hwy/foreach_target.h>

#include "vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

HWY_INLINE Complexes vector_at(const Sample* samples, std::size_t i, std::size_t count)
{
    return load(samples + i, count - i);
}

HWY_INLINE Complexes vector_at(const Wavefront& front, std::size_t i, std::size_t)
{
    return {hn::Load(floats, front.real + i), hn::Load(floats, front.imag + i)};
}

template <typename Left>
HWY_INLINE Sample sum_products(const Left& a, const Sample* b, std::size_t count)
{
    // Two sums, so that no multiply-add waits for another.
    Complexes by_real = zeros(), by_imag = zeros();
    for (std::size_t i = 0; i < count; i += lanes) {
        const Complexes left = vector_at(a, i, count), right = vector_at(b, i, count);
        by_real = multiply_add(left.real, right, by_real);
        by_imag = multiply_add(left.imag, right, by_imag);
    }
    return {total(hn::Add(by_real.real, by_imag.imag)), total(hn::Sub(by_real.imag, by_imag.real))};
}

Sample of_samples(const Sample* a, const Sample* b, std::size_t count)
{
    return sum_products(a, b, count);
}

Sample of_wavefront(const Wavefront& a, const Sample* b, std::size_t count)
{
    return sum_products(a, b, count);
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac {

HWY_EXPORT(of_samples);
HWY_EXPORT(of_wavefront);

Sample inner_product(const Sample* a, const Sample* b, std::size_t count)
{
    return HWY_DYNAMIC_DISPATCH(of_samples)(a, b, count);
}

Sample inner_product(const Wavefront& a, const Sample* b, std::size_t count)
{
    return HWY_DYNAMIC_DISPATCH(of_wavefront)(a, b, count);
}

} // namespace nfisac
#endif
