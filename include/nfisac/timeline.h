#pragma once

#include <cstdint>

namespace nfisac {

//! What a stream item is: a subcarrier of an OFDM symbol, or a sample.
enum class Domain { frequency, time };

//! When each OFDM symbol of a stream is on the air.
struct Timeline {
    int subcarriers;
    double spacing;
    int cyclic_prefix;
    //! The stream may hold only bursts: so many symbols, every `burst_interval` from `start`.
    //! With no symbols to a burst, it is continuous.
    int burst_symbols = 0;
    double burst_interval = 0;
    double start = 0;

    double sample_rate() const { return subcarriers * spacing; }

    int items_per_symbol(Domain domain) const
    {
        return domain == Domain::time ? subcarriers + cyclic_prefix : subcarriers;
    }

    double symbol_time(std::int64_t symbol) const
    {
        const double duration = (subcarriers + cyclic_prefix) / sample_rate();
        if (burst_symbols == 0)
            return start + symbol * duration;
        return start + symbol / burst_symbols * burst_interval + symbol % burst_symbols * duration;
    }
};

} // namespace nfisac
