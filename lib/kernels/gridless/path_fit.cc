#include "path_fit.h"

namespace nfisac::gridless {
namespace {

constexpr int curvature_tones = 48;
constexpr int most_steps = 12;
constexpr double least_damping = 1e-6; // above the rounding of a float
constexpr double small_change = 0.01;  // of a wave's energy
constexpr double first_damping = 1e-2;
// The observation has unit power. This only keeps two paths in one beam from growing to cancel.
constexpr double gain_precision = 0.5;

//! In the golden ratio's sequence, whose gaps no two delays can share.
std::vector<bool> scattered(int among, int count)
{
    std::vector<bool> chosen(among, among <= count);
    for (int n = 0; n < count; ++n)
        chosen[static_cast<int>(std::fmod((n + 0.5) * 0.6180339887, 1) * among)] = true;
    return chosen;
}

} // namespace

PathFit::PathFit(const Geometry& geometry)
    : geometry_(geometry), length_(padded(geometry.antennas)),
      observed_(geometry.tone_count, length_), residual_(geometry.tone_count, length_),
      spare_(geometry), gives_curvature_(scattered(geometry.tone_count, curvature_tones))
{
}

bool PathFit::load(const Sample* observed, float scale, const Elements& elements)
{
    elements_ = elements;
    paths.clear();
    for (std::size_t tone = 0; tone < gives_curvature_.size(); ++tone)
        split(observed + tone * geometry_.antennas, geometry_.antennas, scale,
              observed_.rows().from(tone));
    evaluate();
    return std::isfinite(residual_energy_);
}

void PathFit::propagate_to(int tone, const PointPath& path, Shape& shape) const
{
    const double turns = geometry_.tones[tone] * path.delay;
    propagate(shape, ratio(tone), turns - std::rint(turns));
}

void PathFit::evaluate(bool keeps_curvature)
{
    const int count = paths.size(), size = count * geometry_.parameters;
    while (shapes_.size() < paths.size())
        shapes_.emplace_back(geometry_);
    derivatives_.reserve(size + 2, length_);
    for (int i = 0; i < count; ++i)
        describe(geometry_, elements_, paths[i], shapes_[i]);

    residual_energy_ = 0;
    if (!keeps_curvature)
        gram_.setZero(size, size);
    int curvature_count = 0;
    for (int tone = 0; tone < geometry_.tone_count; ++tone) {
        const Rows residual = residual_.rows().from(tone);
        std::copy_n(observed_.rows().real(tone), 2 * residual.stride, residual.real());
        float energy = count ? 0 : add_wave(spare_, 0, residual);
        for (int i = 0; i < count; ++i) {
            propagate_to(tone, paths[i], shapes_[i]);
            energy = add_wave(shapes_[i], Sample(-paths[i].gain), residual);
        }
        residual_energy_ += energy;
        for (int i = 0; i < count; ++i)
            accumulate(shapes_[i], residual, geometry_.tones[tone], tone == 0);
        if (keeps_curvature || !gives_curvature_[tone])
            continue;
        for (int i = 0; i < count; ++i)
            differentiate(geometry_, shapes_[i], Sample(paths[i].gain), ratio(tone),
                          geometry_.tones[tone],
                          derivatives_.rows().from(i * geometry_.parameters));
        add_gram(derivatives_.rows(), length_, gram_);
        ++curvature_count;
    }
    if (!keeps_curvature)
        gram_ *= static_cast<double>(geometry_.tone_count) / curvature_count;
    find_gradient();
}

//! Re(Jᴴ·residual), from the profiles.
void PathFit::find_gradient()
{
    gradient_.resize(gram_.rows());
    double* out = gradient_.data();
    for (std::size_t i = 0; i < paths.size(); ++i) {
        Shape& shape = shapes_[i];
        const Rows profile = shape.profile.rows(), moment = shape.moment.rows();
        const Sample per_turn = std::conj(Sample(paths[i].gain) * Sample(0, -2 * pi));
        const Sample overlap = weighted_total(shape, profile);
        *out++ = overlap.real();
        *out++ = overlap.imag();
        for (int part = 0; part <= geometry_.axes; ++part) {
            const float* const slopes = &shape.slopes[part * length_];
            Sample sum = weighted_total(shape, profile, slopes);
            if (geometry_.is_wideband())
                sum +=
                    static_cast<float>(geometry_.tone_step) * weighted_total(shape, moment, slopes);
            *out++ = (per_turn * sum).real();
        }
        if (geometry_.is_wideband())
            *out++ = (per_turn * weighted_total(shape, moment)).real();
    }
}

//! The negative logarithm of the posterior.
double PathFit::misfit(double noise) const
{
    double sum = residual_energy_ / noise;
    for (const Candidate& path : paths)
        sum += (gain_precision * std::norm(path.gain) +
                path.precision.dot((path.place - path.mean).cwiseAbs2())) /
               2;
    return sum;
}

double PathFit::refine(double noise, double tolerance)
{
    evaluate();
    descend(noise, tolerance);
    return misfit(noise);
}

bool PathFit::try_adding(const Candidate& path, double least_gain, double noise, double tolerance)
{
    const std::vector<Candidate> earlier = paths;
    const double before = misfit(noise);
    paths.push_back(path);
    if (before - refine(noise, tolerance) > least_gain)
        return true;
    paths = earlier;
    refine(noise, INFINITY);
    return false;
}

void PathFit::descend(double noise, double tolerance)
{
    const int stride = geometry_.parameters, parts = geometry_.axes + 1;
    double damping = least_damping;
    for (int steps = 0; !paths.empty(); ++steps) {
        Eigen::MatrixXd curvature = gram_ * (2 / noise);
        Eigen::VectorXd slope = gradient_ * (2 / noise);
        for (std::size_t i = 0; i < paths.size(); ++i) {
            const Candidate& path = paths[i];
            curvature.diagonal().segment<2>(i * stride).array() += gain_precision;
            slope.segment<2>(i * stride) -=
                gain_precision * Eigen::Vector2d(path.gain.real(), path.gain.imag());
            curvature.diagonal().segment(i * stride + 2, parts) += path.precision;
            slope.segment(i * stride + 2, parts) -=
                path.precision.cwiseProduct(path.place - path.mean);
        }
        curvature.diagonal() = curvature.diagonal().array() * (1 + damping) + 1e-12;
        const Eigen::VectorXd step = curvature_.compute(curvature).solve(slope);
        const bool solved = curvature_.info() == Eigen::Success;
        if (steps == most_steps || (solved && !(step.dot(slope) / 2 > tolerance)))
            return;

        const double before = misfit(noise);
        const std::vector<Candidate> earlier = paths;
        if (solved)
            take(step, is_small(step));
        if (solved && misfit(noise) < before) {
            damping = std::max(damping / 10, least_damping);
        } else {
            paths = earlier;
            evaluate();
            damping = std::max(damping * 10, first_damping);
        }
    }
}

//! Whether it changes no path's wave by enough to change the curvature.
bool PathFit::is_small(const Eigen::VectorXd& step) const
{
    const int stride = geometry_.parameters;
    for (std::size_t i = 0; i < paths.size(); ++i)
        if (step.segment(i * stride, stride)
                .cwiseAbs2()
                .dot(gram_.diagonal().segment(i * stride, stride)) >
            small_change * energy(paths[i]))
            return false;
    return true;
}

void PathFit::take(const Eigen::VectorXd& step, bool is_small)
{
    const int parts = geometry_.axes + 1;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const auto own = step.segment(i * geometry_.parameters, geometry_.parameters);
        // A change of curvature turns the gain too, and a straight step would also stretch it.
        const std::complex<double> change = std::complex(own[0], own[1]) / paths[i].gain;
        const std::complex<double> half_turn(1, change.imag() / 2);
        const std::complex<double> turn = half_turn * half_turn / std::norm(half_turn);
        paths[i].gain *= std::norm(change) < 1 ? (1 + change.real()) * turn : 1.0 + change;
        paths[i].place += own.segment(2, parts);
        paths[i].delay += geometry_.is_wideband() ? own[2 + parts] : 0;
    }
    evaluate(is_small);
}

Eigen::MatrixXd PathFit::covariance(int path) const
{
    const int size = curvature_.rows(), parts = geometry_.axes + 1;
    Eigen::MatrixXd columns =
        Eigen::MatrixXd::Identity(size, size).middleCols(path * geometry_.parameters + 2, parts);
    for (auto column : columns.colwise())
        curvature_.matrixL().solveInPlace(column);
    return columns.transpose().lazyProduct(columns);
}

std::complex<double> PathFit::best_gain(const PointPath& path)
{
    describe(geometry_, elements_, path, spare_);
    for (int tone = 0; tone < geometry_.tone_count; ++tone) {
        propagate_to(tone, path, spare_);
        accumulate(spare_, residual_.rows().from(tone), 0, tone == 0);
    }
    const std::complex<double> overlap = weighted_total(spare_, spare_.profile.rows());
    return overlap / static_cast<double>((path.end - path.begin) * geometry_.tone_count);
}

void PathFit::subtract(const PointPath& path)
{
    describe(geometry_, elements_, path, spare_);
    residual_energy_ = 0;
    for (int tone = 0; tone < geometry_.tone_count; ++tone) {
        propagate_to(tone, path, spare_);
        residual_energy_ += add_wave(spare_, Sample(-path.gain), residual_.rows().from(tone));
    }
}

void PathFit::soften(int path, const Eigen::ArrayXf& chances)
{
    Shape& shape = shapes_[path];
    auto reach = Eigen::ArrayXf::Map(shape.reach.data(), chances.size());
    reach -= chances;
    residual_energy_ = add_wave(shape, Sample(paths[path].gain), residual_.rows());
    reach += chances;
}

Rows PathFit::response(const PointPath& path)
{
    describe(geometry_, elements_, path, spare_);
    propagate_to(0, path, spare_);
    return spare_.wave.rows();
}

} // namespace nfisac::gridless
