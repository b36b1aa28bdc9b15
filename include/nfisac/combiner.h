#pragma once

#include <nfisac/types.h>

namespace nfisac {

//! Separates users with the unbiased MMSE combiner, (HᴴH + σ²I)⁻¹Hᴴ scaled to unit gain.
class MmseCombiner
{
public:
    MmseCombiner(int antennas, int users, int subcarriers);

    //! `channels` is [users, antennas]. Users are taken to send at unit power.
    void set_channels(int subcarrier, const Sample* channels, double noise_variance);

    //! From one snapshot [antennas], to each user's symbol and the variance of its error [users].
    void combine(int subcarrier, const Sample* snapshot, Sample* symbols, float* variances) const;

    const int antennas;
    const int users;
    const int subcarriers;

private:
    Eigen::MatrixXcf weights_;
    Eigen::MatrixXf variances_;
};

} // namespace nfisac
