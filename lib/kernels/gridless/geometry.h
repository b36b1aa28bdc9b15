#pragma once

#include "../buffer.h"
#include <nfisac/gridless.h>

namespace nfisac::gridless {

//! A Sampling, with what every stage derives from it.
struct Geometry : Sampling {
    explicit Geometry(const Sampling& sampling)
        : Sampling(sampling), antennas(coordinates.rows()), axes(coordinates.cols()),
          tone_count(tones.size()), values(static_cast<double>(antennas) * tone_count),
          extents(
              (coordinates.colwise().maxCoeff() - coordinates.colwise().minCoeff()).transpose() +
              steps),
          parameters(2 + axes + 1 + is_wideband())
    {
        Eigen::MatrixXf padded_rows = Eigen::MatrixXf::Zero(padded(antennas), axes);
        padded_rows.topRows(antennas) = coordinates.cast<float>();
        rows.assign(padded_rows.data(), padded_rows.data() + padded_rows.size());
    }

    bool is_wideband() const { return tone_count > 1; }

    //! a − b. Directions that the lattice cannot tell apart count as one.
    Place difference(const Place& a, const Place& b) const
    {
        Place apart = a - b;
        for (int axis = 0; axis < axes; ++axis)
            apart[axis] = wrapped(apart[axis], axis);
        return apart;
    }

    //! The angle between two places, in beam widths.
    double beams(const Place& a, const Place& b) const
    {
        double square = 0;
        for (int axis = 0; axis < axes; ++axis)
            square += std::pow(wrapped(a[axis] - b[axis], axis) * extents[axis], 2);
        return std::sqrt(square);
    }

    double wrapped(double cosine, int axis) const
    {
        const double turns = cosine * steps[axis];
        return std::abs(turns) <= 0.5 ? cosine : (turns - std::rint(turns)) / steps[axis];
    }

    //! At how many of the array's two ends a run of antennas stops short.
    int edges(int begin, int end) const { return (begin > 0) + (end < antennas); }

    //! The curvature of a wave along the array is this share of its inverse distance.
    double obliquity(const Place& place) const
    {
        return std::max(0.0, 1 - place.head(axes).squaredNorm() / axes);
    }

    //! The complex degrees of freedom that so many paths leave.
    double freedom(std::size_t paths) const
    {
        return std::max(1.0, values - paths * parameters / 2.0);
    }

    const int antennas, axes, tone_count;
    const double values;
    const Place extents;
    //! Real ones, for each path: its gain's two parts, its place and, if wideband, its delay.
    const int parameters;
    //! The coordinates, a padded row for each axis.
    Buffer<float> rows;
};

} // namespace nfisac::gridless
