#include "inner_product.h"
#include <nfisac/focus.h>

namespace nfisac {

void focus(const Points& antennas, double frequency, const Sample* snapshot, const double* points,
           std::size_t count, float* powers)
{
    // A wave that stops growing before it reaches any antenna has the same amplitude at all.
    constexpr double everywhere = 1e18;
    const std::vector<Panel> panels = split_into_panels(antennas, INFINITY);
    Wavefront front;
    for (std::size_t i = 0; i < count; ++i) {
        const Wave wave{Vector3::Map(points + 3 * i), frequency, 0, everywhere, everywhere};
        Sample sum = 0;
        for (const Panel& panel : panels) {
            trace(wave, panel, front);
            sum += inner_product(front, snapshot + panel.first, panel.count);
        }
        powers[i] = std::norm(sum);
    }
}

} // namespace nfisac
