#include "filon.h"

#include <Eigen/LU>
#include <algorithm>

namespace nfisac {
namespace {

// By order: the swing at which evenly spaced nodes err by 1e-3 at worst.
constexpr double swings[] = {0, 0.09, 0.5, 1.2, 2.0, 3.0};
// Phases closer than this are moved apart, so the differences never cancel. The slow part absorbs
// the change.
constexpr double least_gaps[] = {0, 0.002, 0.01, 0.04, 0.09, 0.16};
constexpr int most_steps = 256;

double factorial(int n) { return n > 1 ? n * factorial(n - 1) : 1; }

} // namespace

const FilonRule& FilonRule::covering(int corners, double swing)
{
    static const std::vector<FilonRule> rules = [] {
        std::vector<FilonRule> made;
        for (int order = 1; order <= highest_order; ++order)
            for (const int count : {2, 3})
                made.emplace_back(count, order);
        return made;
    }();
    int order = 1;
    while (order < highest_order && swing > swings[order])
        ++order;
    return rules[2 * (order - 1) + corners - 2];
}

double FilonRule::widest_swing() { return swings[highest_order]; }

// A Bernstein polynomial's integral against exp(Σλᵢzᵢ) is a divided difference of exp, with each
// zᵢ repeated once more than the power of its λᵢ (Hermite and Genocchi).
FilonRule::FilonRule(int corners, int order) : corners_(corners), order_(order)
{
    for (int c = 0; c <= (corners == 3 ? order : 0); ++c)
        for (int b = 0; b + c <= order; ++b) {
            nodes_.push_back({order - b - c, b, c});
            moments_.push_back(plan({order - b - c + 1, b + 1, corners == 3 ? c + 1 : 0}));
        }
    Eigen::MatrixXd bernstein(nodes_.size(), nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i)
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            bernstein(i, node) = factorial(order);
            for (int corner = 0; corner < 3; ++corner)
                bernstein(i, node) *=
                    std::pow(double(nodes_[node][corner]) / order, nodes_[i][corner]) /
                    factorial(nodes_[i][corner]);
        }
    to_weights_ = bernstein.inverse() * factorial(order) * factorial(corners - 1);
}

int FilonRule::plan(const Counts& counts)
{
    for (std::size_t i = 0; i < steps_.size(); ++i)
        if (steps_[i].counts == counts)
            return i;
    Step step{counts, counts[0] ? 0 : counts[1] ? 1 : 2, counts[2] ? 2 : counts[1] ? 1 : 0, 0, 0,
              0};
    const auto without = [&](int corner) {
        Counts fewer = counts;
        --fewer[corner];
        return plan(fewer);
    };
    if (step.low == step.high) {
        step.factor = 1 / factorial(counts[step.low] - 1);
    } else {
        step.without_low = without(step.low);
        step.without_high = without(step.high);
    }
    steps_.push_back(step);
    return steps_.size() - 1;
}

int FilonRule::lay(std::array<Corner, 3> corners, Node* nodes) const
{
    for (const int i : {0, corners_ - 2, 0})
        if (corners[i].phase > corners[i + 1].phase)
            std::swap(corners[i], corners[i + 1]);

    double phases[3] = {}, inverse_gaps[3][3] = {};
    std::complex<double> powers[3][highest_order + 1] = {{1}, {1}, {1}};
    powers[0][order_] = 1;
    for (int i = 1; i < corners_; ++i) {
        phases[i] =
            std::max(corners[i].phase - corners[0].phase, phases[i - 1] + least_gaps[order_]);
        const auto turn = std::polar(1.0, phases[i] / order_);
        for (int power = 1; power <= order_; ++power)
            powers[i][power] = powers[i][power - 1] * turn;
        for (int low = 0; low < i; ++low)
            inverse_gaps[low][i] = 1 / (phases[i] - phases[low]);
    }

    Eigen::Vector2d differences[most_steps], moments[most_nodes];
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const Step& step = steps_[i];
        if (step.low == step.high) {
            const auto end = powers[step.low][order_];
            differences[i] = step.factor * Eigen::Vector2d(end.real(), -end.imag());
        } else {
            const Eigen::Vector2d rise =
                differences[step.without_low] - differences[step.without_high];
            differences[i] =
                inverse_gaps[step.low][step.high] * Eigen::Vector2d(-rise.y(), rise.x());
        }
    }

    const int count = nodes_.size();
    for (int i = 0; i < count; ++i)
        moments[i] = differences[moments_[i]];
    for (int node = 0; node < count; ++node) {
        Eigen::Vector2d sum = Eigen::Vector2d::Zero();
        for (int i = 0; i < count; ++i)
            sum += to_weights_(node, i) * moments[i];
        const auto [a, b, c] = nodes_[node];
        nodes[node] = {
            (a * corners[0].position + b * corners[1].position + c * corners[2].position) *
                (1.0 / order_),
            std::complex(sum.x(), sum.y()) * powers[1][b] * powers[2][c]};
    }
    return count;
}

} // namespace nfisac
