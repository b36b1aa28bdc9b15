// The SIMD loops of path fitting. Each works on one tone, across the antennas.
#pragma once

#include "geometry.h"

namespace nfisac::gridless {

//! How the antennas answer a wave, beyond its phase.
struct Elements {
    //! Each antenna's complex gain. The padding is zero.
    Rows gains;
    //! 1 if amplitude falls with distance across the array, as it does in nature, or else 0.
    float taper;
};

//! What is the same on every tone, of one path's wave.
struct Shape {
    explicit Shape(const Geometry& geometry);

    const std::size_t length;
    //! Each antenna's distance less the centre's; its derivative by each part of the place; the
    //! centre's distance over the antenna's, less one; and 1 where the path reaches.
    Buffer<float> excess, slopes, nearness, reach;
    //! The amplitude at each antenna, and the wave on the latest tone, both at unit gain and also
    //! where the path does not reach.
    Signals amplitude, wave;
    //! Over the tones, Σ conj(wave)·residual, and the same weighted by the tone.
    Signals profile, moment;
};

void describe(const Geometry& geometry, const Elements& elements, const PointPath& path,
              Shape& shape);

//! Sets `shape.wave` for a tone at `ratio` times the carrier, with its phase so many turns behind.
void propagate(Shape& shape, float ratio, float turns);

//! signal += gain·wave, where the path reaches. Returns the signal's energy after it.
float add_wave(Shape& shape, Sample gain, Rows signal);

//! Adds to the profile and the moment, or starts them.
void accumulate(Shape& shape, Rows residual, float tone, bool start);

//! Σ weights·signal, where the path reaches. With no weights they are one.
Sample weighted_total(const Shape& shape, Rows signal, const float* weights = nullptr);

//! The derivatives of gain·wave by each of a path's parameters.
void differentiate(const Geometry& geometry, Shape& shape, Sample gain, float ratio, float tone,
                   Rows out);

//! Adds Re(rowᴴ·other row) to the lower triangle. It reads up to two rows beyond the matrix's size.
void add_gram(Rows rows, std::size_t length, Eigen::MatrixXd& gram);

//! Planar from interleaved samples, with a scale, and back.
void split(const Sample* samples, std::size_t count, float scale, Rows out);
void join(Rows signal, std::size_t count, float scale, Sample* out);

} // namespace nfisac::gridless
