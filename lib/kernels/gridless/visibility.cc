#include "visibility.h"

namespace nfisac::gridless {
namespace {

constexpr int shortest_run = 4;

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

} // namespace

Run best_run(const Geometry& geometry, const PointPath& path, Shape& shape)
{
    // Each antenna's own estimate of the gain, as a multiple of the path's, times its weight.
    const auto row = [&](const float* values) {
        return Eigen::ArrayXf::Map(values, geometry.antennas);
    };
    const Rows amplitude = shape.amplitude.rows(), profile = shape.profile.rows();
    const Eigen::ArrayXf weights = row(amplitude.real()).square() + row(amplitude.imag()).square();
    const Sample turn(1.0 / (path.gain * static_cast<double>(geometry.tone_count)));
    const Eigen::ArrayXf multiples = turn.real() * row(profile.real()) -
                                     turn.imag() * row(profile.imag()) +
                                     weights * row(shape.reach.data());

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

} // namespace nfisac::gridless
