#include "wavefront.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wavefront.cc"
#include <hwy/foreach_target.h>

#include "vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

//! The steps that need double: each antenna's phase within a turn, and its excess distance.
HWY_INLINE void measure(const Wave& wave, const Panel& panel, double reference, float* turns,
                        float* excess)
{
    const hn::ScalableTag<double> doubles;
    const hn::Rebind<float, decltype(doubles)> narrowed;
    const double turns_per_metre = -wave.frequency / speed_of_light;
    const auto slope = hn::Set(doubles, turns_per_metre);
    const auto earlier = hn::Set(doubles, turns_per_metre * wave.earlier_length);
    for (std::size_t i = 0; i < padded(panel.count); i += hn::Lanes(doubles)) {
        auto square = hn::Zero(doubles);
        for (int axis = 0; axis < 3; ++axis) {
            const auto apart = hn::Sub(hn::Load(doubles, &panel.coordinates[axis][i]),
                                       hn::Set(doubles, wave.origin[axis]));
            square = hn::MulAdd(apart, apart, square);
        }
        const auto distance = hn::Sqrt(square);
        const auto phase = hn::MulAdd(distance, slope, earlier);
        hn::Store(hn::DemoteTo(narrowed, hn::Sub(phase, hn::Round(phase))), narrowed, turns + i);
        hn::Store(hn::DemoteTo(narrowed, hn::Sub(distance, hn::Set(doubles, reference))), narrowed,
                  excess + i);
    }
}

void trace(const Wave& wave, const Panel& panel, Wavefront& front)
{
    const auto& [x, y, z] = panel.coordinates;
    const double reference = (wave.origin - Vector3(x[0], y[0], z[0])).norm();
    measure(wave, panel, reference, front.real, front.place);

    Floats least = all(0), most = all(0);
    for (std::size_t i = 0; i < panel.count; i += lanes) {
        const Floats excess = hn::Load(floats, front.place + i);
        least = hn::Min(least, excess);
        most = hn::Max(most, excess);
        const Floats distance = hn::Max(hn::Add(excess, all(reference)), all(wave.nearest));
        const Complexes value = scaled(phasor(hn::Load(floats, front.real + i)),
                                       hn::Div(all(wave.amplitude), distance));
        hn::Store(value.real, floats, front.real + i);
        hn::Store(value.imag, floats, front.imag + i);
    }

    const float low = hn::GetLane(hn::MinOfLanes(floats, least));
    const float high = hn::GetLane(hn::MaxOfLanes(floats, most));
    const float middle = (low + high) / 2, half_spread = (high - low) / 2;
    const Floats scale = all(half_spread > 0 ? 1 / half_spread : 0);
    for (std::size_t i = 0; i < panel.count; i += lanes)
        hn::Store(hn::Mul(hn::Sub(hn::Load(floats, front.place + i), all(middle)), scale), floats,
                  front.place + i);
    front.middle = reference + middle;
    front.half_spread = half_spread;
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac {

HWY_EXPORT(trace);

void trace(const Wave& wave, const Panel& panel, Wavefront& front)
{
    HWY_DYNAMIC_DISPATCH(trace)(wave, panel, front);
}

} // namespace nfisac
#endif
