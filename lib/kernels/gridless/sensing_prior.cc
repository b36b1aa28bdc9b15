#include "sensing_prior.h"

namespace nfisac::gridless {
namespace {

const SensingPrior::Factors factors{1, 3, 10, 30, 100};
constexpr double least_chance = 0.002, least_doubt = 0.02;
constexpr double farthest_beams = 3, well_within_beams = 0.15;

using Square = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor, 4, 4>;

double gaussian(const Place& apart, const Square& covariance)
{
    const Eigen::LLT<Square> root(covariance);
    const double distance = root.matrixL().solve(apart).squaredNorm();
    return std::exp(-distance / 2) / ((std::sqrt(2 * pi) * root.matrixLLT().diagonal()).prod());
}

} // namespace

SensingPrior::Factors SensingPrior::odds() const
{
    return chances_ / std::max(1 - chance(), least_doubt);
}

SensingPrior::Match SensingPrior::match(const Geometry& geometry, const Target& target,
                                        const PathFit& fit, const PlacePrior& places,
                                        double other_paths) const
{
    Match best;
    double all_odds = 1;
    for (std::size_t i = 0; i < fit.paths.size(); ++i) {
        const Candidate& path = fit.paths[i];
        if (path.target >= 0 || geometry.beams(path.place, target.place) > farthest_beams)
            continue;
        // The fit's covariance is Laplace's approximation to the evidence.
        const Square covariance = fit.covariance(i);
        const Place apart = geometry.difference(path.place, target.place);
        Factors own = odds() / (other_paths * places.density(target.place));
        for (int level = 0; level < own.size(); ++level)
            own[level] *= gaussian(
                apart,
                covariance + Square((factors[level] * target.deviation).cwiseAbs2().asDiagonal()));
        if (!own.allFinite())
            continue;
        all_odds += own.sum();
        if (own.sum() > best.chances.sum())
            best = {static_cast<int>(i), own};
    }
    best.chances /= all_odds;
    return best;
}

void SensingPrior::pin(const Geometry& geometry, const Target& target, const Factors& chances,
                       Candidate& path)
{
    int level;
    chances.maxCoeff(&level);
    // A sensor's error that dwarfs the prior adds nothing to it.
    const Place precision = (factors[level] * target.deviation).cwiseAbs2().cwiseInverse();
    const Place sensed = path.place - geometry.difference(path.place, target.place);
    path.mean = (precision.array() > path.precision.array()).select(sensed, path.mean);
    path.precision = precision.cwiseMax(path.precision);
}

SensingPrior::Factors SensingPrior::odds_in_beam(const Geometry& geometry,
                                                 const Target& target) const
{
    const double beams = target.deviation.head(geometry.axes).cwiseProduct(geometry.extents).norm();
    return (factors * beams < well_within_beams).select(odds(), 0);
}

void SensingPrior::learn(const Factors& chances)
{
    targets_ = std::min(targets_ + 1, 5000);
    chances_ = (chances_ + std::pow(targets_ + 16, -0.7) * (chances - chances_)).max(least_chance);
}

} // namespace nfisac::gridless
