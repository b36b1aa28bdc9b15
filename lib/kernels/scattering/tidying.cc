#include "tidying.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace nfisac {
namespace {

constexpr int welding_bits = 21;
// Of the mesh's size: about what storing a vertex in floats does to it.
constexpr double flatness = 2e-7;
constexpr int most_neighbours = 32;
constexpr double worthwhile_share = 0.01; // of the faces, for another pass

//! For each vertex, the first at the same place.
std::vector<int> first_alike(const Points& vertices, const Eigen::AlignedBox3d& box)
{
    const double scale = ((1 << welding_bits) - 1) / box.sizes().maxCoeff();
    int bits = 1;
    while (std::size_t{1} << bits < 2 * vertices.size())
        ++bits;
    std::vector<int> table(std::size_t{1} << bits, -1), first(vertices.size());
    std::vector<std::uint64_t> keys(vertices.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis)
            keys[i] = keys[i] << welding_bits |
                      std::uint64_t((vertices[i][axis] - box.min()[axis]) * scale + 0.5);
        std::size_t slot = keys[i] * 0x9e3779b97f4a7c15 >> (64 - bits); // Fibonacci hashing
        while (table[slot] >= 0 && keys[table[slot]] != keys[i])
            slot = (slot + 1) % table.size();
        first[i] = table[slot] = table[slot] < 0 ? i : table[slot];
    }
    return first;
}

//! Each vertex becomes its `successors` entry. Faces that collapse and unused vertices go.
void replace_vertices(Shell& shell, const std::vector<int>& successors)
{
    std::vector<int> numbers(successors.size(), -1);
    Points vertices;
    vertices.reserve(successors.size());
    std::size_t kept = 0;
    for (std::size_t i = 0; i < shell.faces.size(); ++i) {
        Face face = shell.faces[i];
        for (int& corner : face)
            corner = successors[corner];
        if (face[0] == face[1] || face[1] == face[2] || face[2] == face[0])
            continue;
        for (int& corner : face) {
            if (numbers[corner] < 0) {
                numbers[corner] = vertices.size();
                vertices.push_back(shell.vertices[corner]);
            }
            corner = numbers[corner];
        }
        shell.faces[kept] = face;
        shell.permittivities[kept++] = shell.permittivities[i];
    }
    shell.faces.resize(kept);
    shell.permittivities.resize(kept);
    shell.vertices = std::move(vertices);
}

//! The faces around one vertex.
class Fan
{
public:
    Fan(const Shell& shell, int hub, const int* faces, int count)
        : shell_(shell), hub_(shell.vertices[hub]), slack_(flatness * shell.box.sizes().maxCoeff()),
          count_(count)
    {
        for (int i = 0; i < count; ++i) {
            const Face& face = shell.faces[faces[i]];
            const int own = face[0] == hub ? 0 : face[1] == hub ? 1 : 2;
            blades_[i] = {{face[(own + 1) % 3], face[(own + 2) % 3]}, faces[i]};
        }
    }

    //! A neighbour onto which the hub can slide without changing the surface.
    std::optional<int> successor() const
    {
        int folds[2], fold_count = 0;
        std::pair<double, int> choices[2 * most_neighbours];
        int choice_count = 0;
        for (int i = 0; i < 2 * count_; ++i) {
            const int end = blades_[i / 2].ends[i % 2];
            if (std::any_of(choices, choices + choice_count,
                            [&](auto& c) { return c.second == end; }))
                continue;
            choices[choice_count++] = {spoke(end).squaredNorm(), end};
            if (!is_flat_across(end)) {
                if (fold_count == 2)
                    return {};
                folds[fold_count++] = end;
            }
        }
        if (fold_count == 1 || (fold_count == 2 && !is_straight(folds[0], folds[1])))
            return {};
        std::sort(choices, choices + choice_count);
        for (int i = 0; i < choice_count; ++i) {
            const int end = choices[i].second;
            if ((fold_count == 0 || end == folds[0] || end == folds[1]) && keeps_faces(end))
                return end;
        }
        return {};
    }

private:
    struct Blade {
        std::array<int, 2> ends;
        int face;
    };

    Vector3 spoke(int end) const { return shell_.vertices[end] - hub_; }

    bool is_flat_across(int end) const
    {
        int others[2], faces[2], found = 0;
        for (int i = 0; i < count_; ++i)
            for (int side = 0; side < 2; ++side)
                if (blades_[i].ends[side] == end) {
                    if (found == 2)
                        return false;
                    others[found] = blades_[i].ends[1 - side];
                    faces[found++] = blades_[i].face;
                }
        if (found != 2 || shell_.permittivities[faces[0]] != shell_.permittivities[faces[1]])
            return false;
        const Vector3 one = spoke(end).cross(spoke(others[0])),
                      other = spoke(end).cross(spoke(others[1]));
        const double volume = one.dot(spoke(others[1]));
        return one.dot(other) < 0 &&
               volume * volume <=
                   slack_ * slack_ * std::max(one.squaredNorm(), other.squaredNorm());
    }

    bool is_straight(int one, int other) const
    {
        const Vector3 back = spoke(one), on = spoke(other);
        return back.dot(on) < 0 &&
               back.cross(on).squaredNorm() <= slack_ * slack_ * (on - back).squaredNorm();
    }

    /*!
     * Each face must stay in its plane, since a sliver can make a fold look flat. None may turn
     * over, or become a sliver.
     */
    bool keeps_faces(int end) const
    {
        double largest = 0, swept = 0;
        for (const Blade* blade = blades_; blade != blades_ + count_; ++blade) {
            const auto [a, b] = blade->ends;
            const Vector3 before = spoke(a).cross(spoke(b));
            const Vector3 after = (spoke(a) - spoke(end)).cross(spoke(b) - spoke(end));
            if (a != end && b != end && !(after.dot(before) > 0.01 * before.squaredNorm()))
                return false;
            largest = std::max(largest, before.squaredNorm());
            swept = std::max(swept, std::abs(before.dot(spoke(end))));
        }
        return swept <= 2 * slack_ * std::sqrt(largest);
    }

    const Shell& shell_;
    const Vector3 hub_;
    const double slack_;
    const int count_;
    Blade blades_[most_neighbours];
};

//! Where each vertex goes in one pass. No two that move are neighbours.
std::vector<int> slide_vertices(const Shell& shell)
{
    std::vector<int> ends(shell.vertices.size() + 1), faces(3 * shell.faces.size());
    for (const Face& face : shell.faces)
        for (const int corner : face)
            ++ends[corner + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (std::size_t i = 0; i < faces.size(); ++i)
        faces[ends[shell.faces[i / 3][i % 3]]++] = i / 3;

    std::vector<int> successors(shell.vertices.size());
    std::vector<std::uint8_t> is_held(successors.size());
    for (int hub = 0, first = 0; hub < int(successors.size()); first = ends[hub++]) {
        const int count = ends[hub] - first;
        const bool may_move = !is_held[hub] && count <= most_neighbours;
        successors[hub] =
            may_move ? Fan(shell, hub, &faces[first], count).successor().value_or(hub) : hub;
        for (int i = 0; successors[hub] != hub && i < count; ++i)
            for (const int corner : shell.faces[faces[first + i]])
                is_held[corner] = true;
    }
    return successors;
}

} // namespace

void tidy(Shell& shell)
{
    replace_vertices(shell, first_alike(shell.vertices, shell.box));
    for (std::size_t before = SIZE_MAX; shell.faces.size() < (1 - worthwhile_share) * before;) {
        before = shell.faces.size();
        replace_vertices(shell, slide_vertices(shell));
    }
}

} // namespace nfisac
