#include "renderer.h"
#include "signals.h"

#include <stdexcept>
#include <utility>

namespace nfisac {
namespace {

// So many paths are spread at once: their signals for a tile then stay in the first-level cache.
constexpr std::size_t batch = 32;

//! The worst error from interpolating over a panel, against targets of −80 dB and −50 dB.
double tolerance(Domain domain) { return domain == Domain::frequency ? 5e-5 : 1.2e-3; }

double radians_per_metre(const Segmenter& segmenter)
{
    return 2 * pi * segmenter.half_bandwidth() / speed_of_light;
}

std::vector<Panel> panels(const Points& antennas, const Segmenter& segmenter)
{
    const double swing = DelayNodes::largest_swing(tolerance(segmenter.domain));
    return split_into_panels(antennas, swing / radians_per_metre(segmenter));
}

std::size_t history_depth(Domain domain, std::size_t inputs)
{
    return domain == Domain::time ? std::max<std::size_t>((1 << 21) / inputs, 1 << 12) : 0;
}

} // namespace

Renderer::Renderer(const World& world, const Timeline& timeline, Domain domain,
                   double noise_variance, std::uint64_t seed)
    : segmenter_(world, timeline, domain), tolerance_(tolerance(domain)),
      receive_panels_(panels(world.receive_antennas, segmenter_)),
      transmit_panels_(panels(world.transmit_antennas, segmenter_)),
      history_(world.inputs, history_depth(domain, world.inputs), Arrival::most_items),
      departures_(std::min(batch, world.paths.size())),
      arrivals_(world.meshes ? batch : departures_.size())
{
    if (noise_variance > 0)
        for (const Panel& panel : receive_panels_)
            noises_.emplace_back(noise_variance, seed, panel.first, panel.count);
}

void Renderer::render(const World& world, const std::vector<Path>& paths, const Segment& segment,
                      const Sample* in, Sample* out)
{
    history_.push(in, segment.count);
    std::size_t done = 0;
    do {
        const std::size_t count = std::min(batch, paths.size() - done);
        for (std::size_t i = 0; i < count; ++i)
            depart(world, paths[done + i], segment, departures_[i]);
        for (std::size_t p = 0; p < receive_panels_.size(); ++p) {
            const Panel& panel = receive_panels_[p];
            for (std::size_t i = 0; i < count; ++i)
                arrive(departures_[i], panel, segment, arrivals_[i]);
            spread(arrivals_.data(), count,
                   {out + panel.first, segment.count, panel.count, world.receive_antennas.size(),
                    done > 0, noises_.empty() ? nullptr : &noises_[p]});
        }
        done += count;
    } while (done < paths.size());
    if (world.meshes)
        add_meshes(world, segment, out);
}

void Renderer::depart(const World& world, const Path& path, const Segment& segment,
                      Departure& departure)
{
    const Course course = segmenter_.course(world, path, segment.symbol, segment.time);
    // Inside this distance Friis would give a gain above one.
    const double nearest = speed_of_light / world.carrier / (4 * pi);
    departure.wave = {course.hub.position, segment.frequency, 0, path.gain, nearest};
    departure.doppler = -course.rate() * segment.frequency / speed_of_light;
    departure.feeds.clear();
    if (!path.source)
        return gather(course, segment, departure);

    const double length = (course.hub.position - course.source.position).norm();
    departure.wave.earlier_length = length;
    if (*path.source != path.hub)
        departure.wave.amplitude /= std::max(length, nearest);
    const double onward = (course.hub.position - course.receiver.position).norm();
    const std::size_t oldest = checked_age(length + onward + segmenter_.receiver.radius);
    departure.feeds.push_back({history_.rows(path.input, oldest), oldest, length});
}

// The transpose of spreading: each transmit antenna's signal is shared among its panel's nodes.
void Renderer::gather(const Course& course, const Segment& segment, Departure& departure)
{
    const double length = (course.hub.position - course.source.position).norm() +
                          (course.hub.position - course.receiver.position).norm();
    const double reach = segmenter_.transmitter.radius + segmenter_.receiver.radius;
    const std::size_t oldest = checked_age(length + reach);
    const std::size_t span =
        segmenter_.domain == Domain::time
            ? oldest - age(std::max(0.0, length - reach)) + FractionalDelay::length + 1
            : 0;
    const std::size_t count = segment.count + std::min(span, oldest);
    departure.gathered.reshape(transmit_panels_.size() * DelayNodes::most, count);

    Wave wave = departure.wave;
    wave.amplitude = 1;
    Wavefront front;
    Sample weights[Panel::most_antennas];
    for (const Panel& panel : transmit_panels_) {
        trace(wave, panel, front);
        const DelayNodes& nodes = nodes_for(front);
        for (int node = 0; node < nodes.count; ++node) {
            for (std::size_t i = 0; i < panel.count; ++i)
                weights[i] =
                    Sample(front.real[i], front.imag[i]) * nodes.share(node, front.place[i]);
            const Rows rows = departure.gathered.rows().from(departure.feeds.size());
            weighted_sum(history_.rows(panel.first, oldest), weights, panel.count, count, rows);
            departure.feeds.push_back(
                {rows, oldest, front.middle + front.half_spread * nodes.places[node]});
        }
    }
}

void Renderer::arrive(const Departure& departure, const Panel& panel, const Segment& segment,
                      Arrival& arrival) const
{
    Wavefront& front = arrival.front;
    trace(departure.wave, panel, front);
    const DelayNodes& nodes = nodes_for(front);
    for (int node = 0; node < nodes.count; ++node) {
        const double onward = front.middle + front.half_spread * nodes.places[node];
        bool add = false;
        for (const Feed& feed : departure.feeds)
            delay(feed, feed.length + onward, segment, std::exchange(add, true),
                  arrival.rows().from(node));
    }
    const double doppler = segmenter_.domain == Domain::time ? departure.doppler : 0;
    fit_polynomial(nodes, {doppler / segmenter_.timeline.sample_rate(), segment.first},
                   segment.count, arrival.rows());
    arrival.terms = nodes.count;
}

void Renderer::delay(const Feed& feed, double length, const Segment& segment, bool add,
                     Rows out) const
{
    const double seconds = length / speed_of_light;
    if (segmenter_.domain == Domain::frequency)
        return rotate(feed.rows, {-seconds * segmenter_.timeline.spacing, segment.first},
                      segment.count, add, out);
    const double samples = seconds * segmenter_.timeline.sample_rate();
    filter(feed.rows.from(0, feed.age - age(length)),
           FractionalDelay(samples - std::floor(samples)), segment.count, add, out);
}

const DelayNodes& Renderer::nodes_for(const Wavefront& front) const
{
    return DelayNodes::fewest(front.half_spread * radians_per_metre(segmenter_), tolerance_);
}

std::size_t Renderer::age(double length) const
{
    const double samples = length / speed_of_light * segmenter_.timeline.sample_rate();
    return std::floor(samples) + segmenter_.latency + FractionalDelay::length / 2;
}

std::size_t Renderer::checked_age(double length) const
{
    if (segmenter_.domain == Domain::frequency)
        return 0;
    // A sample to spare covers rounding in the lengths of single antennas' paths.
    const double longest =
        (history_.depth() - age(0) - 1) * speed_of_light / segmenter_.timeline.sample_rate();
    if (!(length <= longest))
        throw std::range_error("a path is " + std::to_string(std::llround(length)) +
                               " m long, and the time domain holds at most " +
                               std::to_string(std::llround(longest)) + " m here");
    return age(length) + 1;
}

} // namespace nfisac
