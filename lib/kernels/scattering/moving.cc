#include <nfisac/scattering/moving.h>

#include <algorithm>

namespace nfisac {
namespace {

using Box = Eigen::AlignedBox3d;

// Radians between knots at the fastest Doppler shift. A cubic then errs by 1% on that shift, and
// by a sixteenth of that on half of it.
constexpr double knot_phase = 0.8;
// Shadows and amplitudes change too, so knots lie no more than this many metres of travel apart.
constexpr double longest_travel = 0.1;
constexpr std::size_t knots_kept = 6;

Eigen::AngleAxisd heading(const MeshTarget& target) { return {target.yaw, Vector3::UnitZ()}; }

Vector3 position_at(const Motion& course, double time)
{
    return course.position + time * course.velocity;
}

//! The chassis, and then each wheel.
void place(const MeshTarget& target, const Vector3& position, std::vector<PlacedShell>& shells)
{
    const Eigen::Isometry3d pose = Eigen::Translation3d(position) * heading(target);
    shells.push_back({target.chassis.get(), pose, false});
    const double travel = (position - target.start).dot(pose.linear().col(0));
    for (const Wheel& wheel : target.wheels)
        shells.push_back({wheel.shell.get(),
                          pose * Eigen::Translation3d(wheel.centre) *
                              Eigen::AngleAxisd(travel / wheel.radius, Vector3::UnitY()) *
                              Eigen::Translation3d(-wheel.centre),
                          false});
}

bool are_same(const MovingEchoes::Courses& one, const MovingEchoes::Courses& other)
{
    return std::equal(one.begin(), one.end(), other.begin(), [](const Motion& a, const Motion& b) {
        return a.position == b.position && a.velocity == b.velocity;
    });
}

} // namespace

Box MeshTarget::box() const
{
    Box whole = chassis->box;
    for (const Wheel& wheel : wheels)
        whole.extend(wheel.shell->box);
    return whole;
}

Vector3 MeshTarget::middle() const { return heading(*this) * box().center(); }

MovingEchoes::MovingEchoes(std::vector<MeshTarget> targets_, Sounding sounding_,
                           Eigen::MatrixXcf mixing)
    : targets(std::move(targets_)), sounding(std::move(sounding_)), mixing_(std::move(mixing)),
      knots_(targets.size())
{
    for (const Vector3& position : sounding.receivers.positions)
        arrays_[0].extend(position);
    for (const Vector3& position : sounding.transmitters.positions)
        arrays_[1].extend(position);
}

double MovingEchoes::central_length(std::size_t target, const Vector3& position) const
{
    const Vector3 middle = position + targets[target].middle();
    return (middle - arrays_[0].center()).norm() + (middle - arrays_[1].center()).norm();
}

double MovingEchoes::knot_interval(std::size_t index, Part part, const Courses& courses,
                                   double time) const
{
    const MeshTarget& target = targets[index];
    const Vector3 position = position_at(courses[index], time), &velocity = courses[index].velocity;
    const Box box = target.box();
    double spread = 0; // m/s of path length, about that of the central path
    for (Box array : arrays_) {
        const double central =
            (position + target.middle() - array.center()).normalized().dot(velocity);
        if (sounding.ground)
            array.min().z() = 2 * sounding.ground->height - array.max().z();
        double most = 0;
        for (int i = 0; i < 64; ++i) {
            const Vector3 corner = position + heading(target) * box.corner(Box::CornerType(i / 8));
            const Vector3 ray = corner - array.corner(Box::CornerType(i % 8));
            most = std::max(most, std::abs(ray.normalized().dot(velocity) - central));
        }
        spread += most;
    }
    if (part == Part::wheels)
        spread += 2 * std::abs(velocity.dot(heading(target) * Vector3::UnitX()));
    const double highest =
        *std::max_element(sounding.frequencies.begin(), sounding.frequencies.end());
    double interval = knot_phase * speed_of_light / (2 * pi * highest * spread);
    for (const Motion& course : courses)
        interval = std::min(interval, longest_travel / course.velocity.norm());
    // In steps, so that the knots stay the same while the target moves on.
    return std::exp2(std::floor(8 * std::log2(interval)) / 8);
}

std::vector<MovingEchoes::Term> MovingEchoes::terms(std::size_t target, const Courses& courses,
                                                    double time, double step) const
{
    std::vector<Term> found;
    for (const Part part : {Part::chassis, Part::wheels}) {
        if (part == Part::wheels && targets[target].wheels.empty())
            break;
        const double interval = knot_interval(target, part, courses, time);
        if (std::isinf(interval) || interval <= step) {
            found.push_back({1, knot(target, part, courses, std::isinf(interval) ? 0 : time)});
            continue;
        }
        const double before = std::floor(time / interval), x = time / interval - before;
        const double lagrange[] = {-x * (x - 1) * (x - 2) / 6, (x + 1) * (x - 1) * (x - 2) / 2,
                                   -(x + 1) * x * (x - 2) / 2, (x + 1) * x * (x - 1) / 6};
        for (int i = 0; i < 4; ++i)
            if (lagrange[i] != 0)
                found.push_back(
                    {float(lagrange[i]), knot(target, part, courses, (before + i - 1) * interval)});
    }
    return found;
}

std::shared_ptr<const Eigen::MatrixXcf>
MovingEchoes::knot(std::size_t target, Part part, const Courses& courses, double time) const
{
    std::deque<Knot>& kept = knots_[target][static_cast<int>(part)];
    std::unique_lock lock(mutex_);
    for (const Knot& knot : kept)
        if (knot.time == time && are_same(knot.courses, courses))
            return knot.values;
    lock.unlock();
    const auto values =
        std::make_shared<const Eigen::MatrixXcf>(solve(target, part, courses, time));
    lock.lock();
    kept.push_back({courses, time, values});
    if (kept.size() > knots_kept)
        kept.pop_front();
    return values;
}

Eigen::MatrixXcf MovingEchoes::solve(std::size_t target, Part part, const Courses& courses,
                                     double time) const
{
    std::vector<PlacedShell> shells;
    std::size_t chassis = 0;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        chassis = i == target ? shells.size() : chassis;
        place(targets[i], position_at(courses[i], time), shells);
    }
    const std::size_t tones = sounding.frequencies.size();
    Eigen::MatrixXcf values = Eigen::MatrixXcf::Zero(sounding.size() / tones, tones);
    const double length = central_length(target, position_at(courses[target], time));
    const std::size_t first = chassis + (part == Part::wheels);
    const std::size_t count = part == Part::wheels ? targets[target].wheels.size() : 1;
    for (std::size_t i = first; i < first + count; ++i)
        shells[i].scatters = true;
    add_surface_echo(shells, sounding, length, values.data());
    if (mixing_.size())
        return values * mixing_;
    return values;
}

void MovingEchoes::add(const Courses& courses, double time, double step, Sample* out) const
{
    for (std::size_t target = 0; target < targets.size(); ++target) {
        const std::vector<Term> parts = terms(target, courses, time, step);
        const double delay =
            central_length(target, position_at(courses[target], time)) / speed_of_light;
        Eigen::VectorXcf sum(parts[0].values->rows());
        for (std::size_t tone = 0; tone < sounding.frequencies.size(); ++tone) {
            sum.setZero();
            for (const Term& term : parts)
                sum += term.weight * term.values->col(tone);
            const Sample turn(std::polar(1.0, -2 * pi * sounding.frequencies[tone] * delay));
            Eigen::VectorXcf::Map(out + tone * sum.size(), sum.size()) += turn * sum;
        }
    }
}

} // namespace nfisac
