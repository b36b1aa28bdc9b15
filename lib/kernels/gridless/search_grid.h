#pragma once

#include "geometry.h"

namespace nfisac::gridless {

/*!
 * The places that the search visits: directions half a beam apart, which are the bins of an FFT
 * over the antennas' lattice, on rings of equal curvature.
 *
 * An array too sparse for its size has no rings, and is not searched.
 */
struct SearchGrid {
    explicit SearchGrid(const Geometry& geometry);

    //! With an inverse distance of zero.
    Place direction(int bin) const;
    int nearest_bin(const Place& place) const;
    int nearest_ring(const Place& place) const;

    const Geometry& geometry;
    std::vector<int> shape;
    int bins = 1;
    //! Each antenna's bin in the FFT's input.
    std::vector<int> slots;
    //! Whether the antennas are a line that fills its lattice in order, and so has low sidelobes.
    bool is_filled_line = false;

    int rings = 0;
    //! Of curvature, from one ring to the next. The first is at zero.
    double ring_step;
    //! How many beams a wave spreads to either side, for each ring by which it is out of focus.
    static constexpr double blur = 1.4;

    //! Neighbouring bins form regions, for the prior. A bin that no real wave reaches is in −1.
    std::vector<int> regions;
    std::vector<int> region_sizes;
    //! Of one bin, in direction cosines.
    double bin_volume = 1;
};

} // namespace nfisac::gridless
