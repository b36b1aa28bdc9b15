#include "noise.h"

#include <cmath>

namespace nfisac {
namespace {

//! The SplitMix64 sequence, which xoshiro's authors advise for seeding it.
std::uint64_t split_mix(std::uint64_t seed, std::uint64_t index)
{
    std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

} // namespace

Noise::Noise(double variance, std::uint64_t seed, std::size_t first_antenna, std::size_t antennas)
    : deviation(static_cast<float>(std::sqrt(variance)))
{
    const std::uint64_t key = split_mix(seed, 0);
    for (std::size_t antenna = 0; antenna < padded(antennas); ++antenna)
        for (std::size_t word = 0; word < state.size(); ++word)
            state[word].push_back(static_cast<std::uint32_t>(
                split_mix(key, (first_antenna + antenna) * state.size() + word)));
}

} // namespace nfisac
