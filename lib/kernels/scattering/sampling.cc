#include "sampling.h"

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>

namespace nfisac {
namespace {

constexpr double tolerance = 4e-4;

//! Each node's share of the value at `place`, by the barycentric formula.
Eigen::ArrayXd shares(const Eigen::ArrayXd& nodes, double place)
{
    Eigen::ArrayXd values(nodes.size());
    for (int i = 0; i < nodes.size(); ++i) {
        const double apart = place - nodes[i];
        values[i] = (i % 2 ? -1 : 1) * std::sqrt(1 - nodes[i] * nodes[i]) / (apart ? apart : 1e-30);
    }
    return values / values.sum();
}

Eigen::ArrayXd chebyshev_nodes(int count)
{
    return Eigen::ArrayXd::NullaryExpr(count,
                                       [&](Eigen::Index i) { return chebyshev_node(i, count); });
}

} // namespace

int nodes_for(double swing)
{
    // The error is about twice the Bessel function of the first order left out.
    if (swing > 8)
        return std::ceil(swing + std::cbrt(swing) * -std::log10(tolerance));
    int count = 1;
    for (double error = swing; error > tolerance; error *= swing / (2 * count))
        ++count;
    return count;
}

Sampling::Sampling(Points points)
{
    Eigen::Matrix3d scatter = Eigen::Matrix3d::Zero();
    Vector3 mean = Vector3::Zero();
    for (const Vector3& point : points)
        mean += point / points.size();
    for (const Vector3& point : points)
        scatter += (point - mean) * (point - mean).transpose();
    const Eigen::Matrix3d frame =
        Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(scatter).eigenvectors();
    Eigen::AlignedBox3d box;
    for (const Vector3& point : points)
        box.extend(frame.transpose() * (point - mean));
    centre = mean + frame * box.center();
    for (int axis = 2; axis >= 0; --axis)
        if (box.sizes()[axis] > 1e-9)
            axes.push_back(frame.col(axis) * box.sizes()[axis] / 2);
    nodes_[itself] = std::move(points);
}

Sampling::Grid Sampling::grid_for(const std::array<double, 3>& swings, const Grid& finest) const
{
    Grid grid{1, 1, 1};
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        grid[axis] = std::min(nodes_for(swings[axis]), finest == itself ? 1 << 20 : finest[axis]);
    const double count = double(grid[0]) * grid[1] * grid[2];
    return count < nodes_.at(itself).size() ? grid : itself;
}

const Points& Sampling::nodes(const Grid& grid)
{
    Points& points = nodes_[grid];
    if (!points.empty())
        return points;
    points = {centre};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        Points finer;
        for (const Vector3& point : points)
            for (int i = 0; i < grid[axis]; ++i)
                finer.push_back(point + chebyshev_node(i, grid[axis]) * axes[axis]);
        points = std::move(finer);
    }
    return points;
}

const Table& Sampling::interpolation(const Grid& from, const Grid& to, bool transposed)
{
    Table& table = interpolations_[{from, to, transposed}];
    if (table.rows)
        return table;
    const Points& targets = nodes(to);
    const std::size_t count = nodes(from).size();
    transposed ? table.reshape(count, targets.size()) : table.reshape(targets.size(), count);
    const Eigen::ArrayXd places[] = {chebyshev_nodes(from[0]), chebyshev_nodes(from[1]),
                                     chebyshev_nodes(from[2])};
    for (std::size_t target = 0; target < targets.size(); ++target) {
        Eigen::VectorXd row = Eigen::VectorXd::Ones(1);
        for (std::size_t axis = 0; from != itself && axis < axes.size(); ++axis) {
            const double place =
                (targets[target] - centre).dot(axes[axis]) / axes[axis].squaredNorm();
            row = (shares(places[axis], place).matrix() * row.transpose()).eval().reshaped().eval();
        }
        for (std::size_t node = 0; node < count; ++node)
            (transposed ? table[node][target] : table[target][node]) =
                from == itself ? node == target : row[node];
    }
    return table;
}

} // namespace nfisac
