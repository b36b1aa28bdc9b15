#include "signals.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "signals.cc"
#include <hwy/foreach_target.h>

#include "vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

// Sums over this many vectors at once hide the latency of a multiply-add.
constexpr std::size_t abreast = 4;

HWY_INLINE Complexes ramp_at(float step, int first)
{
    const Floats turns = hn::Mul(hn::Add(hn::Iota(floats, 0), all(first)), all(step));
    return phasor(hn::Sub(turns, hn::Round(turns)));
}

HWY_INLINE float step_of(Ramp ramp) { return ramp.turns_per_item - std::rint(ramp.turns_per_item); }

void rotate(Rows in, Ramp ramp, std::size_t count, bool add, Rows out)
{
    const float step = step_of(ramp);
    for (std::size_t n = 0; n < count; n += lanes)
        store(
            multiply_add(load(in, n), ramp_at(step, ramp.first + n), add ? load(out, n) : zeros()),
            out, n);
}

template <std::size_t vectors>
HWY_INLINE void filter_vectors(Rows in, const FractionalDelay& delay, bool add, Rows out)
{
    Complexes sums[vectors];
    for (std::size_t v = 0; v < vectors; ++v)
        sums[v] = add ? load(out, v * lanes) : zeros();
    for (int tap = 0; tap < FractionalDelay::length; ++tap)
        for (std::size_t v = 0; v < vectors; ++v)
            sums[v] = multiply_add(all(delay.taps[tap]), load(in, v * lanes + tap), sums[v]);
    for (std::size_t v = 0; v < vectors; ++v)
        store(sums[v], out, v * lanes);
}

void filter(Rows in, const FractionalDelay& delay, std::size_t count, bool add, Rows out)
{
    std::size_t n = 0;
    for (; n + abreast * lanes <= count; n += abreast * lanes)
        filter_vectors<abreast>(in.from(0, n), delay, add, out.from(0, n));
    for (; n < count; n += lanes)
        filter_vectors<1>(in.from(0, n), delay, add, out.from(0, n));
}

template <std::size_t vectors>
HWY_INLINE void sum_vectors(Rows in, const Sample* weights, std::size_t signals, Rows out)
{
    Complexes sums[vectors];
    for (Complexes& sum : sums)
        sum = zeros();
    for (std::size_t s = 0; s < signals; ++s) {
        const Complexes weight = all_of(weights[s]);
        for (std::size_t v = 0; v < vectors; ++v)
            sums[v] = multiply_add(weight, load(in.from(s), v * lanes), sums[v]);
    }
    for (std::size_t v = 0; v < vectors; ++v)
        store(sums[v], out, v * lanes);
}

void weighted_sum(Rows in, const Sample* weights, std::size_t signals, std::size_t count, Rows out)
{
    std::size_t n = 0;
    for (; n + abreast * lanes <= count; n += abreast * lanes)
        sum_vectors<abreast>(in.from(0, n), weights, signals, out.from(0, n));
    for (; n < count; n += lanes)
        sum_vectors<1>(in.from(0, n), weights, signals, out.from(0, n));
}

void fit_polynomial(const DelayNodes& nodes, Ramp ramp, std::size_t count, Rows signals)
{
    const float step = step_of(ramp);
    for (std::size_t n = 0; n < count; n += lanes) {
        const Complexes rotation = ramp_at(step, ramp.first + n);
        Complexes values[DelayNodes::most];
        for (int node = 0; node < nodes.count; ++node)
            values[node] = multiply_add(load(signals.from(node), n), rotation, zeros());
        for (int power = 0; power < nodes.count; ++power) {
            Complexes sum = zeros();
            for (int node = 0; node < nodes.count; ++node)
                sum = multiply_add(all(nodes.to_coefficients[power][node]), values[node], sum);
            store(sum, signals.from(power), n);
        }
    }
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac {

HWY_EXPORT(rotate);
HWY_EXPORT(filter);
HWY_EXPORT(weighted_sum);
HWY_EXPORT(fit_polynomial);

void rotate(Rows in, Ramp ramp, std::size_t count, bool add, Rows out)
{
    HWY_DYNAMIC_DISPATCH(rotate)(in, ramp, count, add, out);
}

void filter(Rows in, const FractionalDelay& delay, std::size_t count, bool add, Rows out)
{
    HWY_DYNAMIC_DISPATCH(filter)(in, delay, count, add, out);
}

void weighted_sum(Rows in, const Sample* weights, std::size_t signals, std::size_t count, Rows out)
{
    HWY_DYNAMIC_DISPATCH(weighted_sum)(in, weights, signals, count, out);
}

void fit_polynomial(const DelayNodes& nodes, Ramp ramp, std::size_t count, Rows signals)
{
    HWY_DYNAMIC_DISPATCH(fit_polynomial)(nodes, ramp, count, signals);
}

} // namespace nfisac
#endif
