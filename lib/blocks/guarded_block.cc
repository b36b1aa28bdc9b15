#include <gnuradio/nfisac/failure.h>
#include <gnuradio/nfisac/guarded_block.h>

#include <gnuradio/io_signature.h>

namespace gr::nfisac {
namespace {

io_signature::sptr signature(const std::vector<int>& sizes)
{
    return io_signature::makev(sizes.size(), sizes.size(), sizes);
}

} // namespace

long buffer_items(std::size_t item_size)
{
    // Enough to hide the scheduler's cost per call, and still within the last-level cache.
    constexpr long bytes = 4 << 20;
    return std::clamp<long>(bytes / item_size, 512, 1 << 16);
}

guarded_block::guarded_block(const std::string& name, const std::vector<int>& inputs,
                             const std::vector<int>& outputs)
    : gr::block(name, signature(inputs), signature(outputs))
{
    for (std::size_t port = 0; port < outputs.size(); ++port)
        set_min_output_buffer(port, buffer_items(outputs[port]));
}

int guarded_block::general_work(int noutput_items, gr_vector_int& ninput_items,
                                gr_vector_const_void_star& input_items,
                                gr_vector_void_star& output_items)
{
    try {
        return process(noutput_items, ninput_items, input_items, output_items);
    } catch (const std::exception& error) {
        fail(*this, error.what());
        return WORK_DONE;
    }
}

} // namespace gr::nfisac
