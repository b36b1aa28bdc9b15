#pragma once

#include <nfisac/types.h>

namespace nfisac {

/*!
 * The power of each filter's output, as a mean over the antennas.
 *
 * `filters` is [count, taps], `snapshots` is [taps, antennas], and `powers` is [count].
 */
void filter_powers(const Sample* filters, std::size_t count, std::size_t taps,
                   const Sample* snapshots, std::size_t antennas, float* powers);

} // namespace nfisac
