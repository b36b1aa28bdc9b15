#pragma once

#include "buffer.h"
#include <nfisac/types.h>

#include <array>

namespace nfisac {

//! A sphere that holds some antennas.
struct Extent {
    Extent(const Vector3* antennas, std::size_t count);

    Vector3 centre = Vector3::Zero();
    double radius = 0;
};

//! Consecutive antennas of an array, laid out for SIMD.
struct Panel {
    //! Keeps a batch of wavefronts in the second-level cache.
    static constexpr std::size_t most_antennas = 256;

    Panel(const Points& antennas, std::size_t first, std::size_t count);

    std::size_t first;
    std::size_t count;
    std::array<Buffer<double>, 3> coordinates;
};

//! Halves an array until no part is larger than `radius`, or has too many antennas.
std::vector<Panel> split_into_panels(const Points& antennas, double radius);

} // namespace nfisac
