// Operations along time or frequency, on planar signals. Each rounds `count` up to whole vectors.
#pragma once

#include "buffer.h"
#include "delay_nodes.h"
#include "fractional_delay.h"
#include <nfisac/types.h>

namespace nfisac {

//! exp(j2π·turns_per_item·(first + n)) at item n.
struct Ramp {
    double turns_per_item;
    int first;
};

//! out = in·ramp, added to what `out` holds if `add`.
void rotate(Rows in, Ramp ramp, std::size_t count, bool add, Rows out);

//! out[n] = Σ taps[k]·in[n + k], added to what `out` holds if `add`.
void filter(Rows in, const FractionalDelay& delay, std::size_t count, bool add, Rows out);

//! out = Σ weights[s]·in[s] over so many signals.
void weighted_sum(Rows in, const Sample* weights, std::size_t signals, std::size_t count, Rows out);

//! In place, from the signals at the nodes to their polynomial's coefficients, times the ramp.
void fit_polynomial(const DelayNodes& nodes, Ramp ramp, std::size_t count, Rows signals);

} // namespace nfisac
