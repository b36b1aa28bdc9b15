// The inner loops of the surface solver.
#pragma once

#include "sampling.h"
#include "sources.h"

namespace nfisac {

//! Dipoles of one real polarisation, or their images in the ground.
struct Feed {
    Vector3 polarization;
    //! An image gives one part of its field: across the vertical plane of incidence, or within it.
    enum class Part { whole, across, within } part = Part::whole;
    Vector3 up = Vector3::UnitZ();
    //! For a part: the ground's reflection, at even steps of the cosine from 0 to 1 and one more.
    Table reflections;
};

struct FeedNodes {
    const Feed& feed;
    const Points& positions;
};

inline constexpr int most_moments = 8;

/*!
 * Couples each pair of nodes through the sources, at one wavenumber.
 *
 * Each path's phase leaves out that by way of `centre`. Moment m also has the factor Tₘ(x), where
 * x is the path's excess length over `longest_excess`; the moments then give nearby wavenumbers.
 *
 * \param sums [moments, real and imaginary, outer nodes] by inner nodes. They are added to.
 */
void couple(const Source* sources, std::size_t count, const Vector3& centre, FeedNodes outer,
            FeedNodes inner, double wavenumber, double longest_excess, int moments, float* sums);

//! A block of a real matrix.
struct Block {
    const float* values;
    std::size_t stride;
};

//! out [rows, width] = left [rows, depth]·right [depth, width]. The width is in whole vectors.
void multiply(Block left, Block right, std::size_t rows, std::size_t depth, std::size_t width,
              float* out);

//! Planar exp(−j·wavenumber·length), for lengths padded to whole vectors.
void delay_phasors(const double* lengths, std::size_t count, double wavenumber, Rows out);

//! sums[o, i] += values[o, i]·outer[o]·inner[i], each as real parts and then imaginary parts.
void add_shifted(const float* values, Rows outer, Rows inner, std::size_t rows, std::size_t width,
                 float* sums);

} // namespace nfisac
