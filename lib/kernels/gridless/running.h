#pragma once

#include <algorithm>

namespace nfisac::gridless {

//! The mean of a stream, which forgets slowly so that it can follow a change.
struct Running {
    static constexpr double memory = 500;

    void add(double sample, double weight = 1)
    {
        count = std::min(count + weight, memory);
        value += (sample - value) * weight / count;
    }

    double value;
    //! At first, how many samples the first value is worth.
    double count;
};

} // namespace nfisac::gridless
