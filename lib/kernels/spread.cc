#include "spread.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spread.cc"
#include <hwy/foreach_target.h>

#include "noise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

// Sums for this many items stay in registers while every arrival is added.
constexpr std::size_t tile_items = 4;

HWY_INLINE Complexes coefficient(const float* coefficients, int power)
{
    return {all(coefficients[2 * power * Arrival::stride]),
            all(coefficients[(2 * power + 1) * Arrival::stride])};
}

//! Adds the leading arrivals that have so many terms, and returns the first that has not.
template <int terms, std::size_t items>
HWY_INLINE const Arrival* add(const Arrival* arrival, const Arrival* end, std::size_t item,
                              std::size_t antenna, Complexes (&sums)[items])
{
    for (; arrival != end && arrival->terms == terms; ++arrival) {
        const Wavefront& front = arrival->front;
        const Complexes weight{hn::Load(floats, front.real + antenna),
                               hn::Load(floats, front.imag + antenna)};
        const Floats place = hn::Load(floats, front.place + antenna);
        HWY_UNROLL(4)
        for (std::size_t n = 0; n < items; ++n) {
            const float* coefficients = arrival->coefficients + item + n;
            Complexes signal = coefficient(coefficients, terms - 1);
            for (int power = terms - 2; power >= 0; --power)
                signal = multiply_add(place, signal, coefficient(coefficients, power));
            sums[n] = multiply_add(weight, signal, sums[n]);
        }
    }
    return arrival;
}

template <std::size_t items>
HWY_INLINE void spread_tile(const Arrival* arrivals, std::size_t count, const Canvas canvas,
                            std::size_t item)
{
    static_assert(DelayNodes::most == 6);
    Sample* const samples = canvas.samples + item * canvas.stride;
    for (std::size_t antenna = 0; antenna < canvas.antennas; antenna += lanes) {
        const std::size_t left = canvas.antennas - antenna;
        Complexes sums[items];
        if (canvas.noise && !canvas.keep)
            draw(*canvas.noise, antenna, sums);
        else
            for (std::size_t n = 0; n < items; ++n)
                sums[n] = canvas.keep ? load(samples + n * canvas.stride + antenna, left) : zeros();
        for (const Arrival *next = arrivals, *end = arrivals + count; next != end;) {
            next = add<1>(next, end, item, antenna, sums);
            next = add<2>(next, end, item, antenna, sums);
            next = add<3>(next, end, item, antenna, sums);
            next = add<4>(next, end, item, antenna, sums);
            next = add<5>(next, end, item, antenna, sums);
            next = add<6>(next, end, item, antenna, sums);
        }
        for (std::size_t n = 0; n < items; ++n)
            store(sums[n], samples + n * canvas.stride + antenna, left);
    }
}

void spread(const Arrival* arrivals, std::size_t count, const Canvas& canvas)
{
    std::size_t item = 0;
    for (; item + tile_items <= canvas.items; item += tile_items)
        spread_tile<tile_items>(arrivals, count, canvas, item);
    for (; item < canvas.items; ++item)
        spread_tile<1>(arrivals, count, canvas, item);
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac {

HWY_EXPORT(spread);

void spread(const Arrival* arrivals, std::size_t count, const Canvas& canvas)
{
    HWY_DYNAMIC_DISPATCH(spread)(arrivals, count, canvas);
}

} // namespace nfisac
#endif
