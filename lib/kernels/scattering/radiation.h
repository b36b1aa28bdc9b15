#pragma once

#include "coupling.h"

namespace nfisac {

struct Aperture {
    Feed feed;
    Sampling antennas;
};

/*!
 * The echo of the sources between two apertures, as [tones, real and imaginary, outer antennas] by
 * inner antennas. The sources are reordered. `tones` has the wavenumbers along x.
 *
 * With the path through its centre taken out, a small cluster's echo changes slowly over antennas
 * and tones. So it is summed at a few nodes only, and interpolated to those of the cluster that
 * holds it, up to the whole (Boag's fast physical optics).
 */
Table radiate(std::vector<Source>& sources, Aperture& outer, Aperture& inner, Sampling& tones,
              double removed_length);

} // namespace nfisac
