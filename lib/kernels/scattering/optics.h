// How a face reflects and a crease diffracts.
#pragma once

#include <nfisac/scattering/shell.h>

namespace nfisac {

//! Fresnel's coefficients over those of metal, with E across and within the plane of incidence.
struct Reflection {
    std::complex<double> across, within;
};

inline bool is_metal(const Permittivity& permittivity) { return std::isinf(permittivity.real()); }

Reflection reflection(const Permittivity& permittivity, double cosine);

/*!
 * The share of its current that a face keeps, at this cosine of incidence.
 *
 * Physical optics ends the current at a kink where a smooth surface turns away, and that kink gives
 * a false echo. A real current fades there. Creases make up for the fading at the faces they end.
 */
inline double fade(double cosine)
{
    constexpr double knee = 0.2 * 0.2 * 0.2 * 0.2;
    const double fourth = cosine * cosine * cosine * cosine;
    return (1 + knee) * fourth / (fourth + knee);
}

//! Ufimtsev's fringe wave: `common` − `split` with E along the crease, and their sum with H.
struct Fringe {
    double common = 0, split = 0;
};

/*!
 * \param angle   of the viewpoint, from the crease's first side.
 * \param between the angle about the crease from the transmitter to the receiver.
 */
Fringe fringe(const Crease& crease, double angle, double between, double wavenumber);

} // namespace nfisac
