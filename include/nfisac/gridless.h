#pragma once

#include <nfisac/types.h>

#include <memory>

namespace nfisac {

/*!
 * Where a source lies, as an array sees it: its direction cosine along each of the array's axes,
 * and then the inverse of its distance in wavelengths.
 */
using Place = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::ColMajor, 4, 1>;

//! The antennas and tones on which channels are observed.
struct Sampling {
    //! [antennas, axes]: in wavelengths from the centre, along the 1 to 3 axes that they span.
    Eigen::MatrixXd coordinates;
    //! On each axis, the step of a lattice on or near which the antennas lie. At most ½.
    Eigen::VectorXd steps;
    //! Each tone's distance from the carrier, in steps of a lattice on or near which they lie.
    Eigen::VectorXd tones;
    //! That step, over the carrier.
    double tone_step;
};

//! A sensed point that may be the source of a path, with the deviations that its sensor claims.
struct Target {
    Place place;
    Place deviation;
};

//! One spherical wave in a channel.
struct PointPath {
    //! At the array's centre and the carrier.
    std::complex<double> gain;
    Place place;
    //! The turns by which its phase falls over one step between tones.
    double delay;
    //! The run of antennas that it reaches.
    int begin, end;
    //! The target that it comes from, or −1.
    int target = -1;
};

struct PathEstimate {
    std::vector<PointPath> paths;
    //! The variance of what is white in the observation, be it noise or diffuse scattering.
    double floor;
    //! Unit-gain responses, [clusters, antennas], around which there may be more than points.
    std::vector<Sample> clusters;
    //! How much more that has been, in the pilots so far: energy for each cluster, over the floor.
    double roughness;
};

/*!
 * Estimates a channel as a sum of spherical waves from any places, helped by sensed targets.
 *
 * It learns from each observation, for the next: where paths lie and how strong they are, how
 * far the targets can be trusted, and the antennas' errors of gain and phase.
 */
class GridlessEstimator
{
public:
    explicit GridlessEstimator(const Sampling& sampling);
    ~GridlessEstimator();

    /*!
     * `observed` and `estimate` are [tones, antennas]. `noise_variance` is NaN if it is unknown,
     * and then the estimate is the observation until there is a sign of paths.
     */
    PathEstimate estimate(const Sample* observed, double noise_variance,
                          const std::vector<Target>& targets, Sample* estimate);

    //! Holds its calibration and its map of places, so that it may see an observation again.
    void settle();

    //! Each antenna's complex gain, as learned so far.
    Eigen::VectorXcf antenna_gains() const;

    const int tones, antennas, axes;

private:
    class Stages;
    const std::unique_ptr<Stages> stages_;
};

} // namespace nfisac
