#pragma once

#include "geometry.h"
#include <nfisac/array_fft.h>

#include <optional>

namespace nfisac::gridless {

//! Finds the delays that hold the most energy, and the array's snapshot at each.
class DelaySearch
{
public:
    explicit DelaySearch(const Geometry& geometry);

    //! From [tones, antennas]. Returns the bins where energy peaks, highest first. One tone has
    //! one.
    std::vector<int> scan(Rows signal, std::size_t most);

    //! The snapshot at a bin of the latest scan. Noise keeps its variance in it.
    Rows snapshot(int bin);
    double delay(int bin) const { return static_cast<double>(bin) / bins; }
    //! Between two delays, in units of the resolution.
    double cells(double delay, double other) const;

    const int bins;

private:
    const Geometry& geometry_;
    std::vector<int> slots_;
    std::optional<ArrayFft> fft_;
    Eigen::MatrixXcf tones_, delays_;
    Signals snapshot_;
    Rows signal_{};
};

} // namespace nfisac::gridless
