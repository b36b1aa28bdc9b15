#pragma once

#include "path_fit.h"
#include "place_prior.h"

namespace nfisac::gridless {

//! How often a target is the source of a path, and by what factor its sensor errs beyond its claim.
class SensingPrior
{
public:
    using Factors = Eigen::Array<double, 5, 1>;

    //! The path that is likeliest to come from a target.
    struct Match {
        int path = -1;
        //! That it does, with each factor of error.
        Factors chances = Factors::Zero();
    };

    //! `other_paths` is how many in a channel come from no target.
    Match match(const Geometry& geometry, const Target& target, const PathFit& fit,
                const PlacePrior& places, double other_paths) const;

    //! Gives a matched path the target's place as its prior.
    static void pin(const Geometry& geometry, const Target& target, const Factors& chances,
                    Candidate& path);

    //! That a path comes from the target and lies well within its beam, with each factor.
    Factors odds_in_beam(const Geometry& geometry, const Target& target) const;

    double chance() const { return chances_.sum(); }

    //! From one target's posterior chances.
    void learn(const Factors& chances);

private:
    Factors odds() const;

    Factors chances_{0.3, 0.05, 0.05, 0.03, 0.02};
    int targets_ = 0;
};

} // namespace nfisac::gridless
