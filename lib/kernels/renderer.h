#pragma once

#include "history.h"
#include "segment.h"
#include "spread.h"
#include <nfisac/scattering/taps.h>

namespace nfisac {

/*!
 * Renders a stream segment by segment, in either domain.
 *
 * For each path it gathers the inputs into a few feeds, delays those to the nodes of each receive
 * panel, and spreads the result over the panel's antennas. Only the delay differs between the
 * domains: a phase ramp over subcarriers, or a filter over samples.
 */
class Renderer
{
public:
    Renderer(const World& world, const Timeline& timeline, Domain domain, double noise_variance,
             std::uint64_t seed);

    const Segmenter& segmenter() const { return segmenter_; }
    Segment segment_at(const World& world, std::int64_t item, std::size_t most)
    {
        return segmenter_.at(world, item, most);
    }

    //! `in` is [count, inputs]. Item n's outputs go to `out` + n·antennas.
    void render(const World& world, const std::vector<Path>& paths, const Segment& segment,
                const Sample* in, Sample* out);

private:
    //! A signal that reaches a hub after `length`. Its first item is `age` before the segment.
    struct Feed {
        Rows rows;
        std::size_t age;
        double length;
    };

    //! A path up to its hub.
    struct Departure {
        Wave wave;
        double doppler;
        std::vector<Feed> feeds;
        Signals gathered;
    };

    //! Where a mesh target's tap begins among its values, and the phase of its path.
    struct Tap {
        std::size_t first_value;
        Sample turn;
    };

    void add_meshes(const World& world, const Segment& segment, Sample* out);
    //! Each tap's signal is in an arrival already. It leaves `taps` empty.
    void spread_taps(const std::vector<MovingEchoes::Term>& terms, std::vector<Tap>& taps,
                     const Segment& segment, std::size_t antennas, Sample* out);
    void depart(const World& world, const Path& path, const Segment& segment, Departure& departure);
    void gather(const Course& course, const Segment& segment, Departure& departure);
    void arrive(const Departure& departure, const Panel& panel, const Segment& segment,
                Arrival& arrival) const;
    void delay(const Feed& feed, double length, const Segment& segment, bool add, Rows out) const;
    const DelayNodes& nodes_for(const Wavefront& front) const;
    //! How many items back the signal over a path of this length begins.
    std::size_t age(double length) const;
    std::size_t checked_age(double length) const;

    Segmenter segmenter_;
    const double tolerance_;
    const std::vector<Panel> receive_panels_;
    const std::vector<Panel> transmit_panels_;
    std::vector<Noise> noises_;
    History history_;
    std::vector<Departure> departures_;
    std::vector<Arrival> arrivals_;
};

} // namespace nfisac
