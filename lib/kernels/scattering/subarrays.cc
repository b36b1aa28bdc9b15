#include "subarrays.h"
#include "optics.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace nfisac {
namespace {

// A subarray's radius over its distance to the middle of the body, and to its nearest face.
constexpr double widest_from_middle = 0.25, widest_from_face = 0.5;
// Nearer than so many wavelengths, an antenna's field is not the ray that the solver takes it for.
constexpr double least_clearance = 2;
constexpr std::size_t reflection_steps = 1024;
constexpr double negligible = 1e-7;

//! At least `enough`, or else exact.
double clearance(const std::vector<PlacedShell>& shells, const Vector3& point, double enough)
{
    double least = INFINITY;
    for (const PlacedShell& placed : shells)
        if (placed.scatters) {
            const Vector3 local = placed.pose.inverse() * point;
            const double to_box = placed.shell->box.exteriorDistance(local);
            least = std::min(least, to_box >= enough ? to_box : placed.shell->distance(local));
        }
    return least;
}

struct Splitter {
    const std::vector<PlacedShell>& shells;
    Vector3 middle;
    double nearest;
    Points positions;
    bool is_image;

    void split(std::vector<std::size_t> members, std::vector<Subarray>& subarrays) const
    {
        Points own;
        for (const std::size_t member : members)
            own.push_back(positions[member]);
        const Sampling shape(own);
        double radius = 0;
        for (const Vector3& position : own)
            radius = std::max(radius, (position - shape.centre).norm());
        const double needed = std::max(radius / widest_from_face, radius + nearest);
        const double free = clearance(shells, shape.centre, needed);
        if (free >= needed && radius <= widest_from_middle * (shape.centre - middle).norm())
            return subarrays.push_back({members, own, is_image, shape.centre, radius, free});
        if (shape.axes.empty())
            throw std::domain_error(
                "an antenna is within two wavelengths of a body's surface, which "
                "is too near for the surface solver");
        const auto border =
            std::stable_partition(members.begin(), members.end(), [&](std::size_t i) {
                return (positions[i] - shape.centre).dot(shape.axes[0]) < 0;
            });
        split({members.begin(), border}, subarrays);
        split({border, members.end()}, subarrays);
    }
};

//! The one direction that all these dipoles lie along, or else the three axes.
Points basis(const Subarray& subarray, const Dipoles& dipoles)
{
    const Eigen::Vector3cd& first = dipoles.polarizations[subarray.members[0]];
    const Vector3 line =
        (first.real().norm() > first.imag().norm() ? Vector3(first.real()) : first.imag())
            .normalized();
    for (const std::size_t member : subarray.members) {
        const Eigen::Vector3cd& dipole = dipoles.polarizations[member];
        if ((dipole - line * line.cast<std::complex<double>>().dot(dipole)).norm() > negligible)
            return {Vector3::UnitX(), Vector3::UnitY(), Vector3::UnitZ()};
    }
    return {line};
}

std::vector<Feed> images(const Vector3& polarization, const Ground& ground,
                         const Eigen::Matrix3d& turn)
{
    const Vector3 image = turn * Vector3(-polarization.x(), -polarization.y(), polarization.z());
    if (is_metal(ground.permittivity))
        return {{image, Feed::Part::whole, turn.col(2), {}}};
    std::vector<Feed> feeds{{image, Feed::Part::within, turn.col(2), {2, reflection_steps + 2}}};
    if (polarization.head<2>().norm() > negligible)
        feeds.push_back({image, Feed::Part::across, turn.col(2), {2, reflection_steps + 2}});
    for (std::size_t step = 0; step < reflection_steps + 2; ++step) {
        const Reflection reflected =
            reflection(ground.permittivity, double(step) / reflection_steps);
        for (Feed& feed : feeds) {
            const auto value =
                feed.part == Feed::Part::across ? reflected.across : reflected.within;
            feed.reflections[0][step] = value.real();
            feed.reflections[1][step] = value.imag();
        }
    }
    return feeds;
}

} // namespace

std::vector<Subarray> split_into_subarrays(const Dipoles& dipoles, const Sounding& sounding,
                                           const std::vector<PlacedShell>& shells,
                                           const Vector3& middle)
{
    const double lowest =
        *std::min_element(sounding.frequencies.begin(), sounding.frequencies.end());
    Splitter splitter{shells, middle, least_clearance * speed_of_light / lowest, dipoles.positions,
                      false};
    std::vector<std::size_t> all(dipoles.positions.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<Subarray> subarrays;
    splitter.split(all, subarrays);
    if (sounding.ground) {
        for (Vector3& position : splitter.positions)
            position.z() = 2 * sounding.ground->height - position.z();
        splitter.is_image = true;
        splitter.split(all, subarrays);
    }
    return subarrays;
}

std::vector<Component> components(const Subarray& subarray, const Dipoles& dipoles,
                                  const std::optional<Ground>& ground,
                                  const Eigen::Isometry3d& frame)
{
    std::vector<Component> found;
    for (const Vector3& polarization : basis(subarray, dipoles)) {
        std::vector<std::size_t> members;
        std::vector<Sample> weights;
        Points positions;
        for (std::size_t i = 0; i < subarray.members.size(); ++i) {
            const std::size_t member = subarray.members[i];
            const auto weight =
                polarization.cast<std::complex<double>>().dot(dipoles.polarizations[member]);
            if (std::abs(weight) > negligible) {
                members.push_back(member);
                weights.emplace_back(weight);
                positions.push_back(frame * subarray.positions[i]);
            }
        }
        if (members.empty())
            continue;
        const std::vector<Feed> direct{
            {frame.linear() * polarization, Feed::Part::whole, Vector3::Zero(), {}}};
        for (const Feed& feed :
             subarray.is_image ? images(polarization, *ground, frame.linear()) : direct)
            found.push_back({{feed, Sampling(positions)}, members, weights});
    }
    return found;
}

} // namespace nfisac
