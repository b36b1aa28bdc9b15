#include "subarrays.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace nfisac {
namespace {

// Beyond this angle between the arrays, no one viewpoint gives the shadows of both.
constexpr double widest_bistatic_angle = 2 * pi / 3 + 1e-6;
// Tones share sources while they lie within these of their middle: in rad/m, and as a share.
constexpr double widest_band = 4, widest_relative_band = 0.05;

struct Band {
    std::vector<std::size_t> members;
    Sampling tones;
};

std::vector<Band> split_into_bands(const std::vector<double>& frequencies)
{
    std::vector<std::size_t> order(frequencies.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](auto a, auto b) { return frequencies[a] < frequencies[b]; });
    const auto wavenumber = [&](std::size_t i) { return 2 * pi * frequencies[i] / speed_of_light; };
    std::vector<Band> bands;
    for (auto first = order.begin(), end = first; first != order.end(); first = end) {
        const double lowest = wavenumber(*first);
        const double highest = lowest + 2 * std::min(widest_band, widest_relative_band * lowest);
        Points tones;
        for (; end != order.end() && wavenumber(*end) <= highest; ++end)
            tones.push_back({wavenumber(*end), 0, 0});
        bands.push_back({{first, end}, Sampling(tones)});
    }
    return bands;
}

Vector3 middle_of(const std::vector<PlacedShell>& shells)
{
    Eigen::AlignedBox3d middles;
    for (const PlacedShell& placed : shells)
        if (placed.scatters)
            middles.extend(placed.pose * placed.shell->box.center());
    return middles.center();
}

//! Between the two, and as far from the middle as they are on average.
Vector3 viewpoint_between(const Vector3& one, const Vector3& other, const Vector3& middle)
{
    const Vector3 first = (one - middle).normalized(), second = (other - middle).normalized();
    if (first.dot(second) < std::cos(widest_bistatic_angle))
        throw std::domain_error("seen from a body, a transmitter and a receiver are more than 120° "
                                "apart; the surface solver has no forward scattering");
    const double distance = ((one - middle).norm() + (other - middle).norm()) / 2;
    return middle + distance * (first + second).normalized();
}

//! Has the middle at its origin, the viewpoint on its −x axis, and its y axis level.
Eigen::Isometry3d frame_towards(const Vector3& middle, const Vector3& viewpoint)
{
    const Vector3 ahead = (middle - viewpoint).normalized();
    const Vector3 left = ahead.head<2>().norm() > 1e-6 ? Vector3::UnitZ().cross(ahead).normalized()
                                                       : ahead.unitOrthogonal();
    Eigen::Isometry3d frame = Eigen::Isometry3d::Identity();
    frame.linear() << ahead.transpose(), left.transpose(), ahead.cross(left).transpose();
    return frame.translate(-middle);
}

std::vector<PlacedShell> moved(std::vector<PlacedShell> shells, const Eigen::Isometry3d& frame)
{
    for (PlacedShell& placed : shells)
        placed.pose = frame * placed.pose;
    return shells;
}

//! The part of the output for one band and two components.
void add_part(std::vector<Source>& sources, Band& band, Component& receiver, Component& transmitter,
              const Sounding& sounding, double removed_length, Sample* out)
{
    const std::size_t transmitters = sounding.transmitters.positions.size();
    const std::size_t pairs = sounding.receivers.positions.size() * transmitters;
    // By reciprocity either may be the inner one, and the larger fills the SIMD vectors better.
    const bool is_swapped = receiver.members.size() > transmitter.members.size();
    Component &outer = is_swapped ? transmitter : receiver,
              &inner = is_swapped ? receiver : transmitter;
    const std::size_t outer_stride = is_swapped ? 1 : transmitters,
                      inner_stride = is_swapped ? transmitters : 1;
    const Table echo = radiate(sources, outer.aperture, inner.aperture, band.tones, removed_length);
    const std::size_t rows = outer.members.size();
    for (std::size_t tone = 0; tone < band.members.size(); ++tone)
        for (std::size_t o = 0; o < rows; ++o) {
            const float *real = echo[2 * tone * rows + o], *imag = echo[(2 * tone + 1) * rows + o];
            Sample* const row = out + band.members[tone] * pairs + outer.members[o] * outer_stride;
            for (std::size_t i = 0; i < inner.members.size(); ++i)
                row[inner.members[i] * inner_stride] +=
                    Sample(real[i], imag[i]) * outer.weights[o] * inner.weights[i];
        }
}

} // namespace

void add_surface_echo(const std::vector<PlacedShell>& shells, const Sounding& sounding,
                      double removed_length, Sample* out)
{
    const Vector3 middle = middle_of(shells);
    std::vector<Band> bands = split_into_bands(sounding.frequencies);
    const auto senders = split_into_subarrays(sounding.transmitters, sounding, shells, middle);
    for (const Subarray& receiver :
         split_into_subarrays(sounding.receivers, sounding, shells, middle))
        for (const Subarray& sender : senders) {
            const Vector3 viewpoint = viewpoint_between(receiver.centre, sender.centre, middle);
            const Eigen::Isometry3d frame = frame_towards(middle, viewpoint);
            const double distance = (viewpoint - middle).norm();
            const Sight sight = look(moved(shells, frame), distance);

            auto receiving = components(receiver, sounding.receivers, sounding.ground, frame);
            auto sending = components(sender, sounding.transmitters, sounding.ground, frame);
            for (Band& band : bands) {
                const Sampling& tones = band.tones;
                std::vector<Source> sources =
                    lay_sources(sight, distance,
                                {{frame * receiver.centre, frame * sender.centre},
                                 {receiver.radius, sender.radius},
                                 std::min(receiver.clearance, sender.clearance),
                                 tones.centre.x(),
                                 tones.axes.empty() ? 0 : tones.axes[0].norm()},
                                sounding.memory);
                for (Component& one : receiving)
                    for (Component& other : sending)
                        add_part(sources, band, one, other, sounding, removed_length, out);
            }
        }
}

bool is_in_view(const std::vector<PlacedShell>& shells, const Vector3& viewpoint)
{
    const Vector3 middle = middle_of(shells);
    const auto seen = moved(shells, frame_towards(middle, viewpoint));
    return !look(seen, (viewpoint - middle).norm()).patches.empty();
}

} // namespace nfisac
