#pragma once

#include "waves.h"

#include <Eigen/Cholesky>

#include <deque>

namespace nfisac::gridless {

//! A path with a Gaussian prior on its place. A precision of zero says nothing.
struct Candidate : PointPath {
    Place mean, precision;
};

//! One observation, the paths that explain it, and the residual that they leave.
class PathFit
{
public:
    explicit PathFit(const Geometry& geometry);

    //! Starts afresh from [tones, antennas], times `scale`. Returns false if that is not finite.
    bool load(const Sample* observed, float scale, const Elements& elements);

    //! Brings the residual, the shapes and the derivatives up to date with `paths`.
    void evaluate(bool keeps_curvature = false);

    /*!
     * Moves all paths to the nearest peak of their posterior, by damped Gauss-Newton steps.
     * It stops when a step would add less than `tolerance` to its logarithm, and returns the
     * negative of that logarithm.
     */
    double refine(double noise, double tolerance);

    //! As `refine`, when only the priors have changed since the last.
    void descend(double noise, double tolerance);

    //! Keeps a further path if, after refining, it has raised that logarithm by `least_gain`.
    bool try_adding(const Candidate& path, double least_gain, double noise, double tolerance);

    //! Of a path's place, after `refine`.
    Eigen::MatrixXd covariance(int path) const;

    //! The energy of a path's own wave.
    double energy(const PointPath& path) const
    {
        return std::norm(path.gain) * (path.end - path.begin) * geometry_.tone_count;
    }

    //! The gain with which this path would best explain the residual.
    std::complex<double> best_gain(const PointPath& path);

    //! Takes a path out of the residual, without adding it to `paths`.
    void subtract(const PointPath& path);

    //! On a single tone, weighs a fitted path by the chance that it reaches each antenna.
    void soften(int path, const Eigen::ArrayXf& chances);

    //! At unit gain, on the first tone.
    Rows response(const PointPath& path);

    double residual_energy() const { return residual_energy_; }
    Rows residual() { return residual_.rows(); }
    Rows observed() { return observed_.rows(); }
    Shape& shape(int path) { return shapes_[path]; }

    std::vector<Candidate> paths;

private:
    void propagate_to(int tone, const PointPath& path, Shape& shape) const;
    float ratio(int tone) const { return 1 + geometry_.tones[tone] * geometry_.tone_step; }
    void find_gradient();
    double misfit(double noise) const;
    bool is_small(const Eigen::VectorXd& step) const;
    void take(const Eigen::VectorXd& step, bool is_small);

    const Geometry& geometry_;
    const std::size_t length_;
    Elements elements_{};
    Signals observed_, residual_, derivatives_;
    double residual_energy_ = 0;
    std::deque<Shape> shapes_;
    Shape spare_;
    //! The curvature needs no precision, so of many tones only these give it.
    std::vector<bool> gives_curvature_;
    Eigen::MatrixXd gram_;
    Eigen::VectorXd gradient_;
    Eigen::LLT<Eigen::MatrixXd> curvature_;
};

} // namespace nfisac::gridless
