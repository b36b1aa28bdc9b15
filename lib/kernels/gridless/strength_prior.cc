#include "strength_prior.h"

namespace nfisac::gridless {
namespace {

constexpr float weakest = 3, level_ratio = 3.5;
constexpr float first_rate = 0.3, least_rate = 0.003;

const StrengthPrior::Levels means =
    weakest * pow(level_ratio, StrengthPrior::Levels::LinSpaced(0, 15));
//! With a path and the noise, a beam's energy is exponential with the inverse of these as its mean.
const StrengthPrior::Levels decays = (1 + means).inverse();

} // namespace

StrengthPrior::StrengthPrior() : shrinkages_(means * decays), rates_(Levels::Constant(first_rate))
{
}

StrengthPrior::Evidence StrengthPrior::weigh(double energy) const
{
    const Levels exponents = -static_cast<float>(energy) * (decays - decays.minCoeff());
    const Levels densities = rates_ * decays * exponents.max(-50).exp();
    const Levels levels = densities / densities.sum();
    const double log_ratio =
        energy * (1 - decays.minCoeff()) + std::log(densities.sum() / rates_.sum());
    return {log_ratio, (levels * shrinkages_).sum(), levels};
}

double StrengthPrior::energy_for(double log_ratio) const
{
    double energy = std::max(log_ratio, 1.0);
    for (int step = 0; step < 4; ++step) { // Newton's method: the slope is the shrinkage
        const Evidence evidence = weigh(energy);
        energy = std::max(0.0, energy - (evidence.log_ratio - log_ratio) / evidence.shrinkage);
    }
    return energy;
}

void StrengthPrior::learn(const Levels& counts, double least_energy)
{
    const Levels unseen = rates_ * (1 - (-static_cast<float>(least_energy) * decays).exp());
    // Falling more slowly than 1/n makes up for the small steps of expectation maximisation.
    channels_ = std::min(channels_ + 1, 5000);
    const float step = std::pow(channels_ + 16, -0.65);
    rates_ = (rates_ + step * (counts + unseen - rates_)).max(least_rate);
}

} // namespace nfisac::gridless
