#include <nfisac/filter_bank.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filter_bank.cc"
#include <hwy/foreach_target.h>

#include "vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

constexpr std::size_t filters_abreast = 4; // they share each load

template <std::size_t count>
HWY_INLINE void powers_of(const Sample* filters, std::size_t taps, Rows signals,
                          std::size_t antennas, float* powers)
{
    Floats energies[count];
    std::fill_n(energies, count, all(0));
    for (std::size_t antenna = 0; antenna < antennas; antenna += lanes) {
        Complexes sums[count];
        std::fill_n(sums, count, zeros());
        for (std::size_t tap = 0; tap < taps; ++tap) {
            const Complexes values = load(signals.from(tap), antenna);
            for (std::size_t i = 0; i < count; ++i)
                sums[i] = multiply_add(all_of(filters[i * taps + tap]), values, sums[i]);
        }
        for (std::size_t i = 0; i < count; ++i)
            energies[i] = add_power(sums[i], energies[i]);
    }
    for (std::size_t i = 0; i < count; ++i)
        powers[i] = total(energies[i]) / antennas;
}

void filter_powers(const Sample* filters, std::size_t count, std::size_t taps,
                   const Sample* snapshots, std::size_t antennas, float* powers)
{
    thread_local Signals planar;
    planar.reshape(taps, antennas);
    for (std::size_t tap = 0; tap < taps; ++tap)
        for (std::size_t i = 0; i < antennas; i += lanes)
            store(load(snapshots + tap * antennas + i, antennas - i), planar.rows().from(tap), i);

    std::size_t i = 0;
    for (; i + filters_abreast <= count; i += filters_abreast)
        powers_of<filters_abreast>(filters + i * taps, taps, planar.rows(), antennas, powers + i);
    for (; i < count; ++i)
        powers_of<1>(filters + i * taps, taps, planar.rows(), antennas, powers + i);
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac {

HWY_EXPORT(filter_powers);

void filter_powers(const Sample* filters, std::size_t count, std::size_t taps,
                   const Sample* snapshots, std::size_t antennas, float* powers)
{
    HWY_DYNAMIC_DISPATCH(filter_powers)(filters, count, taps, snapshots, antennas, powers);
}

} // namespace nfisac
#endif
