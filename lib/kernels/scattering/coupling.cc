#include "scattering/coupling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scattering/coupling.cc"
#include <hwy/foreach_target.h>

#include "vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

// So many sources' fields stay near the first-level cache while every pair of nodes is summed.
constexpr std::size_t tile = 128;

struct Vectors {
    Floats x, y, z;
};

HWY_INLINE Vectors all_of(const Vector3& v) { return {all(v.x()), all(v.y()), all(v.z())}; }

HWY_INLINE Floats dot(const Vectors& a, const Vectors& b)
{
    return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, hn::Mul(a.z, b.z)));
}

HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b)
{
    return {hn::NegMulAdd(a.z, b.y, hn::Mul(a.y, b.z)), hn::NegMulAdd(a.x, b.z, hn::Mul(a.z, b.x)),
            hn::NegMulAdd(a.y, b.x, hn::Mul(a.x, b.y))};
}

//! scale·a + b
HWY_INLINE Vectors add_scaled(Floats scale, const Vectors& a, const Vectors& b)
{
    return {hn::MulAdd(scale, a.x, b.x), hn::MulAdd(scale, a.y, b.y), hn::MulAdd(scale, a.z, b.z)};
}

HWY_INLINE Vectors scaled(const Vectors& a, Floats scale)
{
    return {hn::Mul(scale, a.x), hn::Mul(scale, a.y), hn::Mul(scale, a.z)};
}

HWY_INLINE Complexes product(const Complexes& a, const Complexes& b)
{
    return multiply_add(a, b, zeros());
}

//! A vector of sources, placed from the centre.
struct Sources {
    Vectors offset, normal, axis;
    Complexes mirror, wire;
};

//! One node's wave at a vector of sources.
struct Field {
    Vectors electric, current; //!< e, and the normal × h
    Floats along_axis, excess;
    Complexes wave;
};

HWY_INLINE Sources gather(const Source* sources, std::size_t count, const Vector3& centre)
{
    alignas(64) float parts[13][lanes] = {};
    for (std::size_t n = 0; n < std::min(count, lanes); ++n) {
        const Source& source = sources[n];
        for (int i = 0; i < 3; ++i) {
            parts[i][n] = source.position[i] - centre[i];
            parts[3 + i][n] = source.normal[i];
            parts[6 + i][n] = source.axis[i];
        }
        parts[9][n] = source.mirror.real(), parts[10][n] = source.mirror.imag();
        parts[11][n] = source.wire.real(), parts[12][n] = source.wire.imag();
    }
    return {{load(parts[0]), load(parts[1]), load(parts[2])},
            {load(parts[3]), load(parts[4]), load(parts[5])},
            {load(parts[6]), load(parts[7]), load(parts[8])},
            {load(parts[9]), load(parts[10])},
            {load(parts[11]), load(parts[12])}};
}

HWY_INLINE Floats look_up(const float* table, std::size_t steps, Floats share)
{
    const Floats place = hn::Mul(hn::Min(share, all(1)), all(steps)), below = hn::Floor(place);
    const auto index = hn::ConvertTo(hn::RebindToSigned<FloatTag>(), below);
    const Floats low = hn::GatherIndex(floats, table, index);
    return hn::MulAdd(hn::Sub(place, below),
                      hn::Sub(hn::GatherIndex(floats, table + 1, index), low), low);
}

HWY_INLINE void reflect(const Feed& feed, const Vectors& direction, Field& field)
{
    const Vectors up = all_of(feed.up), level = cross(up, direction);
    const Floats share =
        hn::Div(dot(field.electric, level), hn::Max(dot(level, level), all(1e-20f)));
    field.electric = feed.part == Feed::Part::across
                         ? scaled(level, share)
                         : add_scaled(hn::Neg(share), level, field.electric);
    const Floats cosine = hn::Abs(dot(up, direction));
    const Table& table = feed.reflections;
    field.wave = product(field.wave, {look_up(table[0], table.columns - 2, cosine),
                                      look_up(table[1], table.columns - 2, cosine)});
}

HWY_INLINE void illuminate(const Sources* sources, std::size_t vectors, const Feed& feed,
                           const Vector3& to_centre, float wavenumber, float longest_excess,
                           Field* fields)
{
    const Vectors central = all_of(to_centre), dipole = all_of(feed.polarization);
    const Floats central_range = all(to_centre.norm());
    for (std::size_t v = 0; v < vectors; ++v) {
        const Vectors &offset = sources[v].offset, ray = add_scaled(all(1), offset, central);
        const Floats range = hn::Sqrt(dot(ray, ray)), inverse = hn::Div(all(1), range);
        // As a difference of squares, the excess is as precise as the offset.
        const Floats excess =
            hn::Div(dot(offset, add_scaled(all(1), ray, central)), hn::Add(range, central_range));
        // A dipole's 1/R² term turns its phase by 1/kR.
        const Floats turns = hn::MulAdd(excess, all(-wavenumber / (2 * pi)),
                                        hn::Mul(inverse, all(-1 / (2 * pi * wavenumber))));
        const Vectors direction = scaled(ray, inverse);
        Field& field = fields[v];
        field.wave = scaled(phasor(hn::Sub(turns, hn::Round(turns))), inverse);
        field.electric = add_scaled(hn::Neg(dot(dipole, direction)), direction, dipole);
        if (feed.part != Feed::Part::whole)
            reflect(feed, direction, field);
        field.current = cross(sources[v].normal, cross(direction, field.electric));
        field.along_axis = dot(field.electric, sources[v].axis);
        field.excess = hn::Mul(excess, all(1 / longest_excess));
    }
}

//! `weights` has the mirror's and the wire's for each vector, times the outer node's wave.
template <int moments>
HWY_INLINE void sum_pair(const Field* outer, const Complexes* weights, const Field* inner,
                         std::size_t vectors, float* sums, std::size_t stride)
{
    Complexes totals[moments];
    for (Complexes& sum : totals)
        sum = zeros();
    for (std::size_t v = 0; v < vectors; ++v) {
        const Floats mirrored = hn::Add(dot(outer[v].electric, inner[v].current),
                                        dot(outer[v].current, inner[v].electric));
        const Complexes value = product(
            multiply_add(mirrored, weights[2 * v], scaled(weights[2 * v + 1], inner[v].along_axis)),
            inner[v].wave);
        const Floats x = hn::Add(outer[v].excess, inner[v].excess), twice = hn::Add(x, x);
        Floats chebyshev = all(1), before = x;
        HWY_UNROLL(8)
        for (int m = 0; m < moments; ++m) {
            totals[m] = multiply_add(chebyshev, value, totals[m]);
            const Floats next = m ? hn::MulSub(twice, chebyshev, before) : x;
            before = chebyshev;
            chebyshev = next;
        }
    }
    HWY_UNROLL(8)
    for (int m = 0; m < moments; ++m) {
        sums[2 * m * stride] += total(totals[m].real);
        sums[(2 * m + 1) * stride] += total(totals[m].imag);
    }
}

template <int most = most_moments>
HWY_INLINE void sum_pairs(int moments, const Field* outer, const Complexes* weights,
                          const Field* inner, std::size_t nodes, std::size_t vectors, float* sums,
                          std::size_t stride)
{
    if constexpr (most > 1)
        if (moments < most)
            return sum_pairs<most - 1>(moments, outer, weights, inner, nodes, vectors, sums,
                                       stride);
    for (std::size_t i = 0; i < nodes; ++i)
        sum_pair<most>(outer, weights, inner + i * vectors, vectors, sums + i, stride);
}

void couple(const Source* all_sources, std::size_t count, const Vector3& centre, FeedNodes outer,
            FeedNodes inner, double wavenumber, double longest_excess, int moments, float* sums)
{
    const std::size_t nodes = inner.positions.size(), width = padded(nodes);
    thread_local Buffer<float> storage;
    storage.resize(std::max(storage.size(), nodes * tile / lanes * sizeof(Field) / sizeof(float)));
    Field* const inner_fields = reinterpret_cast<Field*>(storage.data());
    Sources sources[tile / lanes];
    Field fields[tile / lanes];
    Complexes weights[2 * tile / lanes];
    for (std::size_t first = 0; first < count; first += tile) {
        const std::size_t vectors = (std::min(tile, count - first) + lanes - 1) / lanes;
        for (std::size_t v = 0; v < vectors; ++v)
            sources[v] = gather(all_sources + first + v * lanes, count - first - v * lanes, centre);
        for (std::size_t i = 0; i < nodes; ++i)
            illuminate(sources, vectors, inner.feed, centre - inner.positions[i], wavenumber,
                       longest_excess, inner_fields + i * vectors);
        for (std::size_t o = 0; o < outer.positions.size(); ++o) {
            illuminate(sources, vectors, outer.feed, centre - outer.positions[o], wavenumber,
                       longest_excess, fields);
            for (std::size_t v = 0; v < vectors; ++v) {
                weights[2 * v] = product(fields[v].wave, sources[v].mirror);
                weights[2 * v + 1] =
                    scaled(product(fields[v].wave, sources[v].wire), fields[v].along_axis);
            }
            sum_pairs(moments, fields, weights, inner_fields, nodes, vectors, sums + o * width,
                      outer.positions.size() * width);
        }
    }
}

template <std::size_t rows>
HWY_INLINE void multiply_rows(Block left, Block right, std::size_t depth, std::size_t width,
                              float* out)
{
    for (std::size_t column = 0; column < width; column += lanes) {
        Floats sums[rows];
        for (Floats& sum : sums)
            sum = all(0);
        for (std::size_t i = 0; i < depth; ++i) {
            const Floats values = load(right.values + i * right.stride + column);
            HWY_UNROLL(8)
            for (std::size_t row = 0; row < rows; ++row)
                sums[row] = hn::MulAdd(all(left.values[row * left.stride + i]), values, sums[row]);
        }
        for (std::size_t row = 0; row < rows; ++row)
            store(sums[row], out + row * width + column);
    }
}

void multiply(Block left, Block right, std::size_t rows, std::size_t depth, std::size_t width,
              float* out)
{
    for (; rows >= 8; rows -= 8, left.values += 8 * left.stride, out += 8 * width)
        multiply_rows<8>(left, right, depth, width, out);
    for (; rows >= 3; rows -= 3, left.values += 3 * left.stride, out += 3 * width)
        multiply_rows<3>(left, right, depth, width, out);
    for (; rows >= 1; rows -= 1, left.values += left.stride, out += width)
        multiply_rows<1>(left, right, depth, width, out);
}

void delay_phasors(const double* lengths, std::size_t count, double wavenumber, Rows out)
{
    const hn::ScalableTag<double> doubles;
    const hn::Rebind<float, decltype(doubles)> narrowed;
    for (std::size_t i = 0; i < padded(count); i += hn::Lanes(doubles)) {
        const auto turns =
            hn::Mul(hn::LoadU(doubles, lengths + i), hn::Set(doubles, -wavenumber / (2 * pi)));
        hn::StoreU(hn::DemoteTo(narrowed, hn::Sub(turns, hn::Round(turns))), narrowed,
                   out.real() + i);
    }
    for (std::size_t i = 0; i < count; i += lanes)
        store(phasor(load(out.real() + i)), out, i);
}

void add_shifted(const float* values, Rows outer, Rows inner, std::size_t rows, std::size_t width,
                 float* sums)
{
    for (std::size_t row = 0; row < rows; ++row) {
        const Complexes turn{all(outer.real()[row]), all(outer.imag()[row])};
        const Rows out{sums + row * width, rows * width};
        for (std::size_t i = 0; i < width; i += lanes) {
            const Complexes value{load(values + row * width + i),
                                  load(values + (rows + row) * width + i)};
            store(multiply_add(product(value, turn), load(inner, i), load(out, i)), out, i);
        }
    }
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac {

HWY_EXPORT(couple);
HWY_EXPORT(multiply);
HWY_EXPORT(delay_phasors);
HWY_EXPORT(add_shifted);

void couple(const Source* sources, std::size_t count, const Vector3& centre, FeedNodes outer,
            FeedNodes inner, double wavenumber, double longest_excess, int moments, float* sums)
{
    HWY_DYNAMIC_DISPATCH(couple)(sources, count, centre, outer, inner, wavenumber, longest_excess,
                                 moments, sums);
}

void multiply(Block left, Block right, std::size_t rows, std::size_t depth, std::size_t width,
              float* out)
{
    HWY_DYNAMIC_DISPATCH(multiply)(left, right, rows, depth, width, out);
}

void delay_phasors(const double* lengths, std::size_t count, double wavenumber, Rows out)
{
    HWY_DYNAMIC_DISPATCH(delay_phasors)(lengths, count, wavenumber, out);
}

void add_shifted(const float* values, Rows outer, Rows inner, std::size_t rows, std::size_t width,
                 float* sums)
{
    HWY_DYNAMIC_DISPATCH(add_shifted)(values, outer, inner, rows, width, sums);
}

} // namespace nfisac
#endif
