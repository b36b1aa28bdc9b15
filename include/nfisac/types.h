#pragma once

#include <Eigen/Core>
#include <complex>
#include <vector>

namespace nfisac {

using Sample = std::complex<float>;
using Vector3 = Eigen::Vector3d;
using Points = std::vector<Vector3>;

inline constexpr double speed_of_light = 299'792'458.0;
inline constexpr double pi = 3.14159265358979323846;

} // namespace nfisac
