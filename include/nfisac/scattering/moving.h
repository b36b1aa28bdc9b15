#pragma once

#include <nfisac/scattering/surface.h>
#include <nfisac/trajectory.h>

#include <deque>
#include <memory>
#include <mutex>

namespace nfisac {

//! It rolls without slipping, about an axle along y.
struct Wheel {
    std::shared_ptr<const Shell> shell;
    Vector3 centre;
    double radius;
};

//! Shells in their own frame, with x forward and z up, turned by a yaw that stays as it is.
struct MeshTarget {
    std::shared_ptr<const Shell> chassis;
    std::vector<Wheel> wheels;
    double yaw;
    //! Where it stands with its wheels as they were drawn.
    Vector3 start;

    Eigen::AlignedBox3d box() const;
    //! Of its box, from its position.
    Vector3 middle() const;
};

/*!
 * The echoes of moving mesh targets, which shadow each other.
 *
 * With the path by way of a target's middle taken out, its echo changes slowly: the chassis's with
 * the angle of view, and the wheels' as they turn. Each is solved at its own evenly spaced knots in
 * time, and interpolated. Threads may share it.
 */
class MovingEchoes
{
public:
    //! Each target's position at time zero, and its velocity.
    using Courses = std::vector<Motion>;

    struct Term {
        float weight;
        std::shared_ptr<const Eigen::MatrixXcf> values;
    };

    //! Values are kept as [pairs of antennas, frequencies], times `mixing` if that is given.
    MovingEchoes(std::vector<MeshTarget> targets, Sounding sounding, Eigen::MatrixXcf mixing = {});

    //! The path that is taken out: between the arrays' centres, by way of the target's middle.
    double central_length(std::size_t target, const Vector3& position) const;

    /*!
     * A target's echo is the sum of these. `step` is the time between the caller's requests: where
     * knots would lie closer than that, it is solved at `time` itself.
     */
    std::vector<Term> terms(std::size_t target, const Courses& courses, double time,
                            double step) const;

    //! Adds all the targets' echoes at one time to `out`, [frequencies, receivers, transmitters].
    void add(const Courses& courses, double time, double step, Sample* out) const;

    const std::vector<MeshTarget> targets;
    const Sounding sounding;

private:
    enum class Part { chassis, wheels };

    struct Knot {
        Courses courses;
        double time;
        std::shared_ptr<const Eigen::MatrixXcf> values;
    };

    double knot_interval(std::size_t target, Part part, const Courses& courses, double time) const;
    std::shared_ptr<const Eigen::MatrixXcf> knot(std::size_t target, Part part,
                                                 const Courses& courses, double time) const;
    Eigen::MatrixXcf solve(std::size_t target, Part part, const Courses& courses,
                           double time) const;

    const Eigen::MatrixXcf mixing_;
    std::array<Eigen::AlignedBox3d, 2> arrays_;
    mutable std::mutex mutex_;
    mutable std::vector<std::array<std::deque<Knot>, 2>> knots_;
};

} // namespace nfisac
