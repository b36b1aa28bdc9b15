#include "posterior.h"
#include "visibility.h"

namespace nfisac::gridless {
namespace {

constexpr double faint_odds = 0.004; // at which a cell is worth any weight
constexpr std::size_t most_faint_cells = 192;
constexpr double tolerance = 0.02; // of the last fit, in the logarithm of the posterior
// A path within so many beams hides a target's. The cost is the logarithm of the Occam factor.
constexpr double hiding_beams = 1.5, hidden_path_cost = 4;
constexpr double least_hint = 1;     // of the noise: what a hidden path must leave, to be tried
constexpr double common_edges = 0.1; // a chance at which even a whole path may have one
constexpr double negligible = 1e-3;  // of the noise: a smaller change is not made

//! A path that may be there, too weak to be fitted.
struct Faint {
    PointPath path;
    int ring;
    double log_odds;
    StrengthPrior::Evidence evidence{};
};

struct Posterior {
    void take_mean()
    {
        list_faint_cells();
        std::vector<int> unmatched;
        for (std::size_t target = 0; target < targets.size(); ++target)
            if (!match(target))
                unmatched.push_back(target);
        fit.descend(noise, tolerance);
        for (const int target : unmatched)
            look_at(target);
        learn_from_paths();
        soften_edges();
        add_faint_paths();
        shrink_fitted_paths();
        beliefs.strengths.learn(counts, faint_energy);
    }

    void list_faint_cells()
    {
        if (!geometry.is_wideband())
            for (const Cell& cell :
                 pursuit.beams().cells_above(pursuit.score_for(faint_energy), most_faint_cells))
                faint.push_back(
                    {pursuit.candidate(cell), cell.ring, pursuit.log_odds(cell.log_share)});
    }

    //! Pins the path that comes from a target. Returns false if there may yet be an unseen one.
    bool match(int index)
    {
        const Target& target = targets[index];
        const SensingPrior::Match match =
            beliefs.sensing.match(geometry, target, fit, beliefs.places, other_paths);
        if (match.chances.sum() > 0.5) {
            fit.paths[match.path].target = index;
            SensingPrior::pin(geometry, target, match.chances, fit.paths[match.path]);
        } else if (!geometry.is_wideband() &&
                   beliefs.sensing.odds_in_beam(geometry, target).any()) {
            return false;
        }
        beliefs.sensing.learn(match.chances);
        return true;
    }

    //! A path from the target may be hidden in another's beam, or else be faint.
    void look_at(int index)
    {
        const Target& target = targets[index];
        const SensingPrior::Factors odds = beliefs.sensing.odds_in_beam(geometry, target);
        Candidate path = pursuit.candidate(target.place);
        path.target = index;
        const auto hides_it = [&](const Candidate& other) {
            return geometry.beams(other.place, path.place) < hiding_beams;
        };
        if (std::any_of(fit.paths.begin(), fit.paths.end(), hides_it)) {
            path.gain = fit.best_gain(path);
            SensingPrior::pin(geometry, target, odds, path);
            const double least_gain = hidden_path_cost - std::log(odds.sum());
            if (fit.energy(path) > least_hint * noise &&
                fit.try_adding(path, least_gain, noise, tolerance))
                return beliefs.sensing.learn(odds / odds.sum());
        }
        faint.push_back(
            {path, grid.rings ? grid.nearest_ring(target.place) : 0, std::log(odds.sum())});
    }

    void learn_from_paths()
    {
        beliefs.calibration.learn(fit, noise);
        for (std::size_t i = 0; i < fit.paths.size(); ++i) {
            const Candidate& path = fit.paths[i];
            beliefs.places.learn(path.place, fit.covariance(i)(geometry.axes, geometry.axes));
            beliefs.edge_chance.add(geometry.edges(path.begin, path.end) / 2.0);
        }
        beliefs.structure.add(!fit.paths.empty());
    }

    //! Many tones leave no doubt where an edge is.
    void soften_edges()
    {
        const double chance = std::max(beliefs.edge_chance.value, 0.01);
        for (std::size_t i = 0; i < fit.paths.size() && !geometry.is_wideband(); ++i)
            if (const Candidate& path = fit.paths[i];
                chance > common_edges || geometry.edges(path.begin, path.end))
                fit.soften(i, reach_chances(geometry, path, fit.shape(i), noise, chance));
    }

    void add_faint_paths()
    {
        std::vector<double> odds;
        for (Faint& one : faint) {
            one.path.gain = fit.best_gain(one.path);
            one.evidence = beliefs.strengths.weigh(fit.energy(one.path) / noise);
            odds.push_back(std::exp(std::min(one.evidence.log_ratio + one.log_odds, 600.0)));
        }
        const std::vector<double> rivals = rival_odds(odds);
        for (std::size_t i = 0; i < faint.size(); ++i) {
            const double chance = odds[i] / (1 + odds[i] + rivals[i]);
            PointPath& path = faint[i].path;
            if (path.target >= 0) {
                const SensingPrior::Factors prior =
                    beliefs.sensing.odds_in_beam(geometry, targets[path.target]);
                beliefs.sensing.learn(chance * prior / prior.sum());
            }
            if (path.target < 0 || fit.energy(path) > faint_energy * noise)
                counts += static_cast<float>(chance) * faint[i].evidence.levels;
            add(path, chance * faint[i].evidence.shrinkage);
        }
    }

    //! Cells that overlap are rival places for one path. For each, the sum of its rivals' odds.
    std::vector<double> rival_odds(const std::vector<double>& odds) const
    {
        std::vector<double> rivals(faint.size());
        for (std::size_t a = 0; a < faint.size(); ++a)
            for (std::size_t b = 0; b < a; ++b) {
                const double overlap =
                    0.9 + SearchGrid::blur / 2 * std::abs(faint[a].ring - faint[b].ring);
                if (geometry.beams(faint[a].path.place, faint[b].path.place) < overlap) {
                    rivals[a] += odds[b];
                    rivals[b] += odds[a];
                }
            }
        return rivals;
    }

    //! By the prior on its gain, by the doubt that it is there, and by the doubt about where.
    void shrink_fitted_paths()
    {
        for (const PointPath& path : fit.paths) {
            const double energy = fit.energy(path) / noise;
            const StrengthPrior::Evidence evidence = beliefs.strengths.weigh(energy);
            const double chance =
                path.target >= 0
                    ? 1
                    : 1 / (1 + std::exp(-evidence.log_ratio - pursuit.log_odds() - 0.5));
            const double focus =
                path.target >= 0 ? 1 : std::max(0.0, 1 - (geometry.parameters - 2) / (2 * energy));
            counts += static_cast<float>(chance) * evidence.levels;
            add(path, evidence.shrinkage * chance * focus - 1);
        }
    }

    void add(PointPath path, double share)
    {
        path.gain *= share;
        if (fit.energy(path) > negligible * noise)
            fit.subtract(path);
    }

    const SearchGrid& grid;
    const Pursuit& pursuit;
    const std::vector<Target>& targets;
    const double other_paths;
    PathFit& fit;
    Beliefs& beliefs;

    const Geometry& geometry = grid.geometry;
    const double noise = pursuit.noise();
    const double faint_energy = pursuit.energy_for(geometry.is_wideband() ? 1 : faint_odds);
    std::vector<Faint> faint{};
    StrengthPrior::Levels counts = StrengthPrior::Levels::Zero();
};

} // namespace

void take_posterior_mean(const SearchGrid& grid, const Pursuit& pursuit,
                         const std::vector<Target>& targets, double other_paths, PathFit& fit,
                         Beliefs& beliefs)
{
    Posterior{grid, pursuit, targets, other_paths, fit, beliefs}.take_mean();
}

} // namespace nfisac::gridless
