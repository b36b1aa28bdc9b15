#pragma once

#include "running.h"
#include "search_grid.h"

namespace nfisac::gridless {

//! Where paths come from. It starts from what the array can resolve, and follows those found.
class PlacePrior
{
public:
    explicit PlacePrior(const SearchGrid& grid);

    //! `variance` is that of the place's inverse distance.
    void learn(const Place& place, double variance);
    //! Brings the shares up to date with what was learned.
    void refresh();

    //! For each bin of a ring, the logarithm of its share of all paths. The row is padded.
    const float* log_shares(int ring) const { return &log_shares_[ring * padded(grid_.bins)]; }
    //! The rings that hold nearly all paths, from the first.
    int busy_rings() const { return busy_rings_; }

    //! Of a path's place.
    double density(const Place& place) const;

    //! The likeliest inverse distance for a path that was found on a ring.
    double inverse_distance(const Place& direction, double ring) const;
    double mean_inverse_distance() const { return first_.value; }
    //! Its variance, widened to reach a path that lies far out.
    double variance_near(const Place& place) const;

private:
    const SearchGrid& grid_;
    //! [region, ring]
    Eigen::ArrayXXd counts_;
    Eigen::ArrayXd direction_densities_;
    Buffer<float> log_shares_;
    int busy_rings_ = 0;
    //! The moments of the inverse distance.
    Running first_, second_;
};

} // namespace nfisac::gridless
