#include "segment.h"
#include "fractional_delay.h"
#include "spread.h"
#include <nfisac/scattering/taps.h>

#include <utility>

namespace nfisac {
namespace {

constexpr int tones_per_segment = 128;
constexpr double motion_tolerance = 1e-3; // radians
// Radians at a wheel's fastest point, which gives little of the echo.
constexpr double mesh_motion_tolerance = 1e-2;

//! The filter's half, and what a mesh target's earliest tap may come before its central path.
int latency_of(const World& world, const Timeline& timeline)
{
    const double lead = world.meshes ? -world.meshes->excess_lengths.front() : 0;
    return FractionalDelay::length / 2 + std::ceil(lead / speed_of_light * timeline.sample_rate());
}

double lengthening(const Motion& one_end, const Motion& other_end)
{
    return (one_end.position - other_end.position)
        .normalized()
        .dot(one_end.velocity - other_end.velocity);
}

/*!
 * How long a leg of a path may be taken as fixed but for one Doppler shift.
 *
 * That leaves out Doppler's spread over the array and its change with time, and the changes in
 * amplitude and in the envelope's delay.
 */
double steady_time(const Motion& one_end, const Motion& other_end, double radius, double carrier,
                   double half_bandwidth)
{
    const double speed = (one_end.velocity - other_end.velocity).norm();
    if (speed == 0)
        return INFINITY;
    const double wavenumber = 2 * pi * carrier / speed_of_light;
    const double distance =
        std::max((one_end.position - other_end.position).norm() - radius, 1 / wavenumber);
    const double error_per_metre = wavenumber * std::min(2.0, radius / distance) + 1 / distance +
                                   2 * pi * half_bandwidth / speed_of_light;
    const double before_curving = std::sqrt(motion_tolerance * distance / wavenumber);
    return 2 * std::min(motion_tolerance / error_per_metre, before_curving) / speed;
}

} // namespace

double Course::rate() const { return lengthening(source, hub) + lengthening(hub, receiver); }

Segmenter::Segmenter(const World& world, const Timeline& timeline, Domain domain)
    : timeline(timeline), domain(domain),
      latency(domain == Domain::time ? latency_of(world, timeline) : 0),
      receiver(world.receive_antennas.data(), world.receive_antennas.size()),
      transmitter(world.transmit_antennas.data(), world.transmit_antennas.size())
{
}

Segment Segmenter::at(const World& world, std::int64_t item, std::size_t most)
{
    const int items = timeline.items_per_symbol(domain);
    const std::int64_t symbol = item / items;
    if (std::exchange(symbol_, symbol) != symbol)
        length_ = domain == Domain::time ? samples_per_segment(world, symbol) : tones_per_segment;

    const int place = item % items;
    const int begin = place - place % length_, end = std::min(begin + length_, items);
    const int middle = (begin + end) / 2;
    const std::size_t count = std::min<std::size_t>(most, end - place);
    if (domain == Domain::time)
        return {symbol, sample_time(symbol, middle), world.carrier, place - middle, count};
    const double frequency =
        world.carrier + (middle - timeline.subcarriers / 2.0) * timeline.spacing;
    return {symbol, timeline.symbol_time(symbol), frequency, place - middle, count};
}

Course Segmenter::course(const World& world, const Path& path, std::int64_t symbol,
                         double time) const
{
    const auto motion = [&](std::size_t body) {
        return world.bodies[body].trajectory.at(symbol, time);
    };
    return {path.source ? motion(*path.source) : Motion{transmitter.centre, Vector3::Zero()},
            motion(path.hub),
            {receiver.centre, Vector3::Zero()}};
}

double Segmenter::sample_time(std::int64_t symbol, int sample) const
{
    return timeline.symbol_time(symbol) + (sample - latency) / timeline.sample_rate();
}

double Segmenter::half_bandwidth() const
{
    return domain == Domain::time
               ? FractionalDelay::passband * timeline.sample_rate()
               : std::min(tones_per_segment, timeline.subcarriers) / 2.0 * timeline.spacing;
}

int Segmenter::samples_per_segment(const World& world, std::int64_t symbol) const
{
    double steady = INFINITY;
    for (const Path& path : world.paths) {
        const auto [source, hub, array] = course(world, path, symbol, timeline.symbol_time(symbol));
        const double source_radius = path.source ? 0 : transmitter.radius;
        steady = std::min(
            {steady, steady_time(source, hub, source_radius, world.carrier, half_bandwidth()),
             steady_time(hub, array, receiver.radius, world.carrier, half_bandwidth())});
    }
    for (const std::size_t body : world.mesh_bodies) {
        const double speed = world.bodies[body].trajectory.at(symbol, 0).velocity.norm();
        steady = std::min(steady, mesh_motion_tolerance * speed_of_light /
                                      (2 * pi * world.carrier * speed));
    }
    const auto samples = static_cast<std::size_t>(
        std::clamp<double>(steady * timeline.sample_rate(), 1, Arrival::most_items));
    return samples < widest_vector ? samples : samples - samples % widest_vector;
}

} // namespace nfisac
