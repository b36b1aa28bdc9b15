#pragma once

#include <nfisac/types.h>

#include <array>

namespace nfisac {

/*!
 * Integrates a slow function times a fast linear phase over a line or a triangle, in closed form.
 *
 * The slow part is taken as the polynomial through evenly spaced nodes. So the number of nodes
 * depends on it alone, however many turns the phase makes.
 */
class FilonRule
{
public:
    static constexpr int highest_order = 5;
    static constexpr int most_nodes = (highest_order + 1) * (highest_order + 2) / 2;

    //! The lowest order that follows a slow part whose phase turns by `swing` from end to end.
    static const FilonRule& covering(int corners, double swing);
    static double widest_swing();

    FilonRule(int corners, int order);

    struct Node {
        Vector3 position;
        //! For the whole integrand, fast phase and all. Without one, the weights sum to 1.
        std::complex<double> weight;
    };
    struct Corner {
        Vector3 position;
        //! The fast part is exp(−j·phase).
        double phase;
    };

    //! Writes the nodes, and returns how many there are.
    int lay(std::array<Corner, 3> corners, Node* nodes) const;

private:
    using Counts = std::array<int, 3>;

    //! One divided difference of the exponential, from two lower ones.
    struct Step {
        Counts counts;
        int low, high; //!< the corners that it spans
        int without_low, without_high;
        double factor;
    };

    int plan(const Counts& counts);

    int corners_, order_;
    std::vector<Counts> nodes_;
    std::vector<Step> steps_;
    std::vector<int> moments_;
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> to_weights_;
};

} // namespace nfisac
