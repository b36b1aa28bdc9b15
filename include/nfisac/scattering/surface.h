#pragma once

#include <nfisac/scattering/shell.h>

#include <optional>
#include <stdexcept>

namespace nfisac {

//! Short dipoles. Their polarisations are unit vectors, and are not conjugated on receiving.
struct Dipoles {
    Points positions;
    std::vector<Eigen::Vector3cd> polarizations;
};

//! A level plane.
struct Ground {
    double height;
    Permittivity permittivity;
};

struct TooLarge : std::runtime_error {
    using runtime_error::runtime_error;
};

//! What looks at the shells.
struct Sounding {
    Dipoles receivers;
    Dipoles transmitters;
    std::vector<double> frequencies;
    std::optional<Ground> ground;
    //! Bytes. A body that would need more is refused with a TooLarge.
    double memory;

    std::size_t size() const
    {
        return frequencies.size() * receivers.positions.size() * transmitters.positions.size();
    }
};

/*!
 * Adds the echo of the shells that scatter to `out`, [frequencies, receivers, transmitters].
 *
 * It is physical optics with exact shadows, and first-order diffraction at creases. The phase of a
 * path of `removed_length` is left out of it. A geometry that the method does not hold for is
 * refused with a std::domain_error.
 */
void add_surface_echo(const std::vector<PlacedShell>& shells, const Sounding& sounding,
                      double removed_length, Sample* out);

//! Whether any part of the shells that scatter can be seen from the viewpoint.
bool is_in_view(const std::vector<PlacedShell>& shells, const Vector3& viewpoint);

} // namespace nfisac
