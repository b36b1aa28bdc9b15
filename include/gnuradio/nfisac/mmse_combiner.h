#pragma once

#include <gnuradio/nfisac/guarded_block.h>
#include <nfisac/combiner.h>

namespace gr::nfisac {

//! Which items of a frame carry data. Pilot symbols come first.
struct frame_layout {
    int subcarriers;
    int first_used;
    int used;
    int symbols;
    int pilot_symbols;
};

/*!
 * Separates the users of each frame.
 *
 * Input 0: the frames, as snapshots in the frequency domain.
 * Input 1: for each frame and used subcarrier, a channel for each user. A `noise_variance` tag
 * holds from its item on; before the first there is no noise, and the combiner is zero forcing.
 * Output 0: a vector of users' symbols for each used subcarrier of each data symbol. A `frame` tag
 * numbers each frame.
 * Output 1: the variances of their errors.
 */
class mmse_combiner : public guarded_block
{
public:
    mmse_combiner(int antennas, int users, const frame_layout& layout);

    void forecast(int, gr_vector_int& required) override;

private:
    int process(int room, const gr_vector_int& available, const gr_vector_const_void_star& inputs,
                const gr_vector_void_star& outputs) override;
    bool awaits_channels() const;
    void read_channels(const gr_complex* channels, int available);
    int combine(const gr_complex* snapshots, int available, gr_complex* symbols, float* variances,
                int room);

    const frame_layout layout_;
    ::nfisac::MmseCombiner combiner_;
    double noise_variance_ = 0;
    long frame_ = 0;
    int item_ = 0;
    int channels_read_ = 0;
};

} // namespace gr::nfisac
