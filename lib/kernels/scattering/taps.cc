#include "sampling.h"
#include <nfisac/scattering/taps.h>

#include <Eigen/Cholesky>
#include <stdexcept>

namespace nfisac {
namespace {

// Taps closer than the band can resolve need few to spare beyond the echo's ends.
constexpr double oversampling = 1.4;
constexpr double tolerance = 1.5e-3;
// Keeps the taps small, where the band does not settle them.
constexpr double ridge = 1e-7;
constexpr int most_taps = 512;

//! [tones, lengths]
Eigen::MatrixXcd delays(const Eigen::VectorXd& offsets, const Eigen::VectorXd& lengths)
{
    return (std::complex(0.0, -2 * pi / speed_of_light) * offsets * lengths.transpose())
        .array()
        .exp();
}

double radius(const Points& positions)
{
    Eigen::AlignedBox3d box;
    for (const Vector3& position : positions)
        box.extend(position);
    return box.diagonal().norm() / 2;
}

//! The least and the most by which any path differs from the central one.
std::array<double, 2> excess_range(const std::vector<MeshTarget>& targets, const Sounding& sounding)
{
    double reach = 0, detour = 0;
    for (const MeshTarget& target : targets)
        reach = std::max(reach, target.box().diagonal().norm());
    for (const Dipoles* array : {&sounding.receivers, &sounding.transmitters}) {
        reach += radius(array->positions);
        double highest = 0;
        for (const Vector3& position : array->positions)
            highest =
                std::max(highest, sounding.ground ? position.z() - sounding.ground->height : 0);
        detour += 2 * highest;
    }
    return {-reach, reach + detour};
}

//! The taps that best give a response known at some tones.
struct Fit {
    Eigen::VectorXd lengths, offsets;
    Eigen::MatrixXcd to_taps;

    Fit(int taps, double middle, double bandwidth)
        : lengths(Eigen::VectorXd::LinSpaced(taps, 1 - taps, taps - 1).array() *
                      (speed_of_light / (2 * oversampling * bandwidth)) +
                  middle),
          offsets(taps * 5 / 4 + 2)
    {
        for (int tone = 0; tone < offsets.size(); ++tone)
            offsets[tone] = bandwidth / 2 * chebyshev_node(tone, offsets.size());
        const Eigen::MatrixXcd basis = delays(offsets, lengths);
        Eigen::MatrixXcd gram = basis.adjoint() * basis;
        gram.diagonal().array() += ridge * offsets.size();
        to_taps = gram.llt().solve(basis.adjoint());
    }

    //! The worst of any single path's root-mean-square errors over the band.
    double error(const std::array<double, 2>& range, double bandwidth) const
    {
        const auto paths = Eigen::VectorXd::LinSpaced(17, range[0], range[1]);
        const auto tones =
            Eigen::VectorXd::LinSpaced(3 * lengths.size(), -bandwidth / 2, bandwidth / 2);
        const Eigen::MatrixXcd errors =
            delays(tones, lengths) * (to_taps * delays(offsets, paths)) - delays(tones, paths);
        return errors.colwise().norm().maxCoeff() / std::sqrt(tones.size());
    }
};

Fit fewest_taps(const std::array<double, 2>& range, double bandwidth)
{
    const double least = oversampling * (range[1] - range[0]) * bandwidth / speed_of_light + 2;
    for (double taps = std::floor(least); taps <= most_taps; ++taps)
        if (Fit fit(taps, (range[0] + range[1]) / 2, bandwidth);
            fit.error(range, bandwidth) < tolerance)
            return fit;
    throw std::domain_error("a mesh target's echo would need more than " +
                            std::to_string(most_taps) +
                            " delay taps; use a narrower band, or a smaller target");
}

} // namespace

TappedEchoes::TappedEchoes(std::vector<MeshTarget> targets, Sounding sounding, Band band,
                           double gain, double step)
    : band(band), step(step)
{
    const Fit fit = fewest_taps(excess_range(targets, sounding), band.width);
    excess_lengths.assign(fit.lengths.begin(), fit.lengths.end());
    sounding.frequencies.clear();
    for (const double offset : fit.offsets)
        sounding.frequencies.push_back(band.carrier + offset);
    std::swap(sounding.receivers, sounding.transmitters); // by reciprocity, for the order of pairs
    echoes = std::make_unique<MovingEchoes>(std::move(targets), std::move(sounding),
                                            (gain * fit.to_taps.transpose()).cast<Sample>());
}

} // namespace nfisac
