#pragma once

#include "shadows.h"

namespace nfisac {

/*!
 * A node of the integral over faces or along creases.
 *
 * Two dipoles' waves reach it with the transverse fields e and h. It couples them by
 *
 *     mirror·normal·(h₁ × e₂ + h₂ × e₁) + wire·(axis·e₁)(axis·e₂),
 *
 * times both scalar Green's functions, and on a face times −jk.
 */
struct Source {
    Vector3 position;
    Eigen::Vector3f normal, axis;
    Sample mirror, wire;
    bool is_on_crease;
};

//! The antennas and tones for which sources have to hold.
struct Illumination {
    //! The two arrays' centres and radii, and the least distance from either to a face.
    std::array<Vector3, 2> centres;
    std::array<double, 2> radii;
    double clearance;
    double wavenumber, wavenumber_spread;
};

//! `sight` is from (−distance, 0, 0). Sources that would not fit in `memory` bytes are refused.
std::vector<Source> lay_sources(const Sight& sight, double distance, const Illumination& light,
                                double memory);

} // namespace nfisac
