#pragma once

#include <string>
#include <vector>

namespace nfisac {

//! The instruction sets that this build and this CPU share. The kernels use the first.
std::vector<std::string> simd_targets();

//! Holds the kernels to one of them, for tests and benchmarks. An empty name frees them.
void hold_simd_target(const std::string& name);

} // namespace nfisac
