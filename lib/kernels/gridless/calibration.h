#pragma once

#include "path_fit.h"

namespace nfisac::gridless {

//! Learns each antenna's error of gain and phase, and whether amplitude tapers across the array.
class Calibration
{
public:
    explicit Calibration(const Geometry& geometry);

    Elements elements() const { return {planar_.rows(), taper_}; }
    const Eigen::ArrayXcf& gains() const { return gains_; }

    //! From the paths of a refined fit, and the residual that they leave.
    void learn(PathFit& fit, double noise);
    //! Applies what was learned, if it is significant.
    void refresh();

private:
    const Geometry& geometry_;
    Eigen::ArrayXcf gains_;
    mutable Signals planar_;
    float taper_ = 1;
    //! Since the last refresh, for each antenna: Σ conj(model)·residual and Σ |model|², over the
    //! noise.
    Eigen::ArrayXf overlap_real_, overlap_imag_, energy_;
    //! In all: the least-squares gains are `weighted_gains_` over `weights_`.
    Eigen::ArrayXcd weighted_gains_;
    Eigen::ArrayXd weights_;
    double weighted_taper_, taper_weight_;
    int channels_ = 0;
};

} // namespace nfisac::gridless
