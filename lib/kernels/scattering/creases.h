#pragma once

#include <nfisac/scattering/shell.h>

namespace nfisac {

std::vector<Crease> find_creases(const Points& vertices, const std::vector<Face>& faces,
                                 const Eigen::AlignedBox3d& box);

} // namespace nfisac
