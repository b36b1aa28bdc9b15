#pragma once

#include <nfisac/types.h>

#include <array>

namespace nfisac {

//! A convex polygon with few corners.
template <typename Point>
class Polygon
{
public:
    static constexpr int capacity = 16;

    Polygon() {}
    Polygon(std::initializer_list<Point> corners)
    {
        for (const Point& corner : corners)
            add(corner);
    }
    Polygon(const Polygon& other) { *this = other; }
    Polygon& operator=(const Polygon& other)
    {
        size_ = other.size_;
        for (int i = 0; i < size_; ++i)
            corners_[i] = other[i];
        return *this;
    }

    int size() const { return size_; }
    bool empty() const { return size_ < 3; }
    const Point& operator[](int i) const { return corners_[i]; }
    const Point* begin() const { return corners_.data(); }
    const Point* end() const { return begin() + size_; }

    //! `is_wanted` saves a branch that could not be predicted.
    void add(const Point& corner, bool is_wanted = true)
    {
        corners_[size_] = corner;
        size_ += is_wanted & (size_ < capacity - 1);
    }

    //! Each cut may add a corner, so this leaves room for a few.
    bool is_crowded() const { return size_ > capacity / 2; }

    std::array<Polygon, 2> halves() const
    {
        std::array<Polygon, 2> parts;
        for (int i = 0; i <= size_ / 2; ++i)
            parts[0].add(corners_[i]);
        for (int i = size_ / 2; i <= size_; ++i)
            parts[1].add(corners_[i % size_]);
        return parts;
    }

    //! The parts where a linear `height` is positive, and is not. Within `slack` it is zero.
    template <typename Height>
    void cut(const Height& height, double slack, Polygon& above, Polygon& below) const
    {
        double heights[capacity], least = 0, most = 0;
        for (int i = 0; i < size_; ++i) {
            const double value = height(corners_[i]);
            heights[i] = std::abs(value) > slack ? value : 0;
            least = std::min(least, heights[i]);
            most = std::max(most, heights[i]);
        }
        above.size_ = below.size_ = 0;
        if (least == 0 || most == 0) {
            (most > 0 ? above : below) = *this;
            return;
        }
        for (int last = size_ - 1, i = 0; i < size_; last = i++) {
            if (heights[last] * heights[i] < 0) {
                const double share = heights[last] / (heights[last] - heights[i]);
                const Point crossing = corners_[last] + share * (corners_[i] - corners_[last]);
                above.add(crossing);
                below.add(crossing);
            }
            above.add(corners_[i], heights[i] >= 0);
            below.add(corners_[i], heights[i] <= 0);
        }
    }

    template <typename Height>
    std::array<Polygon, 2> cut(const Height& height) const
    {
        std::array<Polygon, 2> parts;
        cut(height, 0, parts[0], parts[1]);
        return parts;
    }

private:
    std::array<Point, capacity> corners_;
    int size_ = 0;
};

using Facet = Polygon<Vector3>;

} // namespace nfisac
