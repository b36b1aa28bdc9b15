#include "sources.h"
#include "filon.h"
#include "optics.h"
#include <nfisac/scattering/surface.h>

#include <cstdio>

namespace nfisac {
namespace {

constexpr double least_bistatic_angle = 0.02; // radians; less changes a reflection by under 1e-4
constexpr double triangles_per_square = 8;    // of the longest side that one rule covers

class Layer
{
public:
    Layer(double distance, const Illumination& light) : viewpoint_(-distance, 0, 0), light_(light)
    {
    }

    //! About how many sources `cover` would lay.
    double count(const Facet& facet) const
    {
        if (facet.empty())
            return 0;
        const auto [start, end] = diameter(facet);
        const double length = (end - start).norm(), middle_rate = bandwidth((start + end) / 2, 0);
        if (length > light_.clearance &&
            bandwidth((start + end) / 2, length / 2) > 2 * middle_rate) {
            const auto [one, other] = cut_across(facet, start, end, 0.5);
            return count(one) + count(other);
        }
        double area = 0;
        for (int i = 2; i < facet.size(); ++i)
            area += (facet[i - 1] - facet[0]).cross(facet[i] - facet[0]).norm() / 2;
        const double side = FilonRule::widest_swing() / middle_rate;
        return triangles_per_square * FilonRule::most_nodes * area / (side * side);
    }

    void cover(const Facet& facet, const Sight::Patch& patch)
    {
        const auto [start, end] = diameter(facet);
        const double length = (end - start).norm();
        const double rate = bandwidth((start + end) / 2, length / 2);
        if (const double slabs = std::ceil(rate * length / FilonRule::widest_swing()); slabs > 1) {
            for (const Facet& part : cut_across(facet, start, end, std::floor(slabs / 2) / slabs))
                if (!part.empty())
                    cover(part, patch);
            return;
        }
        FilonRule::Corner first = corner(facet[0]), last = corner(facet[1]);
        for (int i = 2; i < facet.size(); ++i) {
            const FilonRule::Corner next = corner(facet[i]);
            cover({first, last, next}, rate, patch);
            last = next;
        }
    }

    void cover(const Sight::Stretch& stretch)
    {
        const Vector3 across = stretch.tangent.cross(stretch.first_side);
        const auto angle_to = [&](const Vector3& point) {
            const Vector3 away = point - stretch.start;
            return std::atan2(-away.dot(across), -away.dot(stretch.first_side)) + pi;
        };
        const Fringe wave = fringe(*stretch.crease, angle_to(viewpoint_), angle_between(stretch),
                                   light_.wavenumber);
        if (wave.common == 0)
            return;
        // The wave is that of a metal wedge, weakened as the faces' own reflections are.
        const auto& [one, other] = stretch.permittivities;
        cover(stretch.start, stretch.end, stretch.tangent, wave,
              (reflection(one, 1).across + reflection(other, 1).across) / 2.0);
    }

    std::vector<Source> sources;

private:
    static std::array<Facet, 2> cut_across(const Facet& facet, const Vector3& start,
                                           const Vector3& end, double share)
    {
        const Vector3 chord = end - start, place = start + share * chord;
        return facet.is_crowded()
                   ? facet.halves()
                   : facet.cut([&](const Vector3& p) { return chord.dot(p - place); });
    }

    static std::array<Vector3, 2> diameter(const Facet& facet)
    {
        int from = 0, to = 1;
        double longest = 0;
        for (int i = 0; i < facet.size(); ++i)
            for (int j = 0; j < i; ++j)
                if (const double length = (facet[i] - facet[j]).squaredNorm(); length > longest)
                    longest = length, from = i, to = j;
        return {facet[from], facet[to]};
    }

    /*!
     * How fast, in radians a metre, the integrand may depart from the central path's linear phase
     * within `radius` of a point: for other antennas, for other tones, and as the wave curves.
     */
    double bandwidth(const Vector3& point, double radius) const
    {
        double sideways = 0, curvature = 0;
        for (int side = 0; side < 2; ++side) {
            const double range =
                std::max((point - light_.centres[side]).norm() - radius, light_.clearance);
            const double angle = light_.radii[side] / range;
            sideways += angle * angle;
            curvature += 1 / range;
        }
        const double k = light_.wavenumber, spread = 2 * light_.wavenumber_spread;
        return std::sqrt(k * k * sideways + spread * spread + 2 * k * curvature) + 3 * curvature;
    }

    FilonRule::Corner corner(const Vector3& point) const
    {
        const auto& [one, other] = light_.centres;
        return {point, light_.wavenumber * ((point - one).norm() + (point - other).norm())};
    }

    std::array<Vector3, 2> directions(const Vector3& point) const
    {
        return {(light_.centres[0] - point).normalized(), (light_.centres[1] - point).normalized()};
    }

    //! Seen along the crease. Off its cone of rays, only the ends radiate, and this shrinks to
    //! none.
    double angle_between(const Sight::Stretch& stretch) const
    {
        const auto [one, other] = directions((stretch.start + stretch.end) / 2);
        const Vector3 apart = one - other;
        const double along = apart.dot(stretch.tangent);
        const double across =
            std::abs(apart.dot(stretch.tangent.cross((one + other).normalized())));
        return std::min(2 * std::asin(std::min(across / std::sqrt(4 - along * along), 1.0)),
                        0.7 * pi);
    }

    void cover(const std::array<FilonRule::Corner, 3>& corners, double rate,
               const Sight::Patch& patch)
    {
        const Vector3 a = corners[1].position - corners[0].position;
        const Vector3 b = corners[2].position - corners[0].position;
        const double area = a.cross(b).norm() / 2;
        const double longest = std::max({a.squaredNorm(), b.squaredNorm(), (a - b).squaredNorm()});
        const int count = FilonRule::covering(3, rate * std::sqrt(longest)).lay(corners, nodes_);
        for (int i = 0; i < count; ++i) {
            const Vector3 &position = nodes_[i].position, sight = viewpoint_ - position;
            const auto weight =
                nodes_[i].weight * (area * fade(patch.normal.dot(sight) / sight.norm()));
            sources.push_back({position, patch.normal.cast<float>(), Eigen::Vector3f::Zero(),
                               Sample(weight), 0, false});
            if (!is_metal(patch.permittivity))
                weaken_last(patch);
        }
    }

    /*!
     * Turns the last source from metal to a dielectric, as the arrays' centres see it.
     *
     * The two coefficients differ across the plane of incidence. Each array has its own such plane,
     * and their mean is that of the bisector and that of the line between them.
     */
    void weaken_last(const Sight::Patch& patch)
    {
        Source source = sources.back();
        const auto [one, other] = directions(source.position);
        const double cosine = std::clamp(patch.normal.dot(one + other) / 2, 0.0, 1 - 1e-9);
        const auto [across, within] = reflection(patch.permittivity, cosine);
        source.wire =
            source.mirror * Sample(2 * cosine / (1 - cosine * cosine) * (across - within));
        source.mirror *= Sample(within);
        source.axis = patch.normal.cross(one + other).cast<float>() / 2;
        sources.back() = source;
        if ((one - other).norm() > least_bistatic_angle) {
            source.mirror = 0;
            source.axis = patch.normal.cross(one - other).cast<float>() / 2;
            sources.push_back(source);
        }
    }

    // Each node is a small mirror that faces the arrays, with a wire along the crease for the
    // difference between the polarisations.
    void cover(const Vector3& start, const Vector3& end, const Vector3& tangent, const Fringe& wave,
               std::complex<double> strength)
    {
        const Vector3 middle = (start + end) / 2;
        const double length = (end - start).norm(), swing = length * bandwidth(middle, length / 2);
        if (swing > FilonRule::widest_swing()) {
            cover(start, middle, tangent, wave, strength);
            cover(middle, end, tangent, wave, strength);
            return;
        }
        const int count =
            FilonRule::covering(2, swing).lay({corner(start), corner(end), {end, 0}}, nodes_);
        for (int i = 0; i < count; ++i) {
            const auto [one, other] = directions(nodes_[i].position);
            const Vector3 normal = (one + other).normalized();
            const Vector3 axis = tangent - tangent.dot(normal) * normal;
            const double slant = axis.dot(one - other) / 2;
            const auto weight = nodes_[i].weight * strength * length;
            const double mirror =
                -(wave.common + wave.split) * axis.squaredNorm() / normal.dot(one);
            sources.push_back({nodes_[i].position, normal.cast<float>(), axis.cast<float>(),
                               Sample(weight * mirror),
                               Sample(weight * (4 * wave.common / (1 - slant * slant))), true});
        }
    }

    const Vector3 viewpoint_;
    const Illumination light_;
    FilonRule::Node nodes_[FilonRule::most_nodes];
};

Facet facet_of(const Sight& sight, const Sight::Patch& patch)
{
    Facet facet;
    for (int i = 0; i < patch.count; ++i)
        facet.add(sight.corners[patch.first + i]);
    return facet;
}

void require(double count, double memory)
{
    const double size = 2 * count * sizeof(Source); // a vector that grows is briefly there twice
    if (size <= memory)
        return;
    char message[256];
    std::snprintf(
        message, sizeof message,
        "a surface solution on %.2g points needs %.1f GB, and %.1f GB are free; use a lower "
        "frequency, or a body that is smaller or farther from the antennas",
        count, size / 1e9, memory / 1e9);
    throw TooLarge(message);
}

} // namespace

std::vector<Source> lay_sources(const Sight& sight, double distance, const Illumination& light,
                                double memory)
{
    Layer layer(distance, light);
    double count = 2 * sight.corners.size() + 4 * sight.stretches.size();
    for (const Sight::Patch& patch : sight.patches)
        count += layer.count(facet_of(sight, patch));
    require(count, memory);
    layer.sources.reserve(count);
    for (const Sight::Patch& patch : sight.patches)
        layer.cover(facet_of(sight, patch), patch);
    for (const Sight::Stretch& stretch : sight.stretches)
        layer.cover(stretch);
    return std::move(layer.sources);
}

} // namespace nfisac
