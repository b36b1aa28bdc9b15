#include "waves.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gridless/waves.cc"
#include <hwy/foreach_target.h>

#include "../vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::gridless::HWY_NAMESPACE {

using namespace ::nfisac::HWY_NAMESPACE;

// With t = u·p and ρ = √(1 − 2qt + q²|p|²), the excess (ρ − 1)/q is (q|p|² − 2t)/(1 + ρ). That
// form is exact, and keeps its precision out to a plane wave.
void describe(const Geometry& geometry, const Elements& elements, const PointPath& path,
              Shape& shape)
{
    const std::size_t length = shape.length;
    const int axes = geometry.axes;
    const float* const coordinates = geometry.rows.data();
    const Floats q = all(path.place[axes]), one = all(1);
    for (std::size_t i = 0; i < length; i += lanes) {
        Floats along = all(0), square = all(0);
        for (int axis = 0; axis < axes; ++axis) {
            const Floats p = load(coordinates + axis * length + i);
            along = hn::MulAdd(p, all(path.place[axis]), along);
            square = hn::MulAdd(p, p, square);
        }
        const Floats numerator = hn::NegMulAdd(all(2), along, hn::Mul(q, square));
        const Floats root = hn::Sqrt(hn::Max(hn::MulAdd(q, numerator, one), all(1e-2f)));
        const Floats both = hn::Div(one, hn::MulAdd(root, root, root));
        const Floats excess = hn::Mul(numerator, hn::Mul(both, root));
        const Floats inverse = hn::MulAdd(both, root, both), nearness = hn::Sub(inverse, one);
        store(excess, &shape.excess[i]);
        store(nearness, &shape.nearness[i]);
        for (int axis = 0; axis < axes; ++axis)
            store(hn::Mul(load(coordinates + axis * length + i), hn::Neg(inverse)),
                  &shape.slopes[axis * length + i]);
        store(hn::Mul(hn::NegMulAdd(excess, excess, square), hn::Mul(inverse, all(0.5f))),
              &shape.slopes[axes * length + i]);
        store(scaled(load(elements.gains, i), hn::MulAdd(all(elements.taper), nearness, one)),
              shape.amplitude.rows(), i);
        const Floats index = hn::Iota(floats, i);
        const auto reached = hn::And(hn::Ge(index, all(path.begin)), hn::Lt(index, all(path.end)));
        store(hn::IfThenElseZero(reached, one), &shape.reach[i]);
    }
}

void propagate(Shape& shape, float ratio, float turns)
{
    const Rows amplitude = shape.amplitude.rows(), wave = shape.wave.rows();
    const float* const excess = shape.excess.data();
    for (std::size_t i = 0, length = shape.length; i < length; i += lanes) {
        const Floats phase = hn::NegMulAdd(load(excess + i), all(ratio), all(-turns));
        store(multiply_add(load(amplitude, i), phasor(hn::Sub(phase, hn::Round(phase))), zeros()),
              wave, i);
    }
}

float add_wave(Shape& shape, Sample gain, Rows signal)
{
    const Rows wave = shape.wave.rows();
    const float* const reach = shape.reach.data();
    Floats energy = all(0);
    for (std::size_t i = 0, length = shape.length; i < length; i += lanes) {
        const Complexes sum =
            multiply_add(scaled(all_of(gain), load(reach + i)), load(wave, i), load(signal, i));
        store(sum, signal, i);
        energy = hn::Add(energy, add_power(sum, all(0)));
    }
    return total(energy);
}

void accumulate(Shape& shape, Rows residual, float tone, bool start)
{
    const Rows wave = shape.wave.rows(), profile = shape.profile.rows(),
               moment = shape.moment.rows();
    for (std::size_t i = 0, length = shape.length; i < length; i += lanes) {
        const Complexes product =
            multiply_add(conjugate(load(wave, i)), load(residual, i), zeros());
        store(start ? product : multiply_add(all(1), product, load(profile, i)), profile, i);
        store(multiply_add(all(tone), product, start ? zeros() : load(moment, i)), moment, i);
    }
}

Sample weighted_total(const Shape& shape, Rows signal, const float* weights)
{
    Complexes sum = zeros();
    for (std::size_t i = 0; i < shape.length; i += lanes) {
        const Floats reach = load(&shape.reach[i]);
        sum =
            multiply_add(weights ? hn::Mul(reach, load(weights + i)) : reach, load(signal, i), sum);
    }
    return {total(sum.real), total(sum.imag)};
}

void differentiate(const Geometry& geometry, Shape& shape, Sample gain, float ratio, float tone,
                   Rows out)
{
    const Complexes per_turn = all_of(gain * Sample(0, -2 * pi));
    const Rows waves = shape.wave.rows();
    const float *const reach = shape.reach.data(), *const slopes = shape.slopes.data();
    const int parts = geometry.axes + 1;
    const bool has_delay = geometry.is_wideband();
    for (std::size_t i = 0, length = shape.length; i < length; i += lanes) {
        const Complexes wave = scaled(load(waves, i), load(reach + i));
        const Complexes turning = multiply_add(per_turn, wave, zeros());
        store(wave, out, i);
        store({hn::Neg(wave.imag), wave.real}, out.from(1), i);
        for (int part = 0; part < parts; ++part)
            store(scaled(turning, hn::Mul(load(slopes + part * length + i), all(ratio))),
                  out.from(2 + part), i);
        if (has_delay)
            store(scaled(turning, all(tone)), out.from(2 + parts), i);
    }
}

void add_gram(Rows rows, std::size_t length, Eigen::MatrixXd& gram)
{
    constexpr int tile = 3; // nine sums and their operands fit in 16 registers
    const int size = gram.rows();
    for (int top = 0; top < size; top += tile)
        for (int left = 0; left <= top; left += tile) {
            Floats sums[tile][tile];
            for (auto& row : sums)
                std::fill_n(row, tile, all(0));
            for (const std::size_t part : {std::size_t{0}, rows.stride})
                for (std::size_t i = part; i < part + length; i += lanes)
                    for (int a = 0; a < tile; ++a)
                        for (int b = 0; b < tile; ++b)
                            sums[a][b] = hn::MulAdd(load(rows.real(top + a) + i),
                                                    load(rows.real(left + b) + i), sums[a][b]);
            for (int a = 0; a < tile; ++a)
                for (int b = 0; b < tile; ++b)
                    if (top + a < size && left + b <= top + a)
                        gram(top + a, left + b) += total(sums[a][b]);
        }
}

void split(const Sample* samples, std::size_t count, float scale, Rows out)
{
    for (std::size_t i = 0; i < count; i += lanes)
        store(scaled(load(samples + i, count - i), all(scale)), out, i);
}

void join(Rows signal, std::size_t count, float scale, Sample* out)
{
    for (std::size_t i = 0; i < count; i += lanes)
        store(scaled(load(signal, i), all(scale)), out + i, count - i);
}

} // namespace nfisac::gridless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac::gridless {

Shape::Shape(const Geometry& geometry)
    : length(padded(geometry.antennas)), excess(length), slopes((geometry.axes + 1) * length),
      nearness(length), reach(length), amplitude(1, length), wave(1, length), profile(1, length),
      moment(1, length)
{
}

HWY_EXPORT(describe);
HWY_EXPORT(propagate);
HWY_EXPORT(add_wave);
HWY_EXPORT(accumulate);
HWY_EXPORT(weighted_total);
HWY_EXPORT(differentiate);
HWY_EXPORT(add_gram);
HWY_EXPORT(split);
HWY_EXPORT(join);

void describe(const Geometry& geometry, const Elements& elements, const PointPath& path,
              Shape& shape)
{
    HWY_DYNAMIC_DISPATCH(describe)(geometry, elements, path, shape);
}

void propagate(Shape& shape, float ratio, float turns)
{
    HWY_DYNAMIC_DISPATCH(propagate)(shape, ratio, turns);
}

float add_wave(Shape& shape, Sample gain, Rows signal)
{
    return HWY_DYNAMIC_DISPATCH(add_wave)(shape, gain, signal);
}

void accumulate(Shape& shape, Rows residual, float tone, bool start)
{
    HWY_DYNAMIC_DISPATCH(accumulate)(shape, residual, tone, start);
}

Sample weighted_total(const Shape& shape, Rows signal, const float* weights)
{
    return HWY_DYNAMIC_DISPATCH(weighted_total)(shape, signal, weights);
}

void differentiate(const Geometry& geometry, Shape& shape, Sample gain, float ratio, float tone,
                   Rows out)
{
    HWY_DYNAMIC_DISPATCH(differentiate)(geometry, shape, gain, ratio, tone, out);
}

void add_gram(Rows rows, std::size_t length, Eigen::MatrixXd& gram)
{
    HWY_DYNAMIC_DISPATCH(add_gram)(rows, length, gram);
}

void split(const Sample* samples, std::size_t count, float scale, Rows out)
{
    HWY_DYNAMIC_DISPATCH(split)(samples, count, scale, out);
}

void join(Rows signal, std::size_t count, float scale, Sample* out)
{
    HWY_DYNAMIC_DISPATCH(join)(signal, count, scale, out);
}

} // namespace nfisac::gridless
#endif
