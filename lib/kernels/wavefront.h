#pragma once

#include "panel.h"

namespace nfisac {

//! A spherical wave at one frequency.
struct Wave {
    Vector3 origin;
    double frequency;
    //! How far it had travelled on reaching its origin.
    double earlier_length;
    //! Its amplitude one metre out, and the distance inside which that stops growing.
    double amplitude;
    double nearest;
};

//! A wave as it meets the antennas of a panel.
struct Wavefront {
    //! Its amplitude and phase at each antenna.
    alignas(64) float real[Panel::most_antennas];
    alignas(64) float imag[Panel::most_antennas];
    //! Each antenna's distance is middle + half_spread·place, with its place in [−1, 1].
    alignas(64) float place[Panel::most_antennas];
    double middle;
    double half_spread;
};

void trace(const Wave& wave, const Panel& panel, Wavefront& front);

} // namespace nfisac
