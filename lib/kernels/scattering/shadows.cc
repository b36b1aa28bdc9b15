#include "shadows.h"
#include "screen.h"

#include <numeric>

namespace nfisac {
namespace {

constexpr double widest_tangent = 3; // of a view's half-angle
constexpr double near_plane = 1e-4;  // of the distance
constexpr int depth_slices = 512;

//! A perspective from (−distance, 0, 0), turned about that point. Near the origin it keeps scale.
struct Lens {
    double distance;
    Eigen::Matrix3d turn;

    Vector3 turned(const Vector3& point) const
    {
        return turn * point + distance * (turn.col(0) - Vector3::UnitX());
    }
    double clearance(const Vector3& turned) const
    {
        return turned.x() + distance * (1 - near_plane);
    }
    Vector3 project(const Vector3& turned) const
    {
        return Vector3(turned.y(), turned.z(), -turned.x()) * (distance / (distance + turned.x()));
    }
    Vector3 unproject(const Vector3& seen) const
    {
        const Vector3 turned =
            Vector3(-seen.z(), seen.x(), seen.y()) * (distance / (distance + seen.z()));
        return turn.transpose() * (turned - distance * (turn.col(0) - Vector3::UnitX()));
    }
};

//! Everything within one rectangle of one lens.
class View
{
public:
    //! With empty bounds, they are fitted to the shells that scatter.
    View(const std::vector<PlacedShell>& shells, const Lens& lens, const Bounds& bounds)
        : shells_(shells), lens_(lens), bounds_(bounds), is_cropped_(!bounds.isEmpty())
    {
        for (const PlacedShell& placed : shells)
            if (placed.scatters)
                list_triangles(placed);
        for (const PlacedShell& placed : shells)
            if (!placed.scatters && may_cast_shadow(placed))
                list_triangles(placed);
    }

    void add_to(Sight& sight) const
    {
        Screen screen(bounds_, triangles_.size());
        std::vector<Outline> parts;
        for (const int index : hang_blinds(screen)) {
            parts.clear();
            const Blind own = blind(index);
            screen.uncover(own, in_picture(own), parts);
            for (const Outline& part : parts)
                add_patch(triangles_[index], own.nearness, part, sight);
        }
        for (const PlacedShell& placed : shells_)
            for (std::size_t i = 0; placed.scatters && i < placed.shell->creases.size(); ++i)
                add_stretches(screen, placed, placed.shell->creases[i], sight);
    }

private:
    struct Triangle {
        Face corners;
        int shell, face;
    };

    bool may_cast_shadow(const PlacedShell& placed) const
    {
        Eigen::AlignedBox3d seen;
        for (int i = 0; i < 8; ++i) {
            const Vector3 corner = placed.shell->box.corner(Eigen::AlignedBox3d::CornerType(i));
            const Vector3 turned = lens_.turned(placed.pose * corner);
            if (lens_.clearance(turned) <= 0)
                return true;
            seen.extend(lens_.project(turned));
        }
        return seen.max().z() > farthest_ &&
               bounds_.intersects(Bounds(seen.min().head<2>(), seen.max().head<2>()));
    }

    //! A bit for each way in which a point is out of the picture.
    int outside(const Vector3& seen) const
    {
        return (seen.x() < bounds_.min().x()) << 1 | (seen.x() > bounds_.max().x()) << 2 |
               (seen.y() < bounds_.min().y()) << 3 | (seen.y() > bounds_.max().y()) << 4 |
               (seen.z() < farthest_) << 5;
    }

    void list_triangles(const PlacedShell& placed)
    {
        constexpr int behind = 1;
        const Shell& shell = *placed.shell;
        const int first = seen_.size(), index = &placed - shells_.data();
        const auto turned = [&](int i) { return lens_.turned(placed.pose * shell.vertices[i]); };
        std::vector<std::uint8_t> codes(shell.vertices.size());
        for (std::size_t i = 0; i < codes.size(); ++i) {
            const Vector3 point = turned(i);
            const Vector3& seen = seen_.emplace_back(lens_.project(point));
            if (placed.scatters && !is_cropped_) {
                bounds_.extend(seen.head<2>());
                farthest_ = std::min(farthest_, seen.z() - 1e-6);
            }
            codes[i] = lens_.clearance(point) > 0 ? outside(seen) : behind;
        }
        for (int face = 0; face < int(shell.faces.size()); ++face) {
            const auto [a, b, c] = shell.faces[face];
            if (codes[a] & codes[b] & codes[c])
                continue;
            if ((codes[a] | codes[b] | codes[c]) & behind)
                list_front_part({turned(a), turned(b), turned(c)}, index, face);
            else
                triangles_.push_back({{first + a, first + b, first + c}, index, face});
        }
    }

    void list_front_part(const Facet& whole, int shell, int face)
    {
        const Facet part = whole.cut([&](const Vector3& p) { return lens_.clearance(p); })[0];
        const int first = seen_.size();
        for (const Vector3& corner : part)
            seen_.push_back(lens_.project(corner));
        for (int i = 2; i < part.size(); ++i)
            triangles_.push_back({{first, first + i - 1, first + i}, shell, face});
    }

    Blind blind(int index) const
    {
        const auto [a, b, c] = triangles_[index].corners;
        return {seen_[a], seen_[b], seen_[c], index};
    }

    //! The rectangle's sides, positive inwards.
    Slope border(int i) const
    {
        const double sign = i < 2 ? 1 : -1;
        return {sign * Spot::Unit(i % 2), -sign * (i < 2 ? bounds_.min() : bounds_.max())[i % 2]};
    }

    Outline in_picture(const Blind& blind) const
    {
        Outline outline = blind.is_edge_on() ? Outline() : blind.outline();
        for (int i = 0; is_cropped_ && i < 4; ++i)
            outline = outline.cut(border(i))[0];
        return outline;
    }

    //! Roughly, and otherwise in the mesh's own order, which keeps neighbours together.
    std::vector<int> front_to_back() const
    {
        std::vector<int> slices(triangles_.size()), order(slices.size()), starts(depth_slices + 2);
        double nearest = -INFINITY, farthest = INFINITY;
        for (const Vector3& seen : seen_) {
            nearest = std::max(nearest, std::min(seen.z(), lens_.distance));
            farthest = std::min(farthest, std::max(seen.z(), -lens_.distance));
        }
        for (std::size_t i = 0; i < slices.size(); ++i) {
            const auto [a, b, c] = triangles_[i].corners;
            const double depth = nearest - std::max({seen_[a].z(), seen_[b].z(), seen_[c].z()});
            slices[i] = depth_slices * std::clamp(depth / (nearest - farthest + 1e-9), 0.0, 1.0);
            ++starts[slices[i] + 1];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::size_t i = 0; i < slices.size(); ++i)
            order[starts[slices[i]]++] = i;
        return order;
    }

    /*!
     * What is hidden can hide nothing more, so the screen gets little but the front layer.
     * Returns the triangles that scatter and may be in view.
     */
    std::vector<int> hang_blinds(Screen& screen) const
    {
        std::vector<int> candidates;
        for (const int index : front_to_back()) {
            const Blind own = blind(index);
            const Outline outline = in_picture(own);
            const bool scatters = shells_[triangles_[index].shell].scatters;
            if (outline.empty() || (scatters && screen.hides(own, outline)))
                continue;
            screen.add(own);
            if (scatters)
                candidates.push_back(index);
        }
        return candidates;
    }

    void add_patch(const Triangle& triangle, const Slope& nearness, const Outline& part,
                   Sight& sight) const
    {
        const PlacedShell& placed = shells_[triangle.shell];
        const Shell& shell = *placed.shell;
        const auto [a, b, c] = shell.faces[triangle.face];
        for (const Spot& spot : part)
            sight.corners.push_back(lens_.unproject({spot.x(), spot.y(), nearness(spot)}));
        const Points& at = shell.vertices;
        Vector3 normal = placed.pose.linear() * (at[b] - at[a]).cross(at[c] - at[a]).normalized();
        if (normal.dot(sight.corners.back() + lens_.distance * Vector3::UnitX()) > 0)
            normal = -normal;
        sight.patches.push_back({sight.corners.size() - part.size(), part.size(), normal,
                                 shell.permittivities[triangle.face]});
    }

    void add_stretches(Screen& screen, const PlacedShell& placed, const Crease& crease,
                       Sight& sight) const
    {
        Vector3 start = placed.pose * placed.shell->vertices[crease.ends[0]];
        Vector3 end = placed.pose * placed.shell->vertices[crease.ends[1]];
        const Vector3 tangent = (end - start).normalized();
        const auto crop = [&](const auto& height) {
            const double first = height(start), last = height(end);
            if ((first > 0) != (last > 0))
                (first > 0 ? end : start) = start + first / (first - last) * (end - start);
            return first > 0 || last > 0;
        };
        start = lens_.turned(start), end = lens_.turned(end);
        if (!crop([&](const Vector3& p) { return lens_.clearance(p); }))
            return;
        start = lens_.project(start), end = lens_.project(end);
        for (int i = 0; is_cropped_ && i < 4; ++i)
            if (!crop([&](const Vector3& p) { return border(i)(p.head<2>()); }))
                return;
        const std::vector<Permittivity>& permittivities = placed.shell->permittivities;
        for (const auto& [from, to] : screen.uncover(start, end))
            sight.stretches.push_back(
                {lens_.unproject(start + from * (end - start)),
                 lens_.unproject(start + to * (end - start)),
                 tangent,
                 placed.pose.linear() * crease.first_side,
                 &crease,
                 {permittivities[crease.faces[0]], permittivities[crease.faces[1]]}});
    }

    const std::vector<PlacedShell>& shells_;
    const Lens lens_;
    Bounds bounds_;
    const bool is_cropped_;
    double farthest_ = is_cropped_ ? -INFINITY : INFINITY;
    Points seen_;
    std::vector<Triangle> triangles_;
};

bool fits_one_view(const std::vector<PlacedShell>& shells, double distance)
{
    for (const PlacedShell& placed : shells)
        for (int i = 0; placed.scatters && i < 8; ++i) {
            const Vector3 corner =
                placed.pose * placed.shell->box.corner(Eigen::AlignedBox3d::CornerType(i));
            const double depth = corner.x() + distance * (1 - near_plane);
            if (corner.tail<2>().norm() >= widest_tangent * depth)
                return false;
        }
    return true;
}

} // namespace

Sight look(const std::vector<PlacedShell>& shells, double distance)
{
    Sight sight;
    if (fits_one_view(shells, distance)) {
        View(shells, {distance, Eigen::Matrix3d::Identity()}, {}).add_to(sight);
        return sight;
    }
    const Bounds cube_face(Spot::Constant(-distance), Spot::Constant(distance));
    for (int face = 0; face < 6; ++face) {
        Eigen::Matrix3d turn;
        for (int row = 0; row < 3; ++row)
            turn.row(row) = (face < 3 ? 1 : -1) * Vector3::Unit((face + row) % 3);
        View(shells, {distance, turn}, cube_face).add_to(sight);
    }
    return sight;
}

} // namespace nfisac
