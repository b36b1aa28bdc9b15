#pragma once

#include <nfisac/trajectory.h>

#include <memory>
#include <string>

namespace nfisac {

class TappedEchoes;

//! A user, scatterer or target.
struct Body {
    std::string name;
    Trajectory trajectory;
};

/*!
 * One way from an input to the receive array: source, hub, antenna.
 *
 * Its amplitude is `gain` over the product of the two distances. A line of sight has its source
 * as its hub, and so only one distance.
 */
struct Path {
    //! A body. With none, the path leaves from every transmit antenna, each its own input.
    std::optional<std::size_t> source;
    std::size_t input;
    std::size_t hub;
    double gain;
};

//! Everything that propagation depends on. Python compiles a scene into one.
struct World {
    double carrier;
    std::size_t inputs;
    Points receive_antennas;
    Points transmit_antennas;
    std::vector<Body> bodies;
    std::vector<Path> paths;
    //! Mesh targets, if any, and the body that each moves with.
    std::shared_ptr<const TappedEchoes> meshes;
    std::vector<std::size_t> mesh_bodies;
};

} // namespace nfisac
