#pragma once

namespace nfisac {

/*!
 * Across a panel, one path's delays differ little, so the signal at any antenna is a low-order
 * polynomial in the antenna's place. The polynomial passes through the signal delayed to a few
 * Chebyshev nodes.
 */
struct DelayNodes {
    static constexpr int most = 6;

    int count;
    //! Each node's place in [−1, 1].
    double places[most];
    //! [power][node]: from the values at the nodes to the polynomial's coefficients.
    float to_coefficients[most][most];

    //! A node's share of the value at `place`.
    float share(int node, float place) const;

    //! The fewest nodes that follow exp(j·swing·place) to within `tolerance`.
    static const DelayNodes& fewest(double swing, double tolerance);
    //! The largest swing that any number of nodes can follow.
    static double largest_swing(double tolerance);
};

} // namespace nfisac
