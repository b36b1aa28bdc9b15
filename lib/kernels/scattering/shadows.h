#pragma once

#include "polygon.h"
#include <nfisac/scattering/shell.h>

namespace nfisac {

//! What a viewpoint sees of the shells that scatter, cut exactly at the shadows' edges.
struct Sight {
    struct Patch {
        //! Its convex outline, in `corners`.
        std::size_t first;
        int count;
        //! Towards the viewpoint.
        Vector3 normal;
        Permittivity permittivity;
    };
    struct Stretch {
        Vector3 start, end;
        //! As the crease is placed.
        Vector3 tangent, first_side;
        const Crease* crease;
        std::array<Permittivity, 2> permittivities;
    };

    Points corners;
    std::vector<Patch> patches;
    std::vector<Stretch> stretches;
};

//! From (−distance, 0, 0). It is fastest and most precise for shells about the origin.
Sight look(const std::vector<PlacedShell>& shells, double distance);

} // namespace nfisac
