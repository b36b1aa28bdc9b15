#include "place_prior.h"

namespace nfisac::gridless {
namespace {

// How many paths the first beliefs are worth: over the rings, over the regions, and over the rings
// of each region.
constexpr double ring_belief = 1, region_belief = 32, cell_belief = 8;
constexpr double remembered_paths = 4000;
constexpr double busy_share = 0.99;
constexpr float impossible = -1e30f;

} // namespace

PlacePrior::PlacePrior(const SearchGrid& grid)
    : grid_(grid), counts_(Eigen::ArrayXXd::Zero(grid.region_sizes.size(), grid.rings)),
      log_shares_(grid.rings * padded(grid.bins), impossible)
{
    // Anywhere from a few apertures out.
    const double typical = 0.1 / grid.geometry.extents.norm();
    first_ = {typical, 0.5};
    second_ = {3 * typical * typical, 0.5};
    refresh();
}

void PlacePrior::learn(const Place& place, double variance)
{
    const double inverse = place[grid_.geometry.axes];
    first_.add(inverse);
    second_.add(inverse * inverse + variance);
    if (grid_.rings == 0)
        return;
    if (const int region = grid_.regions[grid_.nearest_bin(place)]; region >= 0)
        counts_(region, grid_.nearest_ring(place)) += 1;
}

void PlacePrior::refresh()
{
    if (grid_.rings == 0)
        return;
    counts_ *= std::min(1.0, remembered_paths / (counts_.sum() + 1));
    const Eigen::ArrayXd sizes =
        Eigen::ArrayXi::Map(grid_.region_sizes.data(), counts_.rows()).cast<double>();
    const Eigen::ArrayXd falling = Eigen::ArrayXd::LinSpaced(grid_.rings, 1, grid_.rings).inverse();
    Eigen::ArrayXd rings =
        counts_.colwise().sum().transpose() + ring_belief * falling / falling.sum();
    Eigen::ArrayXd regions = counts_.rowwise().sum() + region_belief * sizes / sizes.sum();
    rings /= rings.sum();
    regions /= regions.sum() * sizes.max(1);
    direction_densities_ = regions / grid_.bin_volume;

    for (busy_rings_ = 1; busy_rings_ < grid_.rings && rings.head(busy_rings_).sum() < busy_share;)
        ++busy_rings_;
    const Eigen::ArrayXd per_count = regions / (counts_.rowwise().sum() + cell_belief);
    for (int ring = 0; ring < grid_.rings; ++ring) {
        const Eigen::ArrayXf logs =
            ((counts_.col(ring) + cell_belief * rings[ring]) * per_count).cast<float>().log();
        float* const row = &log_shares_[ring * padded(grid_.bins)];
        for (int bin = 0; bin < grid_.bins; ++bin)
            if (const int region = grid_.regions[bin]; region >= 0)
                row[bin] = logs[region];
    }
}

double PlacePrior::density(const Place& place) const
{
    const int axes = grid_.geometry.axes;
    const int region = grid_.rings ? grid_.regions[grid_.nearest_bin(place)] : -1;
    const double variance = variance_near(place), apart = place[axes] - first_.value;
    return (region < 0 ? std::pow(0.5, axes) : direction_densities_[region]) *
           std::exp(-apart * apart / (2 * variance)) / std::sqrt(2 * pi * variance);
}

double PlacePrior::inverse_distance(const Place& direction, double ring) const
{
    const double obliquity = grid_.geometry.obliquity(direction);
    const double surprise = ring * grid_.ring_step - obliquity * first_.value;
    const double rounding = grid_.ring_step * grid_.ring_step / 12;
    Place as_seen = direction;
    as_seen[grid_.geometry.axes] =
        ring > 0 ? ring * grid_.ring_step / std::max(obliquity, 0.1) : first_.value;
    const double variance = variance_near(as_seen);
    return first_.value +
           variance * obliquity * surprise / (variance * obliquity * obliquity + rounding);
}

double PlacePrior::variance_near(const Place& place) const
{
    // Towards endfire the curvature says too little to be followed.
    const double trust = std::min(1.0, 5 * grid_.geometry.obliquity(place));
    const double mean = first_.value, apart = trust * (place[grid_.geometry.axes] - mean);
    const double least = std::min(grid_.ring_step, 0.1 / grid_.geometry.extents.norm()) / 4;
    return std::max({second_.value - mean * mean, apart * apart / 4, least * least});
}

} // namespace nfisac::gridless
