#pragma once

#include <nfisac/scattering/voxels.h>

#include <Eigen/Geometry>

namespace nfisac {

//! Relative, with a negative imaginary part for loss. A real part of infinity is metal.
using Permittivity = std::complex<double>;

/*!
 * A sharp convex edge. Angles turn about the line from its first end to its second.
 *
 * Where one of its faces is a narrow rim, it also has the wedge that it forms with the face beyond
 * the rim. That is what a wave much longer than the rim meets.
 */
struct Crease {
    std::array<int, 2> ends, faces;
    //! Across the crease, into the face from which angles start.
    Vector3 first_side;
    //! The angle to the other face, through the air: more than π.
    double opening;
    //! How far each face extends.
    std::array<double, 2> reaches;
    //! Which face is a rim, its width, and the angle that the face beyond adds. Or else no angle.
    int rim;
    double rim_width;
    double rim_turn;
};

//! A rigid surface. Its faces have no inside or outside.
struct Shell {
    //! Every vertex must belong to a face.
    Shell(Points vertices, std::vector<Face> faces, std::vector<Permittivity> permittivities);

    //! From a point in the shell's own frame to its nearest face.
    double distance(const Vector3& point) const;

    Points vertices;
    std::vector<Face> faces;
    std::vector<Permittivity> permittivities; //!< of each face
    std::vector<Crease> creases;
    Eigen::AlignedBox3d box;
};

struct PlacedShell {
    const Shell* shell;
    Eigen::Isometry3d pose;
    //! Or else it only casts shadows.
    bool scatters;
};

} // namespace nfisac
