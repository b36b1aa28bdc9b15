#include "creases.h"
#include "hinges.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace nfisac {
namespace {

// A gentler bend is taken as part of a smooth surface. No regular polygon has exactly this one.
constexpr double least_turn = 17 * pi / 180;
// A panel is a rim if the panel beside it is so many times wider.
constexpr double rim_contrast = 3;

bool is_sharp(const Hinge& hinge) { return hinge.opening > pi + least_turn; }

//! The smooth regions between creases, each with its faces turned one way.
class Panels
{
public:
    struct Panel {
        double area = 0, perimeter = 0;
        //! Along the perimeter, the integral of the angle by which the surface turns away from its
        //! front.
        double turning = 0;

        double width() const { return 2 * area / perimeter; }
    };

    Panels(const Points& vertices, const std::vector<Face>& faces, const std::vector<Hinge>& hinges)
        : vertices_(vertices), faces_(faces), parents_(faces.size()), flips_(faces.size()),
          panels_(faces.size())
    {
        std::iota(parents_.begin(), parents_.end(), 0);
        for (const Hinge& hinge : hinges)
            if (!is_sharp(hinge) && hinge.opening > pi - least_turn)
                merge(hinge);
        for (std::size_t face = 0; face < faces.size(); ++face)
            of(face).area += normal(face).norm() / 2;
        for (const Hinge& hinge : hinges) {
            const double length = (vertices[hinge.ends[1]] - vertices[hinge.ends[0]]).norm();
            const bool is_free = hinge.faces[0] == hinge.faces[1];
            for (int side = 0; side < 2 - is_free && is_sharp(hinge); ++side) {
                Panel& panel = of(hinge.faces[side]);
                panel.perimeter += length;
                panel.turning += !is_free * length * facing(hinge, side) * (hinge.opening - pi);
            }
        }
    }

    Panel& of(int face) { return panels_[root(face)]; }

    //! 1 if the hinge's gap is in front of the panel on that side, and −1 if it is behind.
    int facing(const Hinge& hinge, int side)
    {
        const int face = hinge.faces[side];
        root(face);
        const Vector3 tangent = vertices_[hinge.ends[1]] - vertices_[hinge.ends[0]];
        const bool agrees = tangent.cross(hinge.sides[side]).dot(normal(face)) > 0;
        return agrees ^ side ^ flips_[face] ? 1 : -1;
    }

private:
    Vector3 normal(int face) const
    {
        const auto [a, b, c] = faces_[face];
        return (vertices_[b] - vertices_[a]).cross(vertices_[c] - vertices_[a]);
    }

    //! Afterwards the face hangs from the root itself, and its flip is against that.
    int root(int face)
    {
        int top = face;
        bool flip = false;
        for (; parents_[top] != top; top = parents_[top])
            flip ^= flips_[top];
        while (face != top) {
            flip ^= std::exchange(flips_[face], flip);
            face = std::exchange(parents_[face], top);
        }
        return top;
    }

    void merge(const Hinge& hinge)
    {
        const int one = root(hinge.faces[0]), other = root(hinge.faces[1]);
        if (one == other)
            return;
        flips_[std::max(one, other)] = facing(hinge, 0) != facing(hinge, 1);
        parents_[std::max(one, other)] = std::min(one, other);
    }

    const Points& vertices_;
    const std::vector<Face>& faces_;
    std::vector<int> parents_;
    std::vector<std::uint8_t> flips_;
    std::vector<Panel> panels_;
};

Crease describe(const Hinge& hinge, Panels& panels)
{
    const Panels::Panel sides[] = {panels.of(hinge.faces[0]), panels.of(hinge.faces[1])};
    const int rim = sides[1].width() < sides[0].width();
    double rim_turn = 0;
    if (rim_contrast * sides[rim].width() < sides[1 - rim].width()) {
        // A rim has two long sides, so its mean turn and this side's give the other's.
        const double mean = panels.facing(hinge, rim) * sides[rim].turning / sides[rim].perimeter;
        rim_turn =
            std::clamp(2 * mean - (hinge.opening - pi), pi - hinge.opening, 2 * pi - hinge.opening);
    }
    return {hinge.ends,
            hinge.faces,
            hinge.sides[0],
            hinge.opening,
            {std::sqrt(sides[0].area), std::sqrt(sides[1].area)},
            rim,
            sides[rim].width(),
            rim_turn};
}

} // namespace

std::vector<Crease> find_creases(const Points& vertices, const std::vector<Face>& faces,
                                 const Eigen::AlignedBox3d& box)
{
    const std::vector<Hinge> hinges = find_hinges(vertices, faces, box);
    Panels panels(vertices, faces, hinges);
    std::vector<Crease> creases;
    for (const Hinge& hinge : hinges)
        if (is_sharp(hinge))
            creases.push_back(describe(hinge, panels));
    return creases;
}

} // namespace nfisac
