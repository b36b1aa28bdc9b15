#include "radiation.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace nfisac {
namespace {

using Box = Eigen::AlignedBox3d;
using Grid = Sampling::Grid;

// A cluster is summed directly once splitting it would cost more than it saves.
constexpr std::size_t few_sources = 128;
constexpr double small_swing = 2.5;
// Radians across a cluster. Beyond it, a float would lose the phase.
constexpr double largest_phase = 400;
constexpr std::size_t tones_at_once = 8;

//! A cluster's echo at its nodes.
struct Pattern {
    Vector3 centre;
    Grid outer, inner, tones;
    Table values;
};

//! How a point's path to an aperture differs from the path from a cluster's centre.
struct Difference {
    //! In metres of length: the most overall, and its change along each axis of the aperture.
    double length = 0;
    std::array<double, 3> swings{};

    Difference(const Sampling& antennas, const Vector3& centre, const Vector3* points, int count)
    {
        const auto compare = [&](const Vector3& antenna) {
            const double range = (centre - antenna).norm();
            const Vector3 direction = (centre - antenna) / range;
            for (const Vector3* point = points; point != points + count; ++point) {
                const double other_range = (*point - antenna).norm();
                const Vector3 turn = (*point - antenna) * (1 / other_range) - direction;
                length = std::max(length, std::abs(other_range - range));
                for (std::size_t axis = 0; axis < antennas.axes.size(); ++axis)
                    swings[axis] = std::max(swings[axis], std::abs(turn.dot(antennas.axes[axis])));
            }
        };
        compare(antennas.centre);
        for (const Vector3& axis : antennas.axes) {
            compare(antennas.centre + axis);
            compare(antennas.centre - axis);
        }
    }

    double most_swing() const { return std::max({swings[0], swings[1], swings[2]}); }
};

class Radiator
{
public:
    Radiator(Aperture& outer, Aperture& inner, Sampling& tones)
        : outer_(outer), inner_(inner), tones_(tones), wavenumber_(tones.centre.x()),
          spread_(tones.axes.empty() ? 0 : tones.axes[0].norm())
    {
    }

    Table whole(Source* first, Source* end, double removed_length)
    {
        Pattern all = blank(Vector3::Zero(), Sampling::itself, Sampling::itself, Sampling::itself);
        if (first != end)
            raise(cluster(first, end, all), all, removed_length / 2);
        return std::move(all.values);
    }

private:
    Pattern blank(const Vector3& centre, const Grid& outer, const Grid& inner, const Grid& tones)
    {
        const std::size_t rows =
            tones_.nodes(tones).size() * 2 * outer_.antennas.nodes(outer).size();
        return {centre, outer, inner, tones, {rows, inner_.antennas.nodes(inner).size()}};
    }

    //! Amplitude, polarisation and the ground's reflection change over the aperture too.
    Grid grid_for(const Aperture& aperture, const Difference& difference, const Box& box,
                  const Grid& finest) const
    {
        const Sampling& antennas = aperture.antennas;
        const double range = std::max(box.exteriorDistance(antennas.centre), 1e-9);
        const double fading = aperture.feed.part == Feed::Part::whole ? 3 : 12;
        std::array<double, 3> swings{};
        for (std::size_t axis = 0; axis < antennas.axes.size(); ++axis)
            swings[axis] = (wavenumber_ + spread_) * difference.swings[axis] +
                           fading * std::min(antennas.axes[axis].norm() / range, 1.0);
        return antennas.grid_for(swings, finest);
    }

    Pattern cluster(Source* first, Source* end, const Pattern& parent)
    {
        Box box;
        for (const Source* source = first; source != end; ++source)
            box.extend(source->position);
        Vector3 extremes[9];
        for (int i = 0; i < 8; ++i)
            extremes[i] = box.corner(Box::CornerType(i));
        extremes[8] = outer_.antennas.centre.cwiseMax(box.min()).cwiseMin(box.max());
        const Difference outer(outer_.antennas, box.center(), extremes, 9);
        const Difference inner(inner_.antennas, box.center(), extremes, 9);
        const double excess = outer.length + inner.length + 1e-9;
        Pattern pattern =
            blank(box.center(), grid_for(outer_, outer, box, parent.outer),
                  grid_for(inner_, inner, box, parent.inner),
                  tones_.grid_for({spread_ * (excess + 2 / wavenumber_)}, parent.tones));

        const double swing = wavenumber_ * std::max(outer.most_swing(), inner.most_swing());
        const bool is_shallow = nodes_for(spread_ * excess) <= most_moments &&
                                wavenumber_ * box.diagonal().norm() <= largest_phase;
        if (is_shallow && (std::size_t(end - first) <= few_sources || swing <= small_swing))
            sum_directly(first, end, excess, pattern);
        else
            split(first, end, box.center(), axes_to_halve(box), pattern);
        return pattern;
    }

    //! A bit for each axis along which the box's size costs about the most nodes.
    int axes_to_halve(const Box& box) const
    {
        Vector3 costs;
        for (int axis = 0; axis < 3; ++axis) {
            const Vector3 side = box.center() + Vector3::Unit(axis) * box.sizes()[axis] / 2;
            const Difference outer(outer_.antennas, box.center(), &side, 1);
            const Difference inner(inner_.antennas, box.center(), &side, 1);
            costs[axis] = wavenumber_ * std::max(outer.most_swing(), inner.most_swing()) +
                          spread_ * (outer.length + inner.length) +
                          wavenumber_ * box.sizes()[axis] / largest_phase;
        }
        const double enough = 0.6 * costs.maxCoeff();
        return (costs.x() >= enough) | (costs.y() >= enough) << 1 | (costs.z() >= enough) << 2;
    }

    void split(Source* first, Source* end, const Vector3& middle, int axes, Pattern& parent)
    {
        if (first == end)
            return;
        if (axes == 0)
            return raise(cluster(first, end, parent), parent, {});
        const int axis = axes & 1 ? 0 : axes & 2 ? 1 : 2;
        Source* const border = std::partition(
            first, end, [&](const Source& source) { return source.position[axis] < middle[axis]; });
        split(first, border, middle, axes & ~(1 << axis), parent);
        split(border, end, middle, axes & ~(1 << axis), parent);
    }

    void sum_directly(Source* first, Source* end, double excess, Pattern& pattern)
    {
        const FeedNodes outer{outer_.feed, outer_.antennas.nodes(pattern.outer)};
        const FeedNodes inner{inner_.feed, inner_.antennas.nodes(pattern.inner)};
        const int moments = nodes_for(spread_ * excess);
        const std::size_t pairs = outer.positions.size() * pattern.values.stride;
        Source* const borders[] = {
            first, std::partition(first, end, [](const Source& s) { return !s.is_on_crease; }),
            end};
        const int kinds = borders[1] == end ? 1 : 2;
        Table& sums = scratch_[0];
        sums.reshape(kinds * 2 * moments, pairs);
        std::fill_n(sums[0], sums.rows * pairs, 0.0f);
        for (int kind = 0; kind < kinds; ++kind)
            couple(borders[kind], borders[kind + 1] - borders[kind], pattern.centre, outer, inner,
                   wavenumber_, excess, moments, sums[kind * 2 * moments]);
        const Table& mix = moments_to_tones(tones_.nodes(pattern.tones), excess, moments);
        multiply({mix[0], mix.stride}, {sums[0], pairs}, mix.rows, sums.rows, pairs,
                 pattern.values[0]);
    }

    //! The Chebyshev series of each tone's phase, for faces and then creases, as a real matrix.
    const Table& moments_to_tones(const Points& tones, double excess, int moments)
    {
        Table& mix = scratch_[1];
        mix.reshape(2 * tones.size(), 4 * moments);
        double places[most_moments];
        for (int node = 0; node < moments; ++node)
            places[node] = chebyshev_node(node, moments);
        for (std::size_t tone = 0; tone < tones.size(); ++tone) {
            Sample series[most_moments] = {};
            for (int node = 0; node < moments; ++node) {
                const double x = places[node];
                const Sample value = std::polar<float>(
                    2 / (16 * pi * pi * moments), (wavenumber_ - tones[tone].x()) * excess * x);
                double chebyshev = 1, before = x;
                for (int m = 0; m < moments; ++m) {
                    series[m] += value * float(m ? chebyshev : 0.5);
                    before = std::exchange(chebyshev, 2 * x * chebyshev - before);
                }
            }
            for (int m = 0; m < 2 * moments; ++m) {
                const Sample term =
                    series[m % moments] * (m < moments ? Sample(0, -tones[tone].x()) : 1);
                mix[2 * tone][2 * m] = mix[2 * tone + 1][2 * m + 1] = term.real();
                mix[2 * tone][2 * m + 1] = -(mix[2 * tone + 1][2 * m] = term.imag());
            }
        }
        return mix;
    }

    //! Each leg's phase is made relative to the parent's centre, or else to a length.
    void raise(const Pattern& child, Pattern& parent, std::optional<double> leg)
    {
        const Points& outer = outer_.antennas.nodes(parent.outer);
        const Points& inner = inner_.antennas.nodes(parent.inner);
        const std::size_t width = parent.values.stride, pairs = 2 * outer.size() * width;
        const float* const values = to_antennas(child, parent);

        const auto lengths = [&](const Points& nodes) {
            std::vector<double> excess(padded(nodes.size()));
            for (std::size_t i = 0; i < nodes.size(); ++i)
                excess[i] = (child.centre - nodes[i]).norm() -
                            (leg ? *leg : (parent.centre - nodes[i]).norm());
            return excess;
        };
        const std::vector<double> outer_lengths = lengths(outer), inner_lengths = lengths(inner);
        phasors_.reserve(2, std::max(outer.size(), inner.size()));
        const Rows outer_phasors = phasors_.rows(), inner_phasors = outer_phasors.from(1);

        const Points& tones = tones_.nodes(parent.tones);
        Table& batch = scratch_[2];
        batch.reshape(tones_at_once, pairs);
        for (std::size_t tone = 0; tone < tones.size(); ++tone) {
            if (child.tones != parent.tones && tone % tones_at_once == 0) {
                const Table& across = tones_.interpolation(child.tones, parent.tones);
                multiply({across[tone], across.stride}, {values, pairs},
                         std::min(tones_at_once, tones.size() - tone), across.columns, pairs,
                         batch[0]);
            }
            delay_phasors(outer_lengths.data(), outer.size(), tones[tone].x(), outer_phasors);
            delay_phasors(inner_lengths.data(), inner.size(), tones[tone].x(), inner_phasors);
            add_shifted(
                child.tones == parent.tones ? values + tone * pairs : batch[tone % tones_at_once],
                outer_phasors, inner_phasors, outer.size(), width, parent.values[0] + tone * pairs);
        }
    }

    //! The child's values at its own tones and the parent's antennas.
    const float* to_antennas(const Pattern& child, const Pattern& parent)
    {
        const std::size_t width = parent.values.stride;
        const float* values = child.values[0];
        if (child.inner != parent.inner) {
            const Table& across = inner_.antennas.interpolation(child.inner, parent.inner, true);
            scratch_[0].reshape(child.values.rows, width);
            multiply({values, child.values.stride}, {across[0], width}, child.values.rows,
                     across.rows, width, scratch_[0][0]);
            values = scratch_[0][0];
        }
        if (child.outer != parent.outer) {
            const Table& across = outer_.antennas.interpolation(child.outer, parent.outer);
            const std::size_t planes = child.values.rows / across.columns;
            scratch_[1].reshape(planes * across.rows, width);
            for (std::size_t plane = 0; plane < planes; ++plane)
                multiply({across[0], across.stride},
                         {values + plane * across.columns * width, width}, across.rows,
                         across.columns, width, scratch_[1][plane * across.rows]);
            values = scratch_[1][0];
        }
        return values;
    }

    Aperture &outer_, &inner_;
    Sampling& tones_;
    const double wavenumber_, spread_;
    Table scratch_[3];
    Signals phasors_;
};

} // namespace

Table radiate(std::vector<Source>& sources, Aperture& outer, Aperture& inner, Sampling& tones,
              double removed_length)
{
    return Radiator(outer, inner, tones)
        .whole(sources.data(), sources.data() + sources.size(), removed_length);
}

} // namespace nfisac
