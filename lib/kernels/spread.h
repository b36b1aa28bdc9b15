#pragma once

#include "delay_nodes.h"
#include "noise.h"
#include "wavefront.h"

namespace nfisac {

//! One path arriving at one panel, for a run of items.
struct Arrival {
    static constexpr std::size_t most_items = 256;
    static constexpr std::size_t stride = row_stride(most_items);

    Wavefront front;
    //! The signal, as a polynomial in an antenna's place: a planar row for each power.
    alignas(64) float coefficients[2 * DelayNodes::most * stride];
    int terms;

    Rows rows() { return {coefficients, stride}; }
};

//! A panel's part of the output, and what the arrivals are added to.
struct Canvas {
    Sample* samples;
    std::size_t items;
    std::size_t antennas;
    std::size_t stride;
    //! What `samples` already holds; or else the noise; or else, with none, silence.
    bool keep;
    Noise* noise;
};

//! The inner loop of propagation: at each antenna and item, Σ wavefront·polynomial(place).
void spread(const Arrival* arrivals, std::size_t count, const Canvas& canvas);

} // namespace nfisac
