#pragma once

#include "radiation.h"
#include <nfisac/scattering/surface.h>

namespace nfisac {

//! Antennas, or their images in the ground, that are close enough together to share shadows.
struct Subarray {
    //! The antennas' indices, and their positions or those of their images.
    std::vector<std::size_t> members;
    Points positions;
    bool is_image;
    Vector3 centre;
    double radius;
    //! From the centre to the nearest face, or less.
    double clearance;
};

//! `middle` is that of the shells that scatter. Antennas too near to those are refused.
std::vector<Subarray> split_into_subarrays(const Dipoles& dipoles, const Sounding& sounding,
                                           const std::vector<PlacedShell>& shells,
                                           const Vector3& middle);

//! A real polarisation, with the antennas that have some of it and how much each has.
struct Component {
    Aperture aperture;
    std::vector<std::size_t> members;
    std::vector<Sample> weights;
};

std::vector<Component> components(const Subarray& subarray, const Dipoles& dipoles,
                                  const std::optional<Ground>& ground,
                                  const Eigen::Isometry3d& frame);

} // namespace nfisac
