#include "beam_search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gridless/beam_search.cc"
#include <hwy/foreach_target.h>

#include "../vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::gridless::HWY_NAMESPACE {

using namespace ::nfisac::HWY_NAMESPACE;

void focus_ring(Rows snapshot, Rows gains, Rows chirp, std::size_t count, Sample* out)
{
    for (std::size_t i = 0; i < count; i += lanes) {
        const Complexes corrected =
            multiply_add(conjugate(load(gains, i)), load(snapshot, i), zeros());
        store(multiply_add(corrected, load(chirp, i), zeros()), out + i, count - i);
    }
}

//! Returns the ring's best score.
float score_ring(const Sample* beams, float scale, const float* log_shares, std::size_t count,
                 float* scores, float* best)
{
    Floats top = all(-INFINITY);
    for (std::size_t i = 0; i < count; i += lanes) {
        const Floats score = hn::MulAdd(add_power(load(beams + i, count - i), all(0)), all(scale),
                                        load(log_shares + i));
        store(score, scores + i);
        store(hn::Max(score, load(best + i)), best + i);
        top = hn::Max(top, score);
    }
    return hn::GetLane(hn::MaxOfLanes(floats, top));
}

void list_above(const float* values, std::size_t count, float threshold, std::vector<int>& indices)
{
    for (std::size_t i = 0; i < count; i += lanes)
        if (!hn::AllFalse(floats, hn::Gt(load(values + i), all(threshold))))
            for (std::size_t lane = i; lane < std::min(i + lanes, count); ++lane)
                if (values[lane] > threshold)
                    indices.push_back(lane);
}

} // namespace nfisac::gridless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac::gridless {
namespace {

constexpr double main_lobe = 5;            // beams, for a path that reaches only part of the array
constexpr double sidelobe_at_one_beam = 4; // a generous bound, as a share of the peak
constexpr double deepest_peak = 0.02;      // of the best; weaker ones wait for its fit

bool is_better(const Cell& a, const Cell& b) { return a.score > b.score; }

} // namespace

HWY_EXPORT(focus_ring);
HWY_EXPORT(score_ring);
HWY_EXPORT(list_above);

BeamSearch::BeamSearch(const SearchGrid& grid, const PlacePrior& prior)
    : grid_(grid), prior_(prior), length_(padded(grid.bins)),
      chirps_(grid.rings, grid.geometry.antennas),
      fft_(grid.rings ? grid.shape : std::vector{1}, -1), focused_(grid.geometry.antennas),
      scores_(grid.rings * length_), best_(length_)
{
    const Eigen::VectorXd squares = grid.geometry.coordinates.rowwise().squaredNorm();
    for (int ring = 0; ring < grid.rings; ++ring)
        for (int i = 0; i < squares.size(); ++i) {
            chirps_.rows().real(ring)[i] = std::cos(pi * ring * grid.ring_step * squares[i]);
            chirps_.rows().imag(ring)[i] = std::sin(pi * ring * grid.ring_step * squares[i]);
        }
}

void BeamSearch::scan(Rows snapshot, Rows antenna_gains, double noise, double threshold)
{
    const int antennas = grid_.geometry.antennas;
    std::fill(best_.begin(), best_.end(), -INFINITY);
    float top = -INFINITY, latest = top;
    const auto may_sharpen = [&] {
        return latest > threshold && latest - threshold > 0.7 * (top - threshold);
    };
    for (int& ring = rings_scanned_ = 0;
         ring < grid_.rings && (ring < prior_.busy_rings() || may_sharpen()); ++ring) {
        Sample* const focused = grid_.is_filled_line ? fft_.in.data() : focused_.data();
        HWY_DYNAMIC_DISPATCH(focus_ring)(snapshot, antenna_gains, chirps_.rows().from(ring),
                                         antennas, focused);
        if (!grid_.is_filled_line)
            fft_.fill_slots(grid_.slots, focused);
        fft_.run();
        latest = HWY_DYNAMIC_DISPATCH(score_ring)(fft_.out.data(), 1 / (noise * antennas),
                                                  prior_.log_shares(ring), grid_.bins,
                                                  &scores_[ring * length_], best_.data());
        top = std::max(top, latest);
    }
}

Cell BeamSearch::cell(int bin, int ring) const
{
    return {bin, ring, scores_[ring * length_ + bin], prior_.log_shares(ring)[bin]};
}

Cell BeamSearch::best_cell(int bin) const
{
    int ring = 0;
    while (ring + 1 < rings_scanned_ && scores_[ring * length_ + bin] != best_[bin])
        ++ring;
    return cell(bin, ring);
}

std::vector<Cell> BeamSearch::peaks(double threshold) const
{
    const float top = Eigen::ArrayXf::Map(best_.data(), grid_.bins).maxCoeff();
    if (!(top > threshold))
        return {};
    const int top_bin = std::find(best_.begin(), best_.end(), top) - best_.begin();
    std::vector<Cell> peaks{best_cell(top_bin)};
    if (!grid_.is_filled_line)
        return peaks;

    std::vector<int> bins;
    HWY_DYNAMIC_DISPATCH(list_above)(best_.data(), grid_.bins,
                                     threshold + deepest_peak * (top - threshold), bins);
    std::vector<Cell> others;
    for (const int bin : bins)
        if (best_[bin] >= best_[(bin + 1) % grid_.bins] &&
            best_[bin] > best_[(bin ? bin : grid_.bins) - 1])
            others.push_back(best_cell(bin));
    std::sort(others.begin(), others.end(), is_better);

    const double beams_per_bin = static_cast<double>(grid_.geometry.antennas) / grid_.bins;
    for (const Cell& other : others) {
        const auto is_clear_of = [&](const Cell& peak) {
            const int bins_apart = std::abs(peak.bin - other.bin);
            const double beams = std::min(bins_apart, grid_.bins - bins_apart) * beams_per_bin -
                                 SearchGrid::blur * std::abs(peak.ring - other.ring);
            return beams > main_lobe &&
                   other.score - threshold > peak.energy() * sidelobe_at_one_beam / (beams * beams);
        };
        // On the last ring visited, it may be the blur of a path on one further in.
        const bool is_in_focus =
            other.ring + 1 < rings_scanned_ || rings_scanned_ == grid_.rings || other.ring == 0;
        if (is_in_focus && std::all_of(peaks.begin(), peaks.end(), is_clear_of))
            peaks.push_back(other);
    }
    for (Cell& peak : peaks)
        interpolate(peak);
    return peaks;
}

//! On a line, by parabolas through the amplitudes. It spares the fit a step.
void BeamSearch::interpolate(Cell& peak) const
{
    const auto amplitude = [&](int bins, int rings) {
        const Cell beside = cell((peak.bin + bins + grid_.bins) % grid_.bins, peak.ring + rings);
        return std::sqrt(std::max(beside.energy(), 0.0f));
    };
    const auto vertex = [middle = amplitude(0, 0)](float before, float after) {
        const float bend = before - 2 * middle + after;
        return bend < 0 ? std::clamp((before - after) / (2 * bend), -0.5f, 0.5f) : 0;
    };
    peak.bin_offset = vertex(amplitude(-1, 0), amplitude(1, 0));
    if (peak.ring > 0 && peak.ring + 1 < rings_scanned_)
        peak.ring_offset = vertex(amplitude(0, -1), amplitude(0, 1));
}

std::vector<Cell> BeamSearch::cells_above(double threshold, std::size_t most) const
{
    std::vector<int> bins;
    HWY_DYNAMIC_DISPATCH(list_above)(best_.data(), grid_.bins, threshold, bins);
    std::vector<Cell> cells;
    for (const int bin : bins)
        for (int ring = 0; ring < rings_scanned_; ++ring)
            if (scores_[ring * length_ + bin] > threshold)
                cells.push_back(cell(bin, ring));
    if (cells.size() > most) {
        std::nth_element(cells.begin(), cells.begin() + most, cells.end(), is_better);
        cells.resize(most);
    }
    return cells;
}

Cell BeamSearch::best_around(const Place& place) const
{
    const int middle = grid_.nearest_bin(place);
    const int ring = std::min(grid_.nearest_ring(place), rings_scanned_ - 1);
    Cell best{middle, ring, -INFINITY, 0};
    for (int other = std::max(ring - 2, 0); other < std::min(ring + 3, rings_scanned_); ++other)
        for (int offset = -4; offset <= 4; ++offset)
            best = std::min(best, cell((middle + offset + 4 * grid_.bins) % grid_.bins, other),
                            is_better);
    return best;
}

double BeamSearch::excess_around(const Place& place, int beams) const
{
    const double bins_per_beam = static_cast<double>(grid_.bins) / grid_.geometry.antennas;
    const int ring = std::min(grid_.nearest_ring(place), rings_scanned_ - 1);
    const int middle = grid_.nearest_bin(place), reach = beams * bins_per_beam;
    double sum = 0;
    for (int offset = -reach; offset <= reach; ++offset)
        if (const int bin = (middle + offset + grid_.bins) % grid_.bins; grid_.regions[bin] >= 0)
            sum += cell(bin, ring).energy() - 1;
    return sum / bins_per_beam;
}

} // namespace nfisac::gridless
#endif
