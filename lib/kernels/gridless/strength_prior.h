#pragma once

#include <Eigen/Core>

namespace nfisac::gridless {

/*!
 * How many paths a channel has at each level of strength, learned by online expectation
 * maximisation. A path of a level has a Gaussian gain. Energies are in units of the noise.
 */
class StrengthPrior
{
public:
    using Levels = Eigen::Array<float, 16, 1>;

    //! What a beam's energy says about a path there.
    struct Evidence {
        //! The logarithm of how much likelier the energy is with a path than without.
        double log_ratio;
        //! Given a path: the share of the beam's output that is its own, and each level's chance.
        double shrinkage;
        Levels levels;
    };

    StrengthPrior();

    Evidence weigh(double energy) const;
    //! The energy whose evidence has this `log_ratio`.
    double energy_for(double log_ratio) const;
    //! In a channel, of any strength.
    double paths() const { return rates_.sum(); }

    //! From one channel: the paths that were weighed in it, which are all above `least_energy`.
    void learn(const Levels& counts, double least_energy);

private:
    Levels shrinkages_, rates_;
    int channels_ = 0;
};

} // namespace nfisac::gridless
