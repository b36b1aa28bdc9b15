#include <nfisac/scattering/voxels.h>

#include <Eigen/Geometry>
#include <algorithm>

namespace nfisac {
namespace {

constexpr int rays_per_side = 6;
constexpr float ray_share = 1.0f / (rays_per_side * rays_per_side);
// Irrational, so that no ray runs exactly through an edge of a regular mesh.
constexpr double offsets[] = {0.5 + 1.41421356e-4, 0.5 + 1.73205081e-4};

struct Crossing {
    std::int64_t ray;
    double depth;
    Eigen::Vector3f normal;
};

//! Parallel rays along one axis of the grid.
class Rays
{
public:
    Rays(const GridShape& shape, int axis)
        : shape_(shape), axis_(axis), across_{(axis + 1) % 3, (axis + 2) % 3},
          strides_{std::int64_t{shape[1]} * shape[2], shape[2], 1}, filled(strides_[0] * shape[0]),
          leaked(filled.size())
    {
    }

    void cross(const Vector3& a, const Vector3& b, const Vector3& c)
    {
        const Vector3 normal = (b - a).cross(c - a);
        if (normal[axis_] == 0)
            return;
        const auto [u, v] = across_;
        const auto first = [&](int side) {
            const double least = a.cwiseMin(b).cwiseMin(c)[across_[side]];
            return std::max<int>(0, std::ceil(least * rays_per_side - offsets[side]));
        };
        const auto last = [&](int side) {
            const double most = a.cwiseMax(b).cwiseMax(c)[across_[side]];
            return std::min<int>(count(side) - 1, std::floor(most * rays_per_side - offsets[side]));
        };
        for (int i = first(0), last_i = last(0); i <= last_i; ++i)
            for (int j = first(1), last_j = last(1); j <= last_j; ++j) {
                Vector3 ray = Vector3::Zero();
                ray[u] = (i + offsets[0]) / rays_per_side;
                ray[v] = (j + offsets[1]) / rays_per_side;
                const auto share = [&](const Vector3& from, const Vector3& to) {
                    return (from - ray).cross(to - ray)[axis_] / normal[axis_];
                };
                const Vector3 shares(share(b, c), share(c, a), share(a, b));
                if (shares.minCoeff() >= 0)
                    crossings_.push_back({i * count(1) + j,
                                          shares.dot(Vector3(a[axis_], b[axis_], c[axis_])),
                                          normal.normalized().cast<float>()});
            }
    }

    void trace(float* facing)
    {
        std::sort(crossings_.begin(), crossings_.end(), [](const auto& a, const auto& b) {
            return std::tie(a.ray, a.depth) < std::tie(b.ray, b.depth);
        });
        for (const Crossing *first = crossings_.data(), *end = first + crossings_.size();
             first != end; ++met) {
            const Crossing* last = first;
            int winding = 0;
            for (; last != end && last->ray == first->ray; ++last)
                winding += turn(*last);
            lost += winding != 0;
            winding ? leave_out(first->ray) : follow(first, last, facing);
            first = last;
        }
        crossings_ = {};
    }

private:
    std::int64_t count(int side) const { return shape_[across_[side]] * rays_per_side; }
    int turn(const Crossing& crossing) const { return crossing.normal[axis_] < 0 ? 1 : -1; }

    std::int64_t cell(std::int64_t ray, int step) const
    {
        return ray / count(1) / rays_per_side * strides_[across_[0]] +
               ray % count(1) / rays_per_side * strides_[across_[1]] +
               std::clamp(step, 0, shape_[axis_] - 1) * strides_[axis_];
    }

    void leave_out(std::int64_t ray)
    {
        for (int step = 0; step < shape_[axis_]; ++step)
            leaked[cell(ray, step)] = true;
    }

    void follow(const Crossing* crossing, const Crossing* end, float* facing)
    {
        const std::int64_t column = cell(crossing->ray, 0);
        double entry = 0;
        for (int winding = 0; crossing != end; ++crossing) {
            const bool enters = winding == 0;
            winding += turn(*crossing);
            if (enters || winding == 0)
                add_surface(crossing->normal, facing + 6 * cell(crossing->ray, crossing->depth));
            if (enters)
                entry = std::max(crossing->depth, 0.0);
            const double exit = std::min<double>(crossing->depth, shape_[axis_]);
            for (int step = entry; winding == 0 && step < exit; ++step)
                filled[column + step * strides_[axis_]] +=
                    ray_share * (std::min(exit, step + 1.0) - std::max<double>(entry, step));
        }
    }

    // A ray stands for the area 1/|n|, and the three axes share that in the ratios n².
    void add_surface(const Eigen::Vector3f& normal, float* facing) const
    {
        const float area = ray_share * std::abs(normal[axis_]);
        for (int i = 0; i < 3; ++i) {
            facing[i] += area * normal[i] * normal[i];
            facing[3 + i] += area * normal[(i + 1) % 3] * normal[(i + 2) % 3];
        }
    }

    const GridShape shape_;
    const int axis_;
    const std::array<int, 2> across_;
    const std::array<std::int64_t, 3> strides_;
    std::vector<Crossing> crossings_;

public:
    std::vector<float> filled;
    std::vector<bool> leaked;
    std::size_t met = 0, lost = 0;
};

} // namespace

double fill_cells(const Points& vertices, const std::vector<Face>& faces, const GridShape& shape,
                  float* fill, float* facing)
{
    Rays axes[] = {{shape, 0}, {shape, 1}, {shape, 2}};
    const std::size_t cells = axes[0].filled.size();
    std::fill_n(facing, 6 * cells, 0.0f);
    double met = 0, lost = 0;
    for (Rays& rays : axes) {
        for (const auto& [a, b, c] : faces)
            rays.cross(vertices.at(a), vertices.at(b), vertices.at(c));
        rays.trace(facing);
        met += rays.met;
        lost += rays.lost;
    }
    // Rays are exact along their length, so those that meet the surface squarely count most.
    for (std::size_t cell = 0; cell < cells; ++cell) {
        double sum = 0, weights = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double squareness = facing[6 * cell + axis] + 1e-3;
            const double weight = axes[axis].leaked[cell] ? 1e-12 : squareness * squareness;
            sum += weight * axes[axis].filled[cell];
            weights += weight;
        }
        fill[cell] = sum / weights;
    }
    return met ? lost / met : 1;
}

} // namespace nfisac
