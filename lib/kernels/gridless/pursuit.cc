#include "pursuit.h"
#include "visibility.h"

namespace nfisac::gridless {
namespace {

constexpr double path_odds = 1.5;   // at which a cell becomes a path to be fitted
constexpr double tolerance = 0.3;   // of each fit, in the logarithm of the posterior
constexpr double rough_share = 0.1; // of the weakest new path, once there are more than a few
constexpr std::size_t few_paths = 5;
// Of the observation's energy. A float's rounding would pass for paths below it.
constexpr double least_floor = 1e-8;
// As shares of the energy that a new path needs: the leftover in a path's beam that earns a trial
// of two paths there, and what that trial must then explain.
constexpr double split_trial = 0.45, split_proof = 0.85;
constexpr std::size_t delays_searched = 6;
// A round finds paths at several delays. One that is still finding them after these is in diffuse
// scattering, which the subcarriers' common components explain far more cheaply.
constexpr std::size_t most_wideband_rounds = 7;
constexpr double most_narrowband_paths = 40, most_wideband_paths = 32;

template <typename Predicate>
bool erase_if(std::vector<Candidate>& paths, Predicate predicate)
{
    const std::size_t before = paths.size();
    paths.erase(std::remove_if(paths.begin(), paths.end(), predicate), paths.end());
    return paths.size() < before;
}

std::vector<Candidate> joined(std::vector<Candidate> paths, const std::vector<Candidate>& more)
{
    paths.insert(paths.end(), more.begin(), more.end());
    return paths;
}

} // namespace

Pursuit::Pursuit(const SearchGrid& grid, const Beliefs& beliefs, PathFit& fit)
    : grid_(grid), geometry_(grid.geometry), beliefs_(beliefs), fit_(fit),
      beams_(grid, beliefs.places), delays_(geometry_),
      most_paths_(std::min(geometry_.is_wideband() ? most_wideband_paths : most_narrowband_paths,
                           geometry_.values / geometry_.parameters))
{
}

void Pursuit::run(const Setting& setting)
{
    setting_ = setting;
    log_paths_ = std::log(setting.other_paths / delays_.bins);
    typical_log_share_ = -std::log(std::max(1.0, 0.5 * grid_.bins * beliefs_.places.busy_rings()));
    least_energy_ = energy_for(path_odds);

    const std::size_t rounds = geometry_.is_wideband() ? most_wideband_rounds : 2 * most_paths_;
    for (std::size_t round = 0; round < rounds; ++round) {
        const std::vector<Candidate> found = search();
        const auto reshaped = with_new_reach(found);
        if (found.empty() && !reshaped) {
            if (split_a_path())
                continue;
            return;
        }
        const double energy_before = fit_.residual_energy();
        // While strong paths are still being found, the last digits of a fit do not matter.
        double weakest = found.empty() ? 0 : INFINITY;
        for (const Candidate& path : found)
            weakest = std::min(weakest, fit_.energy(path) / noise_);
        tolerance_ = std::max(tolerance, fit_.paths.size() < few_paths ? 0 : rough_share * weakest);
        adopt(joined(fit_.paths, found));
        if (reshaped) {
            // Two paths in one beam look much like one that stops short, until both are fitted.
            const std::vector<Candidate> plain = fit_.paths;
            const double plain_energy = fit_.residual_energy(), plain_floor = detection_floor();
            adopt(*reshaped);
            const double saving =
                (plain_energy - fit_.residual_energy()) / std::min(plain_floor, detection_floor());
            if (saving < description_length(fit_.paths) - description_length(plain))
                adopt(plain);
        }
        if (energy_before - fit_.residual_energy() < noise_)
            break;
    }
    search();
}

double Pursuit::floor(double explained, std::size_t further) const
{
    const double freedom = geometry_.freedom(fit_.paths.size() + further);
    const double left = std::max(fit_.residual_energy() - explained, 1e-14) / freedom;
    return beliefs_.floors.estimate(left * setting_.power, freedom, setting_.noise_variance) /
           setting_.power;
}

double Pursuit::detection_floor(double explained, std::size_t further) const
{
    return std::max(floor(explained, further), least_floor * geometry_.values);
}

double Pursuit::energy_for(double odds) const
{
    return beliefs_.strengths.energy_for(std::log(odds) - log_odds());
}

Candidate Pursuit::candidate(const Place& place, double delay) const
{
    Candidate path{{0, place, delay, 0, geometry_.antennas}, {}, {}};
    beliefs_.loosen(path);
    return path;
}

Candidate Pursuit::candidate(const Cell& cell, double delay) const
{
    Place place = grid_.direction(cell.bin);
    place[0] += cell.bin_offset * grid_.bin_volume;
    place[geometry_.axes] = beliefs_.places.inverse_distance(place, cell.ring + cell.ring_offset);
    return candidate(place, delay);
}

//! New paths in the residual. It also sets `noise_`, to the floor that they would leave.
std::vector<Candidate> Pursuit::search()
{
    const double scan_noise = detection_floor();
    std::vector<Peak> found = peaks(scan_noise);
    double explained = 0;
    for (const Peak& peak : found)
        explained += peak.cell.energy() * scan_noise;
    noise_ = detection_floor(std::min(explained, 0.99 * fit_.residual_energy()), found.size());

    std::vector<Candidate> paths;
    for (auto& [cell, path] : found) {
        const double score = cell.energy() * scan_noise / noise_ + cell.log_share;
        if (score < score_for(least_energy_) || fit_.paths.size() + paths.size() == most_paths_)
            continue;
        path.gain = fit_.best_gain(path);
        sharpen(path, cell);
        if (fit_.energy(path) > noise_)
            paths.push_back(path);
    }
    if (paths.empty())
        noise_ = detection_floor();
    return paths;
}

std::vector<Pursuit::Peak> Pursuit::peaks(double noise)
{
    // In a small observation a path is much of the floor, which falls once it is counted.
    const double threshold =
        score_for(least_energy_ / (geometry_.values < 8 * least_energy_ ? 3 : 1));
    std::vector<Peak> all;
    for (const int bin : delays_.scan(fit_.residual(), delays_searched)) {
        beams_.scan(delays_.snapshot(bin), beliefs_.calibration.elements().gains, noise, threshold);
        const std::size_t at_other_delays = all.size();
        for (const Cell& cell : beams_.peaks(threshold)) {
            const Peak peak{cell, candidate(cell, delays_.delay(bin))};
            const auto hides_it = [&](const Peak& other) { return is_sidelobe(peak, other); };
            if (std::none_of(all.begin(), all.begin() + at_other_delays, hides_it))
                all.push_back(peak);
        }
    }
    return all;
}

/*!
 * Close to a line, a wave's curvature changes along it, and the search's parabola fits only a
 * stretch. This tries the sphere that touches the parabola at each point of the line.
 */
void Pursuit::sharpen(Candidate& path, const Cell& cell)
{
    const double curvature = cell.ring * grid_.ring_step, radius = geometry_.extents[0] / 2;
    const double cosine = grid_.direction(cell.bin)[0];
    const double cubic_phase = pi * curvature * curvature * std::pow(radius, 3) *
                               (std::abs(cosine) + 0.1) / (1.05 - cosine * cosine);
    if (geometry_.axes > 1 || cubic_phase < 1.5)
        return;
    const int points = std::min(2 * cubic_phase + 2, 200.0);
    for (int n = 0; n <= points; ++n) {
        const double touching = radius * (2.0 * n / points - 1),
                     seen = cosine - curvature * touching;
        if (std::abs(seen) >= 1)
            continue;
        const double distance = (1 - seen * seen) / curvature, along = touching + distance * seen;
        const double inverse = 1 / std::hypot(along, distance * std::sqrt(1 - seen * seen));
        Candidate other = candidate(Place{{along * inverse, inverse}}, path.delay);
        other.gain = fit_.best_gain(other);
        if (std::norm(other.gain) > std::norm(path.gain))
            path = other;
    }
}

//! Whether a peak may be no more than the sidelobe of one at another delay.
bool Pursuit::is_sidelobe(const Peak& peak, const Peak& of) const
{
    const double blur = SearchGrid::blur * std::abs(peak.cell.ring - of.cell.ring);
    const double beams =
        grid_.is_filled_line ? geometry_.beams(peak.path.place, of.path.place) - blur : 0;
    const double apart =
        std::max(1.0, beams / 2) * std::max(1.0, delays_.cells(peak.path.delay, of.path.delay));
    return apart < 3 || peak.cell.energy() < of.cell.energy() * std::max(1 / (apart * apart), 1e-3);
}

//! The paths, if for any a shorter or longer run of antennas explains more than new paths beside
//! it.
std::optional<std::vector<Candidate>> Pursuit::with_new_reach(std::vector<Candidate> found)
{
    std::optional<std::vector<Candidate>> paths;
    for (std::size_t i = 0; i < fit_.paths.size(); ++i) {
        const Candidate& path = fit_.paths[i];
        const Run run = best_run(geometry_, path, fit_.shape(i), noise_);
        const int new_edges =
            geometry_.edges(run.begin, run.end) - geometry_.edges(path.begin, path.end);
        const auto is_beside = [&](const Candidate& other) {
            return !grid_.is_filled_line ||
                   geometry_.beams(path.place, other.place) < cluster_beams;
        };
        const auto is_better = [&](const Candidate& other) {
            return fit_.energy(other) > run.improvement * (is_beside(other) ? 1 : 10);
        };
        if (!(run.improvement / noise_ > std::max(new_edges * edge_cost(), 1.0)) ||
            std::any_of(found.begin(), found.end(), is_better))
            continue;
        if (!paths)
            paths = fit_.paths;
        Candidate& changed = (*paths)[i];
        std::tie(changed.begin, changed.end, changed.gain) = std::tie(run.begin, run.end, run.gain);
        erase_if(found, is_beside);
    }
    return paths ? std::optional(joined(*paths, found)) : std::nullopt;
}

//! A fit absorbs most of a second path in its beam, so a small leftover there is worth a trial.
bool Pursuit::split_a_path()
{
    if (!grid_.is_filled_line || geometry_.is_wideband() || fit_.paths.size() == most_paths_)
        return false;
    Cell best{0, 0, 0, 0};
    for (const Candidate& path : fit_.paths)
        if (const Cell cell = beams_.best_around(path.place); cell.energy() > best.energy())
            best = cell;
    if (best.energy() < split_trial * least_energy_)
        return false;
    Candidate path = candidate(best);
    path.gain = fit_.best_gain(path);
    return fit_.try_adding(path, split_proof * least_energy_, noise_, tolerance / 3);
}

//! Fits these paths, and drops those that turn out too weak.
void Pursuit::adopt(std::vector<Candidate> paths)
{
    fit_.paths = std::move(paths);
    for (Candidate& path : fit_.paths)
        beliefs_.loosen(path);
    fit_.refine(noise_, tolerance_);
    const double least = 0.6 * least_energy_ * detection_floor();
    if (erase_if(fit_.paths, [&](const Candidate& path) { return !(fit_.energy(path) > least); }))
        fit_.refine(noise_, tolerance_);
}

//! The energy, over the noise, that paths and their edges must explain to be worth having.
double Pursuit::description_length(const std::vector<Candidate>& paths) const
{
    double sum = 0;
    for (const Candidate& path : paths)
        sum += least_energy_ + geometry_.edges(path.begin, path.end) * edge_cost();
    return sum;
}

double Pursuit::edge_cost() const
{
    return std::log(geometry_.antennas / std::max(beliefs_.edge_chance.value, 0.01));
}

} // namespace nfisac::gridless
