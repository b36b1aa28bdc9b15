#pragma once

#include "panel.h"
#include <nfisac/timeline.h>
#include <nfisac/world.h>

namespace nfisac {

/*!
 * Consecutive items that are rendered from the geometry at one time and frequency.
 *
 * Segments lie on a grid within each symbol. A call may cover only part of one, and then still
 * takes the geometry from the middle of the whole, so chunk sizes do not change the output.
 */
struct Segment {
    std::int64_t symbol;
    double time;
    double frequency;
    //! The first item, counted from the one at `time` and `frequency`.
    int first;
    std::size_t count;
};

//! Where a path's two legs begin and end, with each array reduced to its centre.
struct Course {
    Motion source;
    Motion hub;
    Motion receiver;

    //! How fast the path lengthens.
    double rate() const;
};

//! Cuts a stream into segments.
class Segmenter
{
public:
    Segmenter(const World& world, const Timeline& timeline, Domain domain);

    //! The segment that starts at `item`, with at most `most` items.
    Segment at(const World& world, std::int64_t item, std::size_t most);

    Course course(const World& world, const Path& path, std::int64_t symbol, double time) const;

    //! When a sample was sent: the latency before it comes out.
    double sample_time(std::int64_t symbol, int sample) const;

    //! The farthest that any signal within a segment lies from its frequency.
    double half_bandwidth() const;

    const Timeline timeline;
    const Domain domain;
    const int latency;
    const Extent receiver;
    const Extent transmitter;

private:
    int samples_per_segment(const World& world, std::int64_t symbol) const;

    std::int64_t symbol_ = -1;
    int length_ = 0;
};

} // namespace nfisac
