#include "calibration.h"

#include <utility>

namespace nfisac::gridless {
namespace {

constexpr double significant_deviations = 5;
constexpr double remembered_channels = 4000;
constexpr double taper_belief = 4;  // the precision of the first guess, which is nature's
constexpr float least_power = 1e-4; // of an antenna's gain, so that a dead one can return

} // namespace

Calibration::Calibration(const Geometry& geometry)
    : geometry_(geometry), gains_(Eigen::ArrayXcf::Ones(geometry.antennas)),
      planar_(1, geometry.antennas), overlap_real_(Eigen::ArrayXf::Zero(geometry.antennas)),
      overlap_imag_(overlap_real_), energy_(overlap_real_),
      weighted_gains_(Eigen::ArrayXcd::Zero(geometry.antennas)),
      weights_(Eigen::ArrayXd::Zero(geometry.antennas)), weighted_taper_(taper_belief),
      taper_weight_(taper_belief)
{
    split(gains_.data(), geometry.antennas, 1, planar_.rows());
}

void Calibration::learn(PathFit& fit, double noise)
{
    const auto row = [&](const float* values) {
        return Eigen::ArrayXf::Map(values, geometry_.antennas);
    };
    const float precision = 1 / noise;
    for (int tone = 0; tone < geometry_.tone_count; ++tone) {
        const Rows observed = fit.observed().from(tone), residual = fit.residual().from(tone);
        const auto left_real = row(residual.real()), left_imag = row(residual.imag());
        const auto real = row(observed.real()) - left_real, imag = row(observed.imag()) - left_imag;
        overlap_real_ += precision * (real * left_real + imag * left_imag);
        overlap_imag_ += precision * (real * left_imag - imag * left_real);
        energy_ += precision * (real.square() + imag.square());
    }
    for (std::size_t i = 0; i < fit.paths.size(); ++i) {
        Shape& shape = fit.shape(i);
        const std::complex<double> gain = fit.paths[i].gain;
        const std::complex<double> overlap =
            weighted_total(shape, shape.profile.rows(), shape.nearness.data());
        const double spread = (row(shape.nearness.data()).square() * row(shape.reach.data())).sum();
        const double weight = 2 * precision * std::norm(gain) * spread * geometry_.tone_count;
        weighted_taper_ += weight * taper_ + 2 * precision * (std::conj(gain) * overlap).real();
        taper_weight_ += weight;
    }
    ++channels_;
}

void Calibration::refresh()
{
    const double kept = std::exp(-std::exchange(channels_, 0) / remembered_channels);
    taper_ = std::clamp(weighted_taper_ / taper_weight_, 0.0, 1.0);
    weighted_taper_ = kept * weighted_taper_ + (1 - kept) * taper_belief;
    taper_weight_ = kept * taper_weight_ + (1 - kept) * taper_belief;

    for (int i = 0; i < geometry_.antennas; ++i) {
        const double power = std::max(std::norm(gains_[i]), least_power);
        const std::complex<double> sum(energy_[i] + overlap_real_[i], overlap_imag_[i]);
        weighted_gains_[i] =
            kept * weighted_gains_[i] + sum * std::complex<double>(gains_[i]) / power;
        weights_[i] = kept * weights_[i] + energy_[i] / power;
    }
    overlap_real_ = overlap_imag_ = energy_.setZero();
    if (!(weights_.minCoeff() > 0))
        return;

    // A factor common to all antennas belongs to the paths.
    const Eigen::ArrayXcd errors =
        weighted_gains_ / weights_ * (weights_.sum() / weighted_gains_.sum()) - 1;
    const double beyond_chance = (weights_ * errors.abs2()).sum() - geometry_.antennas;
    const bool is_significant =
        beyond_chance > significant_deviations * std::sqrt(geometry_.antennas);
    const double variance = is_significant ? beyond_chance / weights_.sum() : 0;
    gains_ = (1 + errors * (variance * weights_ / (variance * weights_ + 1))).cast<Sample>();
    gains_ /= std::sqrt(gains_.abs2().mean());
    split(gains_.data(), geometry_.antennas, 1, planar_.rows());
}

} // namespace nfisac::gridless
