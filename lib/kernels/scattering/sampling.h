#pragma once

#include "buffer.h"
#include <nfisac/types.h>

#include <array>
#include <map>

namespace nfisac {

//! A real matrix whose rows are padded to whole vectors.
struct Table {
    Table(std::size_t rows = 0, std::size_t columns = 0) { reshape(rows, columns); }

    //! What it holds is then undefined, but finite.
    void reshape(std::size_t new_rows, std::size_t new_columns)
    {
        rows = new_rows, columns = new_columns, stride = padded(columns);
        if (values.size() < rows * stride)
            values.resize(rows * stride);
    }
    float* operator[](std::size_t row) { return values.data() + row * stride; }
    const float* operator[](std::size_t row) const { return values.data() + row * stride; }

    std::size_t rows, columns, stride;
    Buffer<float> values;
};

//! The fewest Chebyshev nodes that follow exp(j·swing·x) over [−1, 1].
int nodes_for(double swing);

inline double chebyshev_node(int index, int count) { return std::cos(pi * (index + 0.5) / count); }

/*!
 * Some points, such as antennas or wavenumbers, and the Chebyshev grids over their principal axes
 * from which a smooth function can be interpolated to them.
 */
class Sampling
{
public:
    //! The nodes along each axis. None at all stands for the points themselves.
    using Grid = std::array<int, 3>;
    static constexpr Grid itself{};

    explicit Sampling(Points points);

    //! For these swings along `axes`, and no finer than `finest`.
    Grid grid_for(const std::array<double, 3>& swings, const Grid& finest) const;

    const Points& nodes(const Grid& grid);
    //! [to, from], or transposed.
    const Table& interpolation(const Grid& from, const Grid& to, bool transposed = false);

    Vector3 centre;
    //! From the centre to the ends, for the axes along which the points differ.
    Points axes;

private:
    std::map<Grid, Points> nodes_;
    std::map<std::tuple<Grid, Grid, bool>, Table> interpolations_;
};

} // namespace nfisac
