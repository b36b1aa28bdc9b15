#include "search_grid.h"
#include "../fft.h"

namespace nfisac::gridless {
namespace {

constexpr double ring_phase = SearchGrid::blur * pi / 2; // at the array's edge, between rings
constexpr double nearest_apertures = 1;
constexpr int most_rings = 512;
constexpr double most_cells = 1 << 22;
constexpr int regions_along[] = {32, 6, 3};

} // namespace

SearchGrid::SearchGrid(const Geometry& geometry) : geometry(geometry)
{
    const double radius = geometry.coordinates.rowwise().norm().maxCoeff();
    ring_step = ring_phase / (pi * radius * radius);
    const Eigen::ArrayXd lengths =
        (2 * geometry.extents.array() / geometry.steps.array()).round().unaryExpr(&fast_length);
    const double needed = std::floor(1 / (2 * radius * nearest_apertures * ring_step)) + 1;
    rings = std::min<double>({needed, most_rings, std::floor(most_cells / lengths.prod())});
    if (rings == 0)
        return;

    slots.resize(geometry.antennas);
    for (int axis = 0; axis < geometry.axes; ++axis) {
        shape.push_back(lengths[axis]);
        bins *= shape[axis];
        bin_volume /= shape[axis] * geometry.steps[axis];
        const auto along = geometry.coordinates.col(axis);
        const double first = along.minCoeff();
        for (int i = 0; i < geometry.antennas; ++i)
            slots[i] =
                slots[i] * shape[axis] + std::lround((along[i] - first) / geometry.steps[axis]);
    }
    is_filled_line = geometry.axes == 1;
    for (int i = 0; i < geometry.antennas; ++i)
        is_filled_line &= slots[i] == i;

    const int sides = regions_along[geometry.axes - 1];
    const double margin = 0.25 * geometry.extents.cwiseInverse().norm();
    region_sizes.resize(std::lround(std::pow(sides, geometry.axes)));
    for (int bin = 0; bin < bins; ++bin) {
        const Place place = direction(bin);
        int region = 0;
        for (int axis = 0; axis < geometry.axes; ++axis)
            region = region * sides + std::clamp<int>((place[axis] + 1) / 2 * sides, 0, sides - 1);
        const bool is_real =
            place.norm() <= 1 + margin && (geometry.axes < 3 || place.norm() >= 1 - margin);
        regions.push_back(is_real ? region : -1);
        region_sizes[region] += is_real;
    }
}

Place SearchGrid::direction(int bin) const
{
    Place place = Place::Zero(geometry.axes + 1);
    for (int axis = geometry.axes - 1; axis >= 0; bin /= shape[axis--]) {
        const double turns = static_cast<double>(bin % shape[axis]) / shape[axis];
        place[axis] = (turns - std::rint(turns)) / geometry.steps[axis];
    }
    return place;
}

int SearchGrid::nearest_bin(const Place& place) const
{
    int bin = 0;
    for (int axis = 0; axis < geometry.axes; ++axis) {
        const double turns = place[axis] * geometry.steps[axis];
        bin = bin * shape[axis] +
              std::lround((turns - std::floor(turns)) * shape[axis]) % shape[axis];
    }
    return bin;
}

int SearchGrid::nearest_ring(const Place& place) const
{
    const double curvature = place[geometry.axes] * geometry.obliquity(place);
    return std::lround(std::clamp(curvature / ring_step, 0.0, rings - 1.0));
}

} // namespace nfisac::gridless
