#pragma once

#include <gnuradio/nfisac/guarded_block.h>
#include <nfisac/propagator.h>

namespace gr::nfisac {

/*!
 * The near-field channel or the near-field echo, whichever its propagator's world describes.
 *
 * Input: a vector of users or of transmit antennas. Output: a vector of receive antennas, item
 * for item. Tags pass through, delayed by the latency.
 *
 * Message input `move`: a dictionary with `name`, and any of `position`, `velocity` and
 * `at_sample`. A message that cannot be followed is logged as an error and moves nothing.
 */
class propagation : public guarded_block
{
public:
    propagation(const std::string& name, std::shared_ptr<::nfisac::Propagator> propagator);

    void forecast(int, gr_vector_int& required) override { required[0] = 1; }

private:
    int process(int room, const gr_vector_int& available, const gr_vector_const_void_star& inputs,
                const gr_vector_void_star& outputs) override;
    void move(const pmt::pmt_t& message);

    const std::shared_ptr<::nfisac::Propagator> propagator_;
};

} // namespace gr::nfisac
