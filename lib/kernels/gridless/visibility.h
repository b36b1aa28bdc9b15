#pragma once

#include "path_fit.h"

namespace nfisac::gridless {

//! A run of antennas for a path, with its gain there, and how much more energy that explains.
struct Run {
    int begin, end;
    std::complex<double> gain;
    double improvement;
};

//! The run of consecutive antennas that best explains a fitted path and the residual in its beam.
Run best_run(const Geometry& geometry, const PointPath& path, Shape& shape);

} // namespace nfisac::gridless
