#include "fractional_delay.h"
#include <nfisac/types.h>

namespace nfisac {
namespace {

constexpr int phases = 128;
constexpr double kaiser_beta = 6.25; // gives the least error in the passband

using Table = std::array<std::array<float, FractionalDelay::length>, phases + 2>;

double bessel_i0(double x)
{
    double sum = 1, term = 1;
    for (int k = 1; k < 30; ++k)
        sum += term *= x * x / (4 * k * k);
    return sum;
}

Table tabulate()
{
    constexpr int half = FractionalDelay::length / 2;
    Table table;
    for (std::size_t phase = 0; phase < table.size(); ++phase)
        for (int tap = 0; tap < FractionalDelay::length; ++tap) {
            const double time = half - tap - static_cast<double>(phase) / phases;
            const double sinc = time == 0 ? 1 : std::sin(pi * time) / (pi * time);
            const double inside = std::max(0.0, 1 - time * time / (half * half));
            table[phase][tap] =
                sinc * bessel_i0(kaiser_beta * std::sqrt(inside)) / bessel_i0(kaiser_beta);
        }
    return table;
}

} // namespace

FractionalDelay::FractionalDelay(double fraction)
{
    static const Table table = tabulate();
    const int phase = static_cast<int>(fraction * phases);
    const float beyond = fraction * phases - phase;
    for (int tap = 0; tap < length; ++tap)
        taps[tap] = table[phase][tap] + beyond * (table[phase + 1][tap] - table[phase][tap]);
}

} // namespace nfisac
