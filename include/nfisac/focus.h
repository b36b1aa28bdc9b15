#pragma once

#include <nfisac/types.h>

namespace nfisac {

/*!
 * Near-field beamforming: the power |aᴴy|² of a snapshot y at each of `count` points, where a is
 * the array's unit-modulus response to the point. `points` is [count, 3].
 */
void focus(const Points& antennas, double frequency, const Sample* snapshot, const double* points,
           std::size_t count, float* powers);

} // namespace nfisac
