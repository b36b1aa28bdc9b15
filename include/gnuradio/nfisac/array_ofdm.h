#pragma once

#include <gnuradio/nfisac/guarded_block.h>
#include <nfisac/ofdm.h>
#include <nfisac/timeline.h>

namespace gr::nfisac {

/*!
 * The array OFDM modulator, or the demodulator: it converts symbols into the domain `to`.
 *
 * Items are snapshots on both sides. The first `skip` input items are dropped, which removes a
 * channel's latency. A tag moves to the first item of its symbol. A cut-off last symbol is
 * logged.
 */
class array_ofdm : public guarded_block
{
public:
    array_ofdm(::nfisac::Domain to, int antennas, int subcarriers, int cyclic_prefix, int skip);

    void forecast(int, gr_vector_int& required) override { required[0] = skip_ ? 1 : items_in_; }
    bool stop() override;

private:
    int process(int room, const gr_vector_int& available, const gr_vector_const_void_star& inputs,
                const gr_vector_void_star& outputs) override;
    void pass_tags(int symbols);

    ::nfisac::ArrayOfdm ofdm_;
    const bool modulates_;
    const int items_in_;
    const int items_out_;
    int skip_;
};

} // namespace gr::nfisac
