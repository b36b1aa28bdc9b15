#pragma once

#include "beam_search.h"
#include "beliefs.h"
#include "delay_search.h"

namespace nfisac::gridless {

//! Paths within so many beams of each other are taken to be rival readings of one thing.
inline constexpr int cluster_beams = 8;

//! Finds the paths that stand above the floor of an observation, with no help from targets.
class Pursuit
{
public:
    Pursuit(const SearchGrid& grid, const Beliefs& beliefs, PathFit& fit);

    //! What holds for one observation, which the fit has at unit power.
    struct Setting {
        double power;
        //! At the observation's own scale, or NaN.
        double noise_variance;
        //! How many paths it is expected to have that come from no target.
        double other_paths;
    };

    void run(const Setting& setting);

    //! The variance of what is white in the fit's residual, if further paths explain so much of it.
    double floor(double explained = 0, std::size_t further = 0) const;
    //! The floor against which paths were judged.
    double noise() const { return noise_; }

    //! The logarithm of the odds for a path in a cell with this share, or else in a typical one.
    double log_odds(double log_share) const { return log_paths_ + log_share; }
    double log_odds() const { return log_odds(typical_log_share_); }
    //! The energy, over the noise, that raises a typical cell to these odds.
    double energy_for(double odds) const;
    double score_for(double energy) const { return energy + typical_log_share_; }

    Candidate candidate(const Place& place, double delay = 0) const;
    Candidate candidate(const Cell& cell, double delay = 0) const;

    //! After `run` it holds the search of the last residual.
    const BeamSearch& beams() const { return beams_; }

private:
    struct Peak {
        Cell cell;
        Candidate path;
    };

    double detection_floor(double explained = 0, std::size_t further = 0) const;
    std::vector<Candidate> search();
    std::vector<Peak> peaks(double noise);
    void sharpen(Candidate& path, const Cell& cell);
    bool is_sidelobe(const Peak& peak, const Peak& of) const;
    std::optional<std::vector<Candidate>> with_new_reach(std::vector<Candidate> found);
    bool split_a_path();
    void adopt(std::vector<Candidate> paths);
    double description_length(const std::vector<Candidate>& paths) const;
    double edge_cost() const;

    const SearchGrid& grid_;
    const Geometry& geometry_;
    const Beliefs& beliefs_;
    PathFit& fit_;
    BeamSearch beams_;
    DelaySearch delays_;
    const std::size_t most_paths_;

    Setting setting_{};
    double noise_ = 0, tolerance_ = 0, log_paths_ = 0, typical_log_share_ = 0, least_energy_ = 0;
};

} // namespace nfisac::gridless
