#include "hinges.h"

#include <algorithm>
#include <numeric>

namespace nfisac {
namespace {

// As shares of the mesh's size. Files hold floats, so nothing finer can be trusted.
constexpr double thinnest_face = 2e-6, widest_seam = 1e-5;
constexpr double free_opening = 2 * pi - 1e-3;

//! One face's side, with the lower vertex first.
struct Side {
    int low, high, face, opposite;

    static Side between(int a, int b, int face, int opposite)
    {
        return {std::min(a, b), std::max(a, b), face, opposite};
    }
};

std::vector<Side> list_sides(const Points& vertices, const std::vector<Face>& faces,
                             const Eigen::AlignedBox3d& box)
{
    const double thinnest = thinnest_face * box.sizes().maxCoeff();
    std::vector<Side> sides;
    sides.reserve(3 * faces.size());
    for (int face = 0; face < int(faces.size()); ++face) {
        const auto [a, b, c] = faces[face];
        const Vector3 one = vertices[b] - vertices[a], other = vertices[c] - vertices[a];
        const double longest = std::max(one.squaredNorm(), other.squaredNorm());
        if (one.cross(other).squaredNorm() > thinnest * thinnest * longest)
            sides.insert(sides.end(), {Side::between(a, b, face, c), Side::between(b, c, face, a),
                                       Side::between(c, a, face, b)});
    }
    return sides;
}

//! Sorted by their ends, and without those of repeated faces.
std::vector<Side> sorted(const std::vector<Side>& sides, std::size_t vertices)
{
    std::vector<std::size_t> ends(vertices + 1);
    for (const Side& side : sides)
        ++ends[side.low + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Side> result(sides.size());
    for (const Side& side : sides)
        result[ends[side.low]++] = side;
    for (std::size_t low = 0; low < vertices; ++low)
        std::sort(result.begin() + (low ? ends[low - 1] : 0), result.begin() + ends[low],
                  [](const Side& a, const Side& b) {
                      return std::tie(a.high, a.opposite, a.face) <
                             std::tie(b.high, b.opposite, b.face);
                  });
    const auto repeats = [](const Side& a, const Side& b) {
        return a.low == b.low && a.high == b.high && a.opposite == b.opposite;
    };
    result.erase(std::unique(result.begin(), result.end(), repeats), result.end());
    return result;
}

//! Calls `take` with each hinge and the run of sides that meet in it.
template <typename Take>
void join(const Points& vertices, const std::vector<Side>& unsorted, Take take)
{
    struct Leaf {
        double angle;
        int face;
        Vector3 side;
    };
    const std::vector<Side> sides = sorted(unsorted, vertices.size());
    std::vector<Leaf> leaves;
    for (auto first = sides.begin(), end = first; first != sides.end(); first = end) {
        const Vector3& start = vertices[first->low];
        const Vector3 tangent = (vertices[first->high] - start).normalized();
        leaves.clear();
        for (; end != sides.end() && end->low == first->low && end->high == first->high; ++end) {
            const Vector3 away = vertices[end->opposite] - start;
            const Vector3 side = (away - away.dot(tangent) * tangent).normalized();
            const double angle =
                leaves.empty()
                    ? 0
                    : std::atan2(leaves[0].side.cross(side).dot(tangent), leaves[0].side.dot(side));
            leaves.push_back({angle, end->face, side});
        }
        std::sort(leaves.begin(), leaves.end(), [](auto& a, auto& b) { return a.angle < b.angle; });
        const Leaf *from = &leaves.back(), *to = &leaves.front();
        double opening = 2 * pi + to->angle - from->angle;
        for (std::size_t i = 1; i < leaves.size(); ++i)
            if (const double gap = leaves[i].angle - leaves[i - 1].angle; gap > opening)
                opening = gap, from = &leaves[i - 1], to = &leaves[i];
        take(
            Hinge{
                {first->low, first->high}, {from->face, to->face}, {from->side, to->side}, opening},
            first, end);
    }
}

//! The ends of free sides, sorted along each axis.
class LooseEnds
{
public:
    LooseEnds(const Points& vertices, const std::vector<Side>& sides, double seam)
        : vertices_(vertices), seam_(seam)
    {
        for (int axis = 0; axis < 3; ++axis) {
            auto& list = lists_[axis];
            for (const Side& side : sides)
                for (const int end : {side.low, side.high})
                    list.emplace_back(vertices[end][axis], end);
            std::sort(list.begin(), list.end());
            list.erase(std::unique(list.begin(), list.end()), list.end());
        }
    }

    //! Those on a side, in order. Of any that nearly coincide, it gives the lowest.
    std::vector<int> along(const Side& side) const
    {
        const Vector3 &start = vertices_[side.low], &end = vertices_[side.high];
        const Vector3 tangent = (end - start).normalized();
        const double length = (end - start).norm();
        std::vector<std::pair<double, int>> found;
        for (auto [next, last] = fewest_between(start.cwiseMin(end), start.cwiseMax(end));
             next != last; ++next) {
            const Vector3 away = vertices_[next->second] - start;
            const double place = away.dot(tangent);
            if ((away - std::clamp(place, 0.0, length) * tangent).squaredNorm() <= seam_ * seam_)
                found.emplace_back(place, next->second);
        }
        std::sort(found.begin(), found.end());
        std::vector<int> stops;
        for (std::size_t i = 0; i < found.size(); ++i)
            if (i && found[i].first - found[i - 1].first <= seam_)
                stops.back() = std::min(stops.back(), found[i].second);
            else
                stops.push_back(found[i].second);
        return stops;
    }

private:
    using List = std::vector<std::pair<double, int>>;

    std::array<List::const_iterator, 2> fewest_between(const Vector3& low,
                                                       const Vector3& high) const
    {
        std::array fewest{lists_[0].begin(), lists_[0].end()};
        for (int axis = 0; axis < 3; ++axis) {
            const List& list = lists_[axis];
            const auto first =
                std::lower_bound(list.begin(), list.end(), std::pair(low[axis] - seam_, 0));
            const auto last = std::lower_bound(first, list.end(), std::pair(high[axis] + seam_, 0));
            if (last - first < fewest[1] - fewest[0])
                fewest = {first, last};
        }
        return fewest;
    }

    const Points& vertices_;
    const double seam_;
    List lists_[3];
};

} // namespace

std::vector<Hinge> find_hinges(const Points& vertices, const std::vector<Face>& faces,
                               const Eigen::AlignedBox3d& box)
{
    std::vector<Hinge> hinges;
    hinges.reserve(2 * faces.size());
    std::vector<Side> free, pieces;
    join(vertices, list_sides(vertices, faces, box), [&](const Hinge& hinge, auto first, auto end) {
        if (hinge.opening > free_opening)
            free.insert(free.end(), first, end);
        else
            hinges.push_back(hinge);
    });

    const LooseEnds ends(vertices, free, widest_seam * box.sizes().maxCoeff());
    for (const Side& side : free) {
        const std::vector<int> stops = ends.along(side);
        for (std::size_t i = 1; i < stops.size(); ++i)
            pieces.push_back(Side::between(stops[i - 1], stops[i], side.face, side.opposite));
    }
    join(vertices, pieces, [&](const Hinge& hinge, auto, auto) { hinges.push_back(hinge); });
    return hinges;
}

} // namespace nfisac
