#pragma once

#include "../fft.h"
#include "place_prior.h"
#include "waves.h"

namespace nfisac::gridless {

//! A cell of the search. Its score is its energy over the noise, plus the logarithm of its share.
struct Cell {
    int bin, ring;
    float score, log_share;
    //! Where a peak lies between the cells.
    float bin_offset = 0, ring_offset = 0;

    float energy() const { return score - log_share; }
};

//! Focuses a snapshot on every cell of a grid: for each ring, a chirp and then an FFT.
class BeamSearch
{
public:
    BeamSearch(const SearchGrid& grid, const PlacePrior& prior);

    //! Visits the busy rings, and goes on inwards while a peak above `threshold` sharpens.
    void scan(Rows snapshot, Rows antenna_gains, double noise, double threshold);

    //! The best cell, then those that cannot be a stronger one's sidelobe, while above `threshold`.
    std::vector<Cell> peaks(double threshold) const;

    //! Up to so many of the best cells above `threshold`.
    std::vector<Cell> cells_above(double threshold, std::size_t most) const;

    //! The best cell that could be another path within a place's own beam, on a line.
    Cell best_around(const Place& place) const;

    //! On a place's ring and within so many beams of it, the energy beyond that of noise.
    double excess_around(const Place& place, int beams) const;

private:
    Cell cell(int bin, int ring) const;
    Cell best_cell(int bin) const;
    void interpolate(Cell& peak) const;

    const SearchGrid& grid_;
    const PlacePrior& prior_;
    const std::size_t length_;
    Signals chirps_;
    Fft fft_;
    std::vector<Sample> focused_;
    //! [rings, bins], and each bin's best.
    Buffer<float> scores_, best_;
    int rings_scanned_ = 0;
};

} // namespace nfisac::gridless
