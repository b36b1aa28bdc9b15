#pragma once

#include "polygon.h"

#include <Eigen/Geometry>

namespace nfisac {

using Spot = Eigen::Vector2d;
using Outline = Polygon<Spot>;
using Bounds = Eigen::AlignedBox2d;

inline Bounds bounds_of(const Outline& outline)
{
    Bounds bounds;
    for (const Spot& spot : outline)
        bounds.extend(spot);
    return bounds;
}

//! Square cells over a rectangle, each with a list of the outlines that reach into it.
class CellGrid
{
public:
    CellGrid(const Bounds& bounds, double cells) : origin_(bounds.min())
    {
        const Spot sizes = bounds.sizes().cwiseMax(1e-9);
        per_metre_ = std::min(std::sqrt(cells / sizes.prod()), cells / sizes.maxCoeff());
        counts_ = (sizes * per_metre_).cast<int>().array() + 1;
        chunks_.resize(counts_.prod());
    }

    void add(const Outline& outline, int item)
    {
        for_cells(outline, [&](int cell) {
            if (chunks_[cell].count == Chunk::capacity) {
                chunks_.push_back(chunks_[cell]);
                chunks_[cell] = {{}, 0, int(chunks_.size() - 1)};
            }
            chunks_[cell].items[chunks_[cell].count++] = item;
        });
    }

    //! An outline of two corners is a line. An item may come more than once.
    template <typename Visit>
    void for_items(const Outline& outline, const Visit& visit) const
    {
        for_cells(outline,
                  [&](int cell) { any_in(cell, [&](int item) { return visit(item), false; }); });
    }

    template <typename Test>
    bool any_item(const Spot& spot, const Test& test) const
    {
        return any_in(index(spot.y(), 1) * counts_.x() + index(spot.x(), 0), test);
    }

private:
    //! Most lists fit in their first chunk, and so in one cache line.
    struct alignas(64) Chunk {
        static constexpr int capacity = 14;
        int items[capacity];
        int count = 0;
        int next = -1;
    };

    int index(double coordinate, int axis) const
    {
        return std::clamp((coordinate - origin_[axis]) * per_metre_, 0.0, counts_[axis] - 1.0);
    }

    template <typename Test>
    bool any_in(int chunk, const Test& test) const
    {
        for (; chunk >= 0; chunk = chunks_[chunk].next)
            for (int i = 0; i < chunks_[chunk].count; ++i)
                if (test(chunks_[chunk].items[i]))
                    return true;
        return false;
    }

    template <typename Visit>
    void for_cells(const Outline& outline, const Visit& visit) const
    {
        const Bounds bounds = bounds_of(outline);
        const int bottom = index(bounds.min().y(), 1), top = index(bounds.max().y(), 1);
        int left = index(bounds.min().x(), 0), right = index(bounds.max().x(), 0);
        const bool is_thick = top > bottom + 1 && right > left + 1;
        for (int row = bottom; row <= top; ++row) {
            if (is_thick)
                std::tie(left, right) = columns_in(outline, row);
            for (int column = left; column <= right; ++column)
                visit(row * counts_.x() + column);
        }
    }

    std::pair<int, int> columns_in(const Outline& outline, int row) const
    {
        const double low = origin_.y() + row / per_metre_, high = low + 1 / per_metre_;
        double least = INFINITY, most = -INFINITY;
        const Spot* last = outline.end() - 1;
        for (const Spot& spot : outline) {
            const auto [below, above] = std::minmax(spot.y(), last->y());
            if (below <= high && above >= low && below < above) {
                const double slope = (last->x() - spot.x()) / (last->y() - spot.y());
                const double one = spot.x() + slope * (std::max(below, low) - spot.y());
                const double other = spot.x() + slope * (std::min(above, high) - spot.y());
                least = std::min({least, one, other});
                most = std::max({most, one, other});
            }
            last = &spot;
        }
        return {index(least, 0), index(most, 0)};
    }

    Spot origin_;
    double per_metre_;
    Eigen::Vector2i counts_;
    std::vector<Chunk> chunks_;
};

} // namespace nfisac
