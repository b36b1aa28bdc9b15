#include "delay_search.h"
#include "../fft.h"
#include "waves.h"

namespace nfisac::gridless {
namespace {

int span(const Geometry& geometry)
{
    return std::lround(geometry.tones.maxCoeff() - geometry.tones.minCoeff()) + 1;
}

} // namespace

DelaySearch::DelaySearch(const Geometry& geometry)
    : bins(geometry.is_wideband() ? fast_length(1.75 * span(geometry)) : 1), geometry_(geometry),
      snapshot_(1, geometry.antennas)
{
    if (!geometry.is_wideband())
        return;
    const double lowest = geometry.tones.minCoeff();
    for (const double tone : geometry.tones)
        slots_.push_back(std::lround(tone - lowest));
    const Sample unitary = 1 / std::sqrt(static_cast<float>(geometry.tone_count));
    fft_.emplace(geometry.antennas, +1, std::vector(span(geometry), unitary),
                 std::vector<Sample>(bins, 1));
    tones_.resize(geometry.antennas, span(geometry));
    delays_.resize(geometry.antennas, bins);
}

std::vector<int> DelaySearch::scan(Rows signal, std::size_t most)
{
    signal_ = signal;
    if (!fft_)
        return {0};
    tones_.setZero();
    Eigen::VectorXcf tone(geometry_.antennas);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        join(signal.from(i), tone.size(), 1, tone.data());
        tones_.col(slots_[i]) += tone;
    }
    fft_->run(tones_.data(), delays_.data(), geometry_.antennas);

    const auto parts = Eigen::MatrixXf::Map(reinterpret_cast<float*>(delays_.data()),
                                            2 * geometry_.antennas, bins);
    const Eigen::RowVectorXf energies = parts.colwise().squaredNorm();
    std::vector<int> peaks;
    for (int bin = 0; bin < bins; ++bin)
        if (energies[bin] >=
            std::max(energies[(bin + 1) % bins], energies[(bin + bins - 1) % bins]))
            peaks.push_back(bin);
    std::sort(peaks.begin(), peaks.end(), [&](int a, int b) { return energies[a] > energies[b]; });
    peaks.resize(std::min(most, peaks.size()));
    return peaks;
}

Rows DelaySearch::snapshot(int bin)
{
    if (!fft_)
        return signal_;
    split(delays_.col(bin).data(), geometry_.antennas, 1, snapshot_.rows());
    return snapshot_.rows();
}

double DelaySearch::cells(double delay, double other) const
{
    return std::abs(std::remainder(delay - other, 1)) * tones_.cols();
}

} // namespace nfisac::gridless
