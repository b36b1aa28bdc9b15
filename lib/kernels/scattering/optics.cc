#include "optics.h"

#include <algorithm>

namespace nfisac {
namespace {

// A rim is the edge of one sheet below the first width, in wavelengths, and a face above the
// second.
constexpr double thin_rim = 0.08, thick_rim = 0.25;

//! The part of the edge's wave that physical optics already has, from a face seen at this angle.
double already_counted(double angle)
{
    return angle < pi ? fade(std::sin(angle)) * std::tan(angle) / 2 : 0;
}

//! A wave that grazes a face on its way to the crease is weakened by it, within a Fresnel zone.
double past_face(double angle, double reach, double wavenumber)
{
    return -std::expm1(-std::max(wavenumber * reach, 2 * pi) * angle * angle);
}

Fringe wedge(double opening, double angle, double between, const std::array<double, 2>& reaches,
             double wavenumber)
{
    if (angle <= 0 || angle >= opening)
        return {};
    // The whole wave and the counted part have the same pole where a face is seen squarely.
    for (const double pole : {pi / 2, opening - pi / 2})
        if (std::abs(angle - pole) < 1e-5)
            angle = pole + 1e-5;
    const double n = opening / pi;
    const auto keller = [&](double sum) {
        return std::sin(pi / n) / n / (std::cos(pi / n) - std::cos(sum / n));
    };
    const double lit = past_face(angle, reaches[0], wavenumber) *
                       past_face(opening - angle, reaches[1], wavenumber);
    return {lit * keller(between),
            lit * (keller(2 * angle) + already_counted(angle) + already_counted(opening - angle))};
}

} // namespace

Reflection reflection(const Permittivity& permittivity, double cosine)
{
    if (is_metal(permittivity))
        return {1, 1};
    // The real part is never negative, so the root needs none of std::sqrt's slow care.
    const Permittivity square = permittivity + (cosine * cosine - 1);
    const double real = std::sqrt((std::sqrt(std::norm(square)) + square.real()) / 2) + 1e-150;
    const std::complex inside(real, square.imag() / (2 * real)), outside = permittivity * cosine;
    const auto contrast = [](std::complex<double> a, std::complex<double> b) {
        return (a - b) * std::conj(a + b) / (std::norm(a + b) + 1e-300);
    };
    return {contrast(inside, cosine), contrast(outside, inside)};
}

Fringe fringe(const Crease& crease, double angle, double between, double wavenumber)
{
    const Fringe own = wedge(crease.opening, angle, between, crease.reaches, wavenumber);
    const double width = crease.rim_width * wavenumber / (2 * pi);
    if (crease.rim_turn == 0 || width >= thick_rim || angle <= 0 || angle >= crease.opening)
        return own;
    const double from_rim = crease.rim == 0 ? angle : crease.opening - angle;
    const double reach = crease.reaches[1 - crease.rim];
    const Fringe sheet = wedge(crease.opening + crease.rim_turn, from_rim + crease.rim_turn,
                               between, {reach, reach}, wavenumber);
    const double thin = std::min((thick_rim - width) / (thick_rim - thin_rim), 1.0);
    // While the rim is in view, so is the crease on its other side, and the two share the wave.
    const double share = from_rim < pi ? thin / 2 : thin;
    return {(1 - thin) * own.common + share * sheet.common,
            (1 - thin) * own.split + share * sheet.split};
}

} // namespace nfisac
