#include "delay_nodes.h"
#include <nfisac/types.h>

#include <array>

namespace nfisac {
namespace {

DelayNodes chebyshev(int count)
{
    DelayNodes nodes{count, {}, {}};
    for (int node = 0; node < count; ++node)
        nodes.places[node] = std::cos(pi * (node + 0.5) / count);
    for (int node = 0; node < count; ++node) {
        // Multiply out the node's Lagrange polynomial.
        std::array<double, DelayNodes::most> coefficients{1};
        for (int other = 0; other < count; ++other) {
            if (other == node)
                continue;
            const double root = nodes.places[other];
            for (int power = count - 1; power >= 0; --power)
                coefficients[power] =
                    ((power ? coefficients[power - 1] : 0) - root * coefficients[power]) /
                    (nodes.places[node] - root);
        }
        for (int power = 0; power < count; ++power)
            nodes.to_coefficients[power][node] = coefficients[power];
    }
    return nodes;
}

} // namespace

float DelayNodes::share(int node, float place) const
{
    float value = 0;
    for (int power = count - 1; power >= 0; --power)
        value = value * place + to_coefficients[power][node];
    return value;
}

// With n nodes the error is at most 2(swing/2)ⁿ/n!.
const DelayNodes& DelayNodes::fewest(double swing, double tolerance)
{
    static const std::array<DelayNodes, most> table{chebyshev(1), chebyshev(2), chebyshev(3),
                                                    chebyshev(4), chebyshev(5), chebyshev(6)};
    int count = 1;
    for (double error = swing; error > tolerance && count < most; error *= swing / 2 / count)
        ++count;
    return table[count - 1];
}

double DelayNodes::largest_swing(double tolerance)
{
    return 2 * std::pow(tolerance * std::tgamma(most + 1) / 2, 1.0 / most);
}

} // namespace nfisac
