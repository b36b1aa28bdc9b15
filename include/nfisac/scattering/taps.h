#pragma once

#include <nfisac/scattering/moving.h>

namespace nfisac {

/*!
 * Mesh targets' echoes as tapped delay lines, which a stream can pass through in either domain.
 *
 * A term's values are [transmitters·receivers, taps]. Within the band, the response at frequency f
 * is exp(−j2πf·central length/c)·Σ value·exp(−j2π(f − carrier)·excess length/c).
 */
class TappedEchoes
{
public:
    struct Band {
        double carrier, width;
    };

    //! `sounding` needs no frequencies. `step` is as for MovingEchoes::terms.
    TappedEchoes(std::vector<MeshTarget> targets, Sounding sounding, Band band, double gain,
                 double step);

    const Band band;
    const double step;
    //! In ascending order. The first is negative.
    std::vector<double> excess_lengths;
    std::unique_ptr<const MovingEchoes> echoes;
};

} // namespace nfisac
