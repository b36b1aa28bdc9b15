#pragma once

#include <nfisac/types.h>

#include <array>

namespace nfisac {

using Face = std::array<int, 3>;
using GridShape = std::array<int, 3>;

/*!
 * How much of each cell a closed mesh fills, and how its surface lies there.
 *
 * The vertices are in cells, from the grid's corner. A point is inside where the mesh winds around
 * it. Rays that leave through a hole are left out, and those along the other axes stand in.
 *
 * \param fill   [cells], from 0 to 1.
 * \param facing [cells, 6]: the integral of n·nᵀ over the surface, as xx, yy, zz, yz, xz, xy.
 * \return the share of the rays that met the mesh and were left out.
 */
double fill_cells(const Points& vertices, const std::vector<Face>& faces, const GridShape& shape,
                  float* fill, float* facing);

} // namespace nfisac
