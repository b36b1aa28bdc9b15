#include "creases.h"
#include "tidying.h"

#include <algorithm>
#include <stdexcept>

namespace nfisac {
namespace {

double distance_to_triangle(const std::array<Vector3, 3>& corners)
{
    const Vector3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    double to_sides = INFINITY;
    bool is_above = normal.squaredNorm() > 0;
    for (int i = 0; i < 3; ++i) {
        const Vector3 &start = corners[i], side = corners[(i + 1) % 3] - start;
        const double along = std::clamp(-start.dot(side) / side.squaredNorm(), 0.0, 1.0);
        to_sides = std::min(to_sides, (start + along * side).norm());
        is_above &= start.cross(side).dot(normal) > 0;
    }
    return is_above ? std::abs(corners[0].dot(normal.normalized())) : to_sides;
}

} // namespace

Shell::Shell(Points vertices_, std::vector<Face> faces_, std::vector<Permittivity> permittivities_)
    : vertices(std::move(vertices_)), faces(std::move(faces_)),
      permittivities(std::move(permittivities_))
{
    if (faces.empty() || permittivities.size() != faces.size())
        throw std::invalid_argument("a shell needs faces, and a permittivity for each");
    for (const Face& face : faces)
        for (const int vertex : face)
            box.extend(vertices.at(vertex));
    tidy(*this);
    creases = find_creases(vertices, faces, box);
}

double Shell::distance(const Vector3& point) const
{
    double least = INFINITY;
    for (const auto& [a, b, c] : faces)
        least = std::min(least, distance_to_triangle({vertices[a] - point, vertices[b] - point,
                                                      vertices[c] - point}));
    return least;
}

} // namespace nfisac
