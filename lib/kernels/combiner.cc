#include "inner_product.h"
#include <nfisac/combiner.h>

#include <Eigen/Cholesky>

#include <limits>
#include <stdexcept>

namespace nfisac {

// Without noise, two users on one channel would leave nothing to invert. This is float's noise.
constexpr double least_noise_share = 1e-6;

MmseCombiner::MmseCombiner(int antennas, int users, int subcarriers)
    : antennas(antennas), users(users), subcarriers(subcarriers)
{
    if (antennas < 1 || users < 1 || subcarriers < 1)
        throw std::invalid_argument("the combiner needs an antenna, a user and a subcarrier");
    weights_.setZero(antennas, users * subcarriers);
    variances_.setConstant(users, subcarriers, std::numeric_limits<float>::infinity());
}

void MmseCombiner::set_channels(int subcarrier, const Sample* channels, double noise_variance)
{
    const auto channel = Eigen::MatrixXcf::Map(channels, antennas, users);
    Eigen::MatrixXcd gram(users, users);
    for (int row = 0; row < users; ++row)
        for (int column = 0; column < users; ++column)
            gram(row, column) =
                inner_product(channels + row * antennas, channels + column * antennas, antennas);
    const Eigen::VectorXd noise = (least_noise_share * gram.diagonal().real())
                                      .cwiseMax(noise_variance)
                                      .cwiseMax(std::numeric_limits<float>::min());
    gram.diagonal() += noise;
    const Eigen::MatrixXcd inverse = gram.llt().solve(Eigen::MatrixXcd::Identity(users, users));

    for (int user = 0; user < users; ++user) {
        const double error = noise[user] * inverse(user, user).real(), gain = 1 - error;
        auto weights = weights_.col(subcarrier * users + user);
        if (gain > least_noise_share) {
            weights.noalias() = channel * (inverse.col(user) / gain).cast<Sample>();
            variances_(user, subcarrier) = error / gain;
        } else {
            weights.setZero();
            variances_(user, subcarrier) = std::numeric_limits<float>::infinity();
        }
    }
}

void MmseCombiner::combine(int subcarrier, const Sample* snapshot, Sample* symbols,
                           float* variances) const
{
    for (int user = 0; user < users; ++user) {
        symbols[user] = inner_product(&weights_(0, subcarrier * users + user), snapshot, antennas);
        variances[user] = variances_(user, subcarrier);
    }
}

} // namespace nfisac
