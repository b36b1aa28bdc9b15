#include <nfisac/trajectory.h>

#include <algorithm>
#include <stdexcept>

namespace nfisac {

constexpr std::ptrdiff_t remembered_moves = 1024;

Trajectory::Trajectory(const Vector3& position, const Vector3& velocity)
    : legs_{{{0, 0.0, position, velocity}, {position, velocity}}}
{
}

Motion Trajectory::Leg::at(double time) const
{
    return {start.position + (time - move.time) * start.velocity, start.velocity};
}

std::vector<Trajectory::Leg>::const_iterator Trajectory::first_leg_after(std::int64_t symbol) const
{
    const auto leg = std::partition_point(
        legs_.begin(), legs_.end(), [&](const Leg& leg) { return leg.move.symbol <= symbol; });
    if (leg == legs_.begin())
        throw std::out_of_range("that item is too far back: only the last " +
                                std::to_string(remembered_moves) + " moves of a body are kept");
    return leg;
}

Motion Trajectory::at(std::int64_t symbol, double time) const
{
    return std::prev(first_leg_after(symbol))->at(time);
}

void Trajectory::add(const Move& move)
{
    // Later legs may carry on from this one, so they are laid again.
    const auto added = legs_.insert(first_leg_after(move.symbol), {move, legs_.front().start});
    for (auto leg = added; leg != legs_.end(); ++leg) {
        const Motion carried = std::prev(leg)->at(leg->move.time);
        leg->start = {leg->move.position.value_or(carried.position),
                      leg->move.velocity.value_or(carried.velocity)};
    }
}

void Trajectory::forget_before(std::int64_t symbol)
{
    const auto past = first_leg_after(symbol) - legs_.cbegin();
    if (past > remembered_moves)
        legs_.erase(legs_.begin(), legs_.begin() + (past - remembered_moves));
}

} // namespace nfisac
