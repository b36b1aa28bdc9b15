#pragma once

#include <array>

namespace nfisac {

//! A Kaiser-windowed sinc that delays by any fraction of a sample.
struct FractionalDelay {
    //! Within this share of the sample rate on either side of the carrier, it errs by 1e-3.
    static constexpr double passband = 0.4;
    static constexpr int length = 20;

    //! Delays by length/2 − 1 + fraction. The first tap meets the oldest sample.
    explicit FractionalDelay(double fraction);

    std::array<float, length> taps;
};

} // namespace nfisac
