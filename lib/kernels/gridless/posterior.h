#pragma once

#include "pursuit.h"

namespace nfisac::gridless {

/*!
 * From the paths that a pursuit found to the mean of the channel's posterior, which it leaves in
 * the fit as the observation less the residual. The beliefs learn from it.
 */
void take_posterior_mean(const SearchGrid& grid, const Pursuit& pursuit,
                         const std::vector<Target>& targets, double other_paths, PathFit& fit,
                         Beliefs& beliefs);

} // namespace nfisac::gridless
