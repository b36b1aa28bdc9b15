// The part of the Renderer that adds mesh targets. Each tap of each input is one more arrival.
#include "renderer.h"
#include "signals.h"

#include <algorithm>
#include <stdexcept>

namespace nfisac {
namespace {

bool is_silent(Rows rows, std::size_t count)
{
    const auto is_zero = [](float value) { return value == 0; };
    return std::all_of(rows.real(), rows.real() + count, is_zero) &&
           std::all_of(rows.imag(), rows.imag() + count, is_zero);
}

void check_band(const TappedEchoes& meshes, const Segment& segment, double spacing)
{
    const double first = segment.frequency + segment.first * spacing - meshes.band.carrier;
    const double last = first + (segment.count - 1) * spacing;
    if (std::max(-first, last) > 0.5001 * meshes.band.width)
        throw std::range_error("a mesh target's response is known only within the scene's band");
}

} // namespace

void Renderer::add_meshes(const World& world, const Segment& segment, Sample* out)
{
    const TappedEchoes& meshes = *world.meshes;
    const bool is_timed = segmenter_.domain == Domain::time;
    check_band(meshes, segment, is_timed ? 0 : segmenter_.timeline.spacing);
    MovingEchoes::Courses courses;
    for (const std::size_t body : world.mesh_bodies)
        courses.push_back(world.bodies[body].trajectory.at(segment.symbol, 0));

    for (std::size_t target = 0; target < courses.size(); ++target) {
        const auto [position, velocity] =
            world.bodies[world.mesh_bodies[target]].trajectory.at(segment.symbol, segment.time);
        const double central = meshes.echoes->central_length(target, position);
        const double lengthening =
            meshes.echoes->central_length(target,
                                          position + velocity / segmenter_.timeline.sample_rate()) -
            central;
        const std::size_t oldest = checked_age(central + meshes.excess_lengths.back());
        const auto terms = meshes.echoes->terms(target, courses, segment.time, meshes.step);

        std::vector<Tap> taps;
        for (std::size_t input = 0; input < world.inputs; ++input) {
            const Rows rows = history_.rows(input, oldest);
            if (is_silent(rows, oldest + segment.count))
                continue;
            for (std::size_t tap = 0; tap < meshes.excess_lengths.size(); ++tap) {
                const double excess = meshes.excess_lengths[tap];
                const Rows signal = arrivals_[taps.size()].rows();
                delay({rows, oldest, 0}, central + excess, segment, false, signal);
                if (is_timed)
                    rotate(signal, {-lengthening * world.carrier / speed_of_light, segment.first},
                           segment.count, false, signal);
                const double turns =
                    (segment.frequency * central + (segment.frequency - world.carrier) * excess) /
                    speed_of_light;
                taps.push_back({(tap * world.inputs + input) * world.receive_antennas.size(),
                                Sample(std::polar(1.0, -2 * pi * turns))});
                if (taps.size() == arrivals_.size())
                    spread_taps(terms, taps, segment, world.receive_antennas.size(), out);
            }
        }
        spread_taps(terms, taps, segment, world.receive_antennas.size(), out);
    }
}

void Renderer::spread_taps(const std::vector<MovingEchoes::Term>& terms, std::vector<Tap>& taps,
                           const Segment& segment, std::size_t antennas, Sample* out)
{
    for (const Panel& panel : receive_panels_) {
        for (std::size_t i = 0; i < taps.size(); ++i) {
            Eigen::Array<float, Eigen::Dynamic, 1, 0, 2 * Panel::most_antennas> sum;
            sum.setZero(2 * panel.count);
            for (const auto& [weight, values] : terms) {
                const Sample* const first = values->data() + taps[i].first_value + panel.first;
                sum +=
                    weight * Eigen::ArrayXf::Map(reinterpret_cast<const float*>(first), sum.size());
            }
            Wavefront& front = arrivals_[i].front;
            const float cosine = taps[i].turn.real(), sine = taps[i].turn.imag();
            for (std::size_t n = 0; n < panel.count; ++n) {
                front.real[n] = cosine * sum[2 * n] - sine * sum[2 * n + 1];
                front.imag[n] = sine * sum[2 * n] + cosine * sum[2 * n + 1];
            }
            arrivals_[i].terms = 1;
        }
        spread(arrivals_.data(), taps.size(),
               {out + panel.first, segment.count, panel.count, antennas, true, nullptr});
    }
    taps.clear();
}

} // namespace nfisac
