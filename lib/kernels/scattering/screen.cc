#include "screen.h"

#include <algorithm>
#include <utility>

namespace nfisac {
namespace {

// In metres. Rounding is far below the first, and a wavelength far above the last.
constexpr double slack = 1e-10;
constexpr double tie = 1e-8;
constexpr double line_clearance = 1e-5;

constexpr std::size_t few_candidates = 24;
constexpr double cells_per_blind = 0.5;

Eigen::AlignedBox2f loosely(const Bounds& bounds)
{
    const Spot margin = 2e-7 * bounds.min().cwiseAbs().cwiseMax(bounds.max().cwiseAbs());
    return Bounds(bounds.min() - margin, bounds.max() + margin).cast<float>();
}

//! Positive where `front` is in front.
Slope lead(const Blind& front, const Blind& back)
{
    return {front.nearness.gradient - back.nearness.gradient,
            front.nearness.offset - back.nearness.offset + (front.rank < back.rank ? tie : -tie)};
}

template <typename Spots>
bool reaches(const Spots& spots, const Slope& slope)
{
    double most = 0;
    for (const Spot& spot : spots)
        most = std::max(most, slope(spot));
    return most > slack;
}

template <typename Spots>
bool reaches(const Spots& spots, const Blind& blind)
{
    return reaches(spots, blind.sides[0]) && reaches(spots, blind.sides[1]) &&
           reaches(spots, blind.sides[2]);
}

//! The parts of an outline on `back` that `front` leaves. False if it hides none of it.
bool cut_out(const Blind& front, const Blind& back, const Outline& outline, Outline (&left)[4])
{
    Outline covered[2];
    for (int i = 0; i < 4; ++i) {
        (i ? covered[(i + 1) % 2] : outline)
            .cut(i < 3 ? front.sides[i] : lead(front, back), slack, covered[i % 2], left[i]);
        if (covered[i % 2].empty())
            return false;
    }
    return true;
}

} // namespace

Blind::Blind(const Vector3& a, const Vector3& b, const Vector3& c, int rank)
    : corners{a.head<2>(), b.head<2>(), c.head<2>()}, nearest(std::max({a.z(), b.z(), c.z()})),
      farthest(std::min({a.z(), b.z(), c.z()})), rank(rank)
{
    const Vector3 normal = (b - a).cross(c - a);
    // Of a thinner triangle, the normal would be mostly rounding.
    const bool has_area =
        std::abs(normal.z()) > 1e-8 * ((b - a).squaredNorm() + (c - a).squaredNorm());
    nearness.gradient = -normal.head<2>() * (has_area ? 1 / normal.z() : NAN);
    nearness.offset = a.z() - nearness.gradient.dot(a.head<2>());
    for (int i = 0; i < 3; ++i) {
        const Spot along = corners[(i + 1) % 3] - corners[i];
        const Spot inward =
            Spot(-along.y(), along.x()) * std::copysign(1 / along.lpNorm<1>(), normal.z());
        sides[i] = {inward, -inward.dot(corners[i])};
    }
}

Screen::Screen(const Bounds& bounds, std::size_t count) : grid_(bounds, cells_per_blind * count + 1)
{
    blinds_.reserve(count);
}

void Screen::add(const Blind& blind)
{
    const Outline outline = blind.outline();
    grid_.add(outline, blinds_.size());
    entries_.push_back(
        {loosely(bounds_of(outline)), float(blind.nearest + 2e-7 * std::abs(blind.nearest)), 0});
    blinds_.push_back(blind);
}

// One spot that nothing covers settles it. Or else what covers that spot is cut out.
bool Screen::hides(const Blind& blind, const Outline& outline) const
{
    if (outline.is_crowded()) {
        const auto [one, other] = outline.halves();
        return hides(blind, one) && hides(blind, other);
    }
    // Off centre, so that in a regular mesh it misses the seams.
    const Spot spot =
        0.29 * outline[0] + 0.34 * outline[outline.size() / 2] + 0.37 * outline[outline.size() - 1];
    const Eigen::Vector2f rounded = spot.cast<float>();
    Outline left[4];
    const auto covers = [&](int index) {
        if (!entries_[index].bounds.contains(rounded))
            return false;
        const Blind& front = blinds_[index];
        return std::min({front.sides[0](spot), front.sides[1](spot), front.sides[2](spot),
                         lead(front, blind)(spot)}) > 0 &&
               cut_out(front, blind, outline, left);
    };
    return grid_.any_item(spot, covers) && std::all_of(left, left + 4, [&](const Outline& part) {
               return part.empty() || hides(blind, part);
           });
}

void Screen::list_candidates(const Outline& outline, double farthest)
{
    candidates_.clear();
    ++searches_;
    const Eigen::AlignedBox2f wanted = loosely(bounds_of(outline));
    grid_.for_items(outline, [&](int index) {
        Entry& entry = entries_[index];
        if (std::exchange(entry.last_search, searches_) != searches_ && entry.nearest >= farthest &&
            entry.bounds.intersects(wanted))
            candidates_.push_back(index);
    });
}

void Screen::uncover(const Blind& blind, const Outline& outline, std::vector<Outline>& parts)
{
    list_candidates(outline, blind.farthest - tie);
    const auto is_clear = [&](int index) {
        const Blind& front = blinds_[index];
        return front.rank == blind.rank || !reaches(front.corners, blind) ||
               !reaches(blind.corners, front) || !reaches(blind.corners, lead(front, blind));
    };
    candidates_.erase(std::remove_if(candidates_.begin(), candidates_.end(), is_clear),
                      candidates_.end());
    subtract(blind, outline, 0, candidates_.size(), parts);
}

void Screen::subtract(const Blind& blind, const Outline& outline, std::size_t first,
                      std::size_t end, std::vector<Outline>& parts)
{
    if (outline.empty())
        return;
    if (first == end)
        return parts.push_back(outline);
    if (outline.is_crowded()) {
        for (const Outline& half : outline.halves())
            subtract(blind, half, first, end, parts);
        return;
    }
    const Bounds bounds = bounds_of(outline);
    const Eigen::AlignedBox2f wanted = loosely(bounds);
    const std::size_t mine = candidates_.size();
    for (std::size_t i = first; i < end; ++i)
        if (const int other = candidates_[i]; entries_[other].bounds.intersects(wanted))
            candidates_.push_back(other);

    for (first = mine, end = candidates_.size(); first < end; ++first) {
        const Blind& front = blinds_[candidates_[first]];
        Outline left[4];
        if (!reaches(outline, front) || !cut_out(front, blind, outline, left))
            continue;
        // The sides of many small blinds would cut a large outline into long slivers.
        int axis;
        const double size = bounds.sizes().maxCoeff(&axis);
        if (end - first > few_candidates &&
            size > 4 * entries_[candidates_[first]].bounds.sizes().maxCoeff() + line_clearance)
            for (const Outline& half : outline.cut(Slope{Spot::Unit(axis), -bounds.center()[axis]}))
                subtract(blind, half, first, end, parts);
        else
            for (const Outline& part : left)
                subtract(blind, part, first + 1, end, parts);
        break;
    }
    if (first == end)
        parts.push_back(outline);
    candidates_.resize(mine);
}

const std::vector<std::array<double, 2>>& Screen::uncover(const Vector3& start, const Vector3& end)
{
    const Spot ends[] = {start.head<2>(), end.head<2>()};
    list_candidates({ends[0], ends[1]}, std::min(start.z(), end.z()));
    hidden_.clear();
    for (const int candidate : candidates_) {
        const Blind& blind = blinds_[candidate];
        double from = 0, to = 1;
        const auto keep_positive = [&](double first, double last) {
            if (first <= 0)
                from = last <= 0 ? 1 : std::max(from, first / (first - last));
            else if (last <= 0)
                to = std::min(to, first / (first - last));
        };
        keep_positive(blind.nearness(ends[0]) - start.z() - line_clearance,
                      blind.nearness(ends[1]) - end.z() - line_clearance);
        for (int i = 0; i < 3 && from < to; ++i)
            keep_positive(blind.sides[i](ends[0]) + slack, blind.sides[i](ends[1]) + slack);
        if (from < to)
            hidden_.push_back({from, to});
    }
    std::sort(hidden_.begin(), hidden_.end());
    hidden_.push_back({1, 1});
    stretches_.clear();
    double reached = 0;
    for (const auto& [from, to] : hidden_) {
        if (from > reached)
            stretches_.push_back({reached, from});
        reached = std::max(reached, to);
    }
    return stretches_;
}

} // namespace nfisac
