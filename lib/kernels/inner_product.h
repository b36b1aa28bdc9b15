#pragma once

#include "wavefront.h"

namespace nfisac {

//! Σ conj(a)·b
Sample inner_product(const Sample* a, const Sample* b, std::size_t count);
Sample inner_product(const Wavefront& a, const Sample* b, std::size_t count);

} // namespace nfisac
