#include "panel.h"

#include <algorithm>

namespace nfisac {
namespace {

void split(const Points& antennas, std::size_t first, std::size_t count, double radius,
           std::vector<Panel>& panels)
{
    if (count <= Panel::most_antennas && Extent(antennas.data() + first, count).radius <= radius) {
        panels.emplace_back(antennas, first, count);
        return;
    }
    const std::size_t half = count > widest_vector ? padded(count / 2) : count / 2;
    split(antennas, first, half, radius, panels);
    split(antennas, first + half, count - half, radius, panels);
}

} // namespace

Extent::Extent(const Vector3* antennas, std::size_t count)
{
    for (std::size_t i = 0; i < count; ++i)
        centre += antennas[i] / count;
    for (std::size_t i = 0; i < count; ++i)
        radius = std::max(radius, (antennas[i] - centre).norm());
}

Panel::Panel(const Points& antennas, std::size_t first, std::size_t count)
    : first(first), count(count)
{
    // Padding repeats the last antenna, so it changes no range of distances.
    for (std::size_t i = 0; i < padded(count); ++i)
        for (int axis = 0; axis < 3; ++axis)
            coordinates[axis].push_back(antennas[first + std::min(i, count - 1)][axis]);
}

std::vector<Panel> split_into_panels(const Points& antennas, double radius)
{
    std::vector<Panel> panels;
    if (!antennas.empty())
        split(antennas, 0, antennas.size(), radius, panels);
    return panels;
}

} // namespace nfisac
