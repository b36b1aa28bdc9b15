#pragma once

#include "buffer.h"

#include <array>
#include <cstdint>

namespace nfisac {

/*!
 * White Gaussian noise for a panel of antennas.
 *
 * Each antenna has its own xoshiro128+ generator, advanced once per item. So the noise depends on
 * neither the chunk size nor the width of the SIMD vectors.
 */
struct Noise {
    Noise(double variance, std::uint64_t seed, std::size_t first_antenna, std::size_t antennas);

    float deviation;
    std::array<Buffer<std::uint32_t>, 4> state;
};

} // namespace nfisac
