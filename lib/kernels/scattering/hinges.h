#pragma once

#include <nfisac/scattering/shell.h>

namespace nfisac {

//! An edge of a mesh, with the widest gap between the faces around it.
struct Hinge {
    std::array<int, 2> ends;
    //! The gap turns from the first to the second. At a free edge they are the same.
    std::array<int, 2> faces;
    //! Across the edge, into each of those faces.
    std::array<Vector3, 2> sides;
    double opening;
};

//! Repeated faces, slivers, and corners that lie on another face's side leave no seams.
std::vector<Hinge> find_hinges(const Points& vertices, const std::vector<Face>& faces,
                               const Eigen::AlignedBox3d& box);

} // namespace nfisac
