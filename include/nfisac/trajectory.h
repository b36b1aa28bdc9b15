#pragma once

#include <nfisac/types.h>

#include <cstdint>
#include <optional>

namespace nfisac {

struct Motion {
    Vector3 position;
    Vector3 velocity;
};

//! A change of course from the start of a symbol. What is left out carries on.
struct Move {
    std::int64_t symbol;
    double time;
    std::optional<Vector3> position;
    std::optional<Vector3> velocity;
};

//! Straight-line motion between moves.
class Trajectory
{
public:
    //! From the position and velocity at time zero.
    Trajectory(const Vector3& position, const Vector3& velocity);

    //! The motion at `time`, on the course that holds during `symbol`.
    Motion at(std::int64_t symbol, double time) const;

    //! Moves may be added in any order.
    void add(const Move& move);

    //! Bounds memory, by keeping only the latest of the moves made before `symbol`.
    void forget_before(std::int64_t symbol);

private:
    struct Leg {
        Move move;
        Motion start;

        Motion at(double time) const;
    };

    std::vector<Leg>::const_iterator first_leg_after(std::int64_t symbol) const;

    std::vector<Leg> legs_;
};

} // namespace nfisac
