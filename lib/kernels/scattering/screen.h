// Hidden surfaces in two dimensions. A point is (u, v, nearness), all linear over a plane face.
#pragma once

#include "cell_grid.h"

namespace nfisac {

//! A linear function of the screen.
struct Slope {
    Spot gradient;
    double offset;

    double operator()(const Spot& spot) const { return gradient.dot(spot) + offset; }
};

//! A triangle on the screen.
struct Blind {
    //! Of two that coincide, the lower `rank` is in front.
    Blind(const Vector3& a, const Vector3& b, const Vector3& c, int rank);

    bool is_edge_on() const { return !nearness.gradient.allFinite(); }
    Outline outline() const { return {corners[0], corners[1], corners[2]}; }

    std::array<Spot, 3> corners;
    //! About the distance inside each side.
    std::array<Slope, 3> sides;
    Slope nearness;
    double nearest, farthest;
    int rank;
};

//! Holds blinds, and finds what they leave in view.
class Screen
{
public:
    //! About `count` blinds will be looked for within the bounds.
    Screen(const Bounds& bounds, std::size_t count);

    void add(const Blind& blind);

    //! Quick, and when it is in doubt it says no.
    bool hides(const Blind& blind, const Outline& outline) const;

    //! Appends the parts of an outline on `blind` that are in view.
    void uncover(const Blind& blind, const Outline& outline, std::vector<Outline>& parts);

    //! The stretches of a line that are in view, as shares of the way from `start` to `end`.
    const std::vector<std::array<double, 2>>& uncover(const Vector3& start, const Vector3& end);

private:
    //! What rules most blinds out, kept apart from them to stay in the cache.
    struct Entry {
        Eigen::AlignedBox2f bounds;
        float nearest;
        int last_search;
    };

    void list_candidates(const Outline& outline, double farthest);
    void subtract(const Blind& blind, const Outline& outline, std::size_t first, std::size_t end,
                  std::vector<Outline>& parts);

    CellGrid grid_;
    int searches_ = 0;
    std::vector<Entry> entries_;
    std::vector<Blind> blinds_;
    //! A stack of lists: each step of a subtraction narrows the list before it.
    std::vector<int> candidates_;
    std::vector<std::array<double, 2>> hidden_, stretches_;
};

} // namespace nfisac
