#include "posterior.h"

#include <stdexcept>

namespace nfisac {

using namespace gridless;

namespace {

constexpr int fewest_cluster_antennas = 48;
constexpr double least_roughness = 1, most_roughness = 50;
constexpr double least_structure = 0.25; // far above the rate of false paths
constexpr double certain_energy = 40;    // over the floor
constexpr int refresh_interval = 32;

const Sampling& checked(const Sampling& sampling)
{
    const int axes = sampling.coordinates.cols();
    if (axes < 1 || axes > 3 || sampling.steps.size() != axes || sampling.coordinates.rows() < 2 ||
        !(sampling.steps.minCoeff() > 0) || sampling.tones.size() < 1)
        throw std::invalid_argument(
            "the gridless estimator needs an array with some extent, and a tone");
    return sampling;
}

} // namespace

class GridlessEstimator::Stages
{
public:
    explicit Stages(const Sampling& sampling) : geometry_(sampling) {}

    PathEstimate estimate(const Sample* observed, double noise_variance,
                          const std::vector<Target>& targets, Sample* out)
    {
        const auto in = Eigen::VectorXcf::Map(observed, geometry_.values);
        auto estimate = Eigen::VectorXcf::Map(out, geometry_.values);
        estimate = in;
        const double power = mean_power(observed);
        if (!(power > 1e-70) ||
            !fit_.load(observed, 1 / std::sqrt(power), beliefs_.calibration.elements()))
            return {{}, 0, {}, 0};

        noise_variance = std::max(noise_variance, 1e-14 * power); // NaN stays
        const double paths = beliefs_.strengths.paths();
        const double other_paths =
            std::max(paths - targets.size() * beliefs_.sensing.chance(), 0.05 * paths);
        pursuit_.run({power, noise_variance, other_paths});
        take_posterior_mean(grid_, pursuit_, targets, other_paths, fit_, beliefs_);

        PathEstimate result{
            {fit_.paths.begin(), fit_.paths.end()}, 0, {}, beliefs_.roughness.value};
        // What is left around the clusters is not white.
        const double clustered = mark_clusters(result) *
                                 std::max(result.roughness - least_roughness, 0.0) *
                                 pursuit_.noise();
        const double white =
            std::max(fit_.residual_energy() - clustered, fit_.residual_energy() / 2);
        result.floor = pursuit_.floor(fit_.residual_energy() - white) * power;
        for (PointPath& path : result.paths)
            path.gain *= std::sqrt(power);
        if (!std::isnan(noise_variance) || shows_structure()) {
            for (std::size_t tone = 0; tone < static_cast<std::size_t>(geometry_.tone_count);
                 ++tone)
                join(fit_.residual().from(tone), geometry_.antennas, -std::sqrt(power),
                     out + tone * geometry_.antennas);
            estimate += in;
        }
        learn(white * power, noise_variance);
        return result;
    }

    bool is_settled = false;

    const Calibration& calibration() const { return beliefs_.calibration; }

private:
    double mean_power(const Sample* observed) const
    {
        const auto parts =
            Eigen::VectorXf::Map(reinterpret_cast<const float*>(observed), 2 * geometry_.values);
        return parts.cast<double>().squaredNorm() / geometry_.values;
    }

    //! A white channel cannot be told from noise, and noise now and then passes for a path.
    bool shows_structure() const
    {
        const auto is_certain = [&](const PointPath& path) {
            return fit_.energy(path) > certain_energy * pursuit_.noise();
        };
        return beliefs_.structure.value > least_structure ||
               std::any_of(fit_.paths.begin(), fit_.paths.end(), is_certain);
    }

    //! A cluster is centred on each path that has no stronger centre beside it. Returns how many
    //! there are.
    int mark_clusters(PathEstimate& result)
    {
        if (geometry_.is_wideband() || !grid_.is_filled_line ||
            geometry_.antennas < fewest_cluster_antennas)
            return 0;
        int count = 0;
        const auto is_weaker = [&](const PointPath& a, const PointPath& b) {
            return fit_.energy(a) < fit_.energy(b);
        };
        for (std::vector<PointPath> left = result.paths; !left.empty(); ++count) {
            const PointPath centre = *std::max_element(left.begin(), left.end(), is_weaker);
            const auto members =
                std::remove_if(left.begin(), left.end(), [&](const PointPath& path) {
                    return !(geometry_.beams(centre.place, path.place) > cluster_beams);
                });
            const double fitted_noise = (left.end() - members) * geometry_.parameters / 2.0;
            left.erase(members, left.end());
            const double excess = pursuit_.beams().excess_around(centre.place, cluster_beams);
            beliefs_.roughness.add(std::min(excess + fitted_noise, most_roughness));
            if (result.roughness > least_roughness) {
                result.clusters.resize(result.clusters.size() + geometry_.antennas);
                join(fit_.response(centre), geometry_.antennas, 1,
                     &*(result.clusters.end() - geometry_.antennas));
            }
        }
        return count;
    }

    void learn(double white_energy, double noise_variance)
    {
        beliefs_.floors.learn(white_energy / geometry_.freedom(fit_.paths.size()) + 1e-300,
                              noise_variance);
        const bool is_due = ++channels_ % refresh_interval == 0 ||
                            channels_ < refresh_interval / 2 || geometry_.is_wideband();
        if (is_due && !is_settled) {
            beliefs_.places.refresh();
            beliefs_.calibration.refresh();
        }
    }

    const Geometry geometry_;
    const SearchGrid grid_{geometry_};
    Beliefs beliefs_{grid_};
    PathFit fit_{geometry_};
    Pursuit pursuit_{grid_, beliefs_, fit_};
    long channels_ = 0;
};

GridlessEstimator::GridlessEstimator(const Sampling& sampling)
    : tones(sampling.tones.size()), antennas(sampling.coordinates.rows()),
      axes(sampling.coordinates.cols()), stages_(std::make_unique<Stages>(checked(sampling)))
{
}

GridlessEstimator::~GridlessEstimator() = default;

PathEstimate GridlessEstimator::estimate(const Sample* observed, double noise_variance,
                                         const std::vector<Target>& targets, Sample* estimate)
{
    return stages_->estimate(observed, noise_variance, targets, estimate);
}

void GridlessEstimator::settle() { stages_->is_settled = true; }

Eigen::VectorXcf GridlessEstimator::antenna_gains() const { return stages_->calibration().gains(); }

} // namespace nfisac
