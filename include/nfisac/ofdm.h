#pragma once

#include <nfisac/array_fft.h>

namespace nfisac {

/*!
 * OFDM on every antenna of an array. Subcarrier k lies k − K/2 spacings from the carrier, and the
 * transform is unitary, so signal and noise keep their power.
 */
class ArrayOfdm
{
public:
    ArrayOfdm(int antennas, int subcarriers, int cyclic_prefix);

    //! One symbol, from [subcarriers, antennas] to [cyclic_prefix + subcarriers, antennas].
    void modulate(const Sample* tones, Sample* samples);
    //! The inverse.
    void demodulate(const Sample* samples, Sample* tones);

    const int antennas;
    const int subcarriers;
    const int cyclic_prefix;

private:
    ArrayFft to_time_;
    ArrayFft to_frequency_;
};

} // namespace nfisac
