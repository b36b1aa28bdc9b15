#pragma once

#include "running.h"

#include <cmath>

namespace nfisac::gridless {

/*!
 * The variance of what is white in an observation: its noise, and any diffuse scattering.
 *
 * One residual tells it only roughly, so it is pooled with the earlier ones as far as they agree.
 * It is pooled relative to the noise variance where that is known, and else as it is.
 */
class NoiseFloor
{
public:
    //! `mean_power` is a residual's, over so many complex degrees of freedom.
    double estimate(double mean_power, double freedom, double noise_variance) const
    {
        const bool is_known = !std::isnan(noise_variance);
        const Pool& pool = pools_[is_known];
        const double unit = is_known ? noise_variance : 1;
        const double own = std::log(mean_power / unit), own_variance = 1 / freedom;
        const double spread = pool.square.value - pool.mean.value * pool.mean.value;
        const double weight = std::max(0.0, 1 - own_variance / std::max(spread, 1e-30));
        const double reach = most_deviations * std::sqrt(own_variance);
        const double pooled = std::clamp(pool.mean.value + weight * (own - pool.mean.value),
                                         own - reach, own + reach);
        if (is_known)
            return unit * std::exp(std::max(pooled, 0.0));
        return pool.mean.count < fewest_to_pool ? mean_power : std::exp(pooled);
    }

    void learn(double mean_power, double noise_variance)
    {
        const bool is_known = !std::isnan(noise_variance);
        const double own = std::log(mean_power / (is_known ? noise_variance : 1));
        pools_[is_known].mean.add(own);
        pools_[is_known].square.add(own * own);
    }

private:
    static constexpr double most_deviations = 3.5, fewest_to_pool = 4;

    struct Pool {
        Running mean, square;
    };
    Pool pools_[2] = {{{0, 0}, {0, 0}}, {{0, fewest_to_pool}, {0, fewest_to_pool}}};
};

} // namespace nfisac::gridless
