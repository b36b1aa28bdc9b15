#include <nfisac/ofdm.h>

#include <stdexcept>

namespace nfisac {
namespace {

int checked_subcarriers(int antennas, int subcarriers, int cyclic_prefix)
{
    if (antennas < 1 || subcarriers < 1 || cyclic_prefix < 0 || cyclic_prefix > subcarriers)
        throw std::invalid_argument(
            "OFDM needs an antenna, a subcarrier, and a cyclic prefix no longer than the symbol");
    return subcarriers;
}

std::vector<Sample> tone_gains(int subcarriers)
{
    return std::vector<Sample>(subcarriers, 1 / std::sqrt(static_cast<float>(subcarriers)));
}

//! Centring the band shifts it by K/2 subcarriers, which turns each sample half a turn on.
std::vector<Sample> sample_gains(int subcarriers)
{
    std::vector<Sample> gains;
    for (int n = 0; n < subcarriers; ++n)
        gains.emplace_back(n % 2 ? -1 : 1);
    return gains;
}

} // namespace

ArrayOfdm::ArrayOfdm(int antennas, int subcarriers, int cyclic_prefix)
    : antennas(antennas), subcarriers(checked_subcarriers(antennas, subcarriers, cyclic_prefix)),
      cyclic_prefix(cyclic_prefix),
      to_time_(antennas, +1, tone_gains(subcarriers), sample_gains(subcarriers)),
      to_frequency_(antennas, -1, sample_gains(subcarriers), tone_gains(subcarriers))
{
}

void ArrayOfdm::modulate(const Sample* tones, Sample* samples)
{
    const std::size_t prefix = static_cast<std::size_t>(cyclic_prefix) * antennas;
    to_time_.run(tones, samples + prefix, antennas);
    // With an odd count every subcarrier lies half a spacing off the grid, so a period flips it.
    const float sign = subcarriers % 2 ? -1 : 1;
    const Sample* tail = samples + static_cast<std::size_t>(subcarriers) * antennas;
    std::transform(tail, tail + prefix, samples, [sign](Sample sample) { return sign * sample; });
}

void ArrayOfdm::demodulate(const Sample* samples, Sample* tones)
{
    to_frequency_.run(samples + static_cast<std::size_t>(cyclic_prefix) * antennas, tones,
                      antennas);
}

} // namespace nfisac
