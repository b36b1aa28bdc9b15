#pragma once

#include <gnuradio/block.h>

namespace gr::nfisac {

//! Items for an output buffer. GNU Radio's default holds only 32 snapshots of 256 antennas.
long buffer_items(std::size_t item_size);

//! A block that sizes its own buffers, and whose exceptions end the flowgraph.
class guarded_block : public gr::block
{
public:
    int general_work(int noutput_items, gr_vector_int& ninput_items,
                     gr_vector_const_void_star& input_items,
                     gr_vector_void_star& output_items) final;

protected:
    //! Ports are given by their item sizes.
    guarded_block(const std::string& name, const std::vector<int>& inputs,
                  const std::vector<int>& outputs);

    //! As general_work.
    virtual int process(int room, const gr_vector_int& available,
                        const gr_vector_const_void_star& inputs,
                        const gr_vector_void_star& outputs) = 0;

    static int snapshot_size(std::size_t antennas) { return antennas * sizeof(gr_complex); }
};

} // namespace gr::nfisac
