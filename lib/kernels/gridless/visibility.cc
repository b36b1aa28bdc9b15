#include "visibility.h"

#include <numeric>

namespace nfisac::gridless {
namespace {

constexpr int shortest_run = 4;
constexpr float sure_evidence = 40, doubtful_evidence = -2; // logarithms of likelihood ratios

//! Each antenna's weight, and that times its own estimate of the gain over the path's.
std::pair<Eigen::ArrayXf, Eigen::ArrayXf> by_antenna(const Geometry& geometry,
                                                     const PointPath& path, Shape& shape)
{
    const auto row = [&](const float* values) {
        return Eigen::ArrayXf::Map(values, geometry.antennas);
    };
    const Rows amplitude = shape.amplitude.rows(), profile = shape.profile.rows();
    const Eigen::ArrayXf weights = row(amplitude.real()).square() + row(amplitude.imag()).square();
    const Sample turn(1.0 / (path.gain * static_cast<double>(geometry.tone_count)));
    const Eigen::ArrayXf multiples = turn.real() * row(profile.real()) -
                                     turn.imag() * row(profile.imag()) +
                                     weights * row(shape.reach.data());
    return {weights, multiples};
}

//! Kadane's algorithm.
std::pair<int, int> heaviest_run(const Eigen::ArrayXf& values)
{
    float sum = 0, lowest = 0, best = 0;
    int lowest_at = 0, begin = 0, end = 0;
    for (int i = 0; i < values.size(); ++i) {
        sum += values[i];
        const bool is_best = sum - lowest > best, is_lowest = sum < lowest;
        begin = is_best ? lowest_at : begin;
        end = is_best ? i + 1 : end;
        best = std::max(best, sum - lowest);
        lowest_at = is_lowest ? i + 1 : lowest_at;
        lowest = std::min(lowest, sum);
    }
    return {begin, end};
}

//! Walks in from each end until the evidence for the path is sure, or has turned against it.
bool plainly_reaches_both_ends(const Geometry& geometry, const PointPath& path, Shape& shape,
                               double noise)
{
    const Rows profile = shape.profile.rows();
    const Sample gain(2.0 * path.gain / noise);
    const float own = std::norm(path.gain) * geometry.tone_count / noise;
    for (const bool from_first : {true, false}) {
        float evidence = 0;
        for (int n = 0; evidence < sure_evidence && n < geometry.antennas / 2; ++n) {
            const int i = from_first ? n : geometry.antennas - 1 - n;
            evidence += own + gain.real() * profile.real()[i] + gain.imag() * profile.imag()[i];
            if (evidence < doubtful_evidence)
                return false;
        }
    }
    return true;
}

//! From the evidence at each antenna, going in from one end, to the chance that the edge is passed.
Eigen::ArrayXf chances_inwards(const Eigen::ArrayXf& evidence, float log_edge_odds)
{
    // An edge further in leaves out more of the evidence.
    Eigen::ArrayXf logs(evidence.size());
    std::exclusive_scan(evidence.begin(), evidence.end(), logs.begin(), -log_edge_odds);
    logs = -logs;
    logs[0] = 0;
    Eigen::ArrayXf chances = (logs - logs.maxCoeff()).max(-50).exp();
    std::partial_sum(chances.begin(), chances.end(), chances.begin());
    return chances / chances[chances.size() - 1];
}

} // namespace

Run best_run(const Geometry& geometry, const PointPath& path, Shape& shape, double noise)
{
    const Run unchanged{path.begin, path.end, path.gain, 0};
    if (!geometry.edges(path.begin, path.end) &&
        plainly_reaches_both_ends(geometry, path, shape, noise))
        return unchanged;

    Eigen::ArrayXf weights, multiples;
    std::tie(weights, multiples) = by_antenna(geometry, path, shape);
    const auto fit = [&](int begin, int end) -> Run {
        const double sum = multiples.segment(begin, end - begin).sum(),
                     weight = weights.segment(begin, end - begin).sum();
        return {begin, end, path.gain * (sum / weight),
                sum * sum / weight * std::norm(path.gain) * geometry.tone_count};
    };
    const Run present = fit(path.begin, path.end);
    Run best = present;
    // An antenna belongs where it is nearer to the gain than to nothing, and that gain then
    // changes.
    for (int round = 0; round < 3; ++round) {
        const float half = std::abs(best.gain / path.gain) / 2;
        const auto [begin, end] = heaviest_run(multiples - half * weights);
        if (end - begin < shortest_run || (begin == best.begin && end == best.end))
            break;
        best = fit(begin, end);
    }
    if (path.end - path.begin < geometry.antennas)
        if (const Run whole = fit(0, geometry.antennas); whole.improvement > best.improvement)
            best = whole;
    best.improvement -= present.improvement;
    return best;
}

Eigen::ArrayXf reach_chances(const Geometry& geometry, const PointPath& path, Shape& shape,
                             double noise, double edge_chance)
{
    const auto [weights, multiples] = by_antenna(geometry, path, shape);
    const Eigen::ArrayXf evidence =
        (2 * multiples - weights) *
        static_cast<float>(std::norm(path.gain) * geometry.tone_count / noise);
    const float log_edge_odds =
        std::log(edge_chance / (1 - 0.99 * edge_chance) / (geometry.antennas / 2.0));
    const int middle = (path.begin + path.end) / 2;
    Eigen::ArrayXf chances(geometry.antennas);
    chances << chances_inwards(evidence.head(middle), log_edge_odds),
        chances_inwards(evidence.tail(geometry.antennas - middle).reverse(), log_edge_odds)
            .reverse();
    return chances;
}

} // namespace nfisac::gridless
