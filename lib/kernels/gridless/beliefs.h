#pragma once

#include "calibration.h"
#include "noise_floor.h"
#include "sensing_prior.h"
#include "strength_prior.h"

namespace nfisac::gridless {

//! Everything that is learned from one observation for the next.
struct Beliefs {
    explicit Beliefs(const SearchGrid& grid) : places(grid), calibration(grid.geometry) {}

    //! Gives a path the prior of one that comes from no target.
    void loosen(Candidate& path) const
    {
        const int last = path.place.size() - 1;
        path.mean = path.place;
        path.precision.setOnes(last + 1); // direction cosines are about that large
        path.mean[last] = places.mean_inverse_distance();
        path.precision[last] = 1 / places.variance_near(path.place);
    }

    PlacePrior places;
    StrengthPrior strengths;
    SensingPrior sensing;
    NoiseFloor floors;
    Calibration calibration;
    //! That a path stops short of one end of the array.
    Running edge_chance{0.1, 4};
    //! That an observation shows any path.
    Running structure{0, 4};
    //! See PathEstimate.
    Running roughness{2, 8};
};

} // namespace nfisac::gridless
