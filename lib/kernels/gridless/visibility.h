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
Run best_run(const Geometry& geometry, const PointPath& path, Shape& shape, double noise);

/*!
 * For each antenna, the chance that a fitted path reaches it. `edge_chance` is the prior that the
 * path stops short of either end.
 */
Eigen::ArrayXf reach_chances(const Geometry& geometry, const PointPath& path, Shape& shape,
                             double noise, double edge_chance);

} // namespace nfisac::gridless
