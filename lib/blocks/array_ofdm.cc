#include <gnuradio/nfisac/array_ofdm.h>

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

namespace gr::nfisac {

using ::nfisac::Domain;

array_ofdm::array_ofdm(Domain to, int antennas, int subcarriers, int cyclic_prefix, int skip)
    : guarded_block(to == Domain::time ? "ofdm_modulator" : "ofdm_demodulator",
                    {snapshot_size(antennas)}, {snapshot_size(antennas)}),
      ofdm_(antennas, subcarriers, cyclic_prefix), modulates_(to == Domain::time),
      items_in_(subcarriers + (modulates_ ? 0 : cyclic_prefix)),
      items_out_(subcarriers + (modulates_ ? cyclic_prefix : 0)), skip_(skip)
{
    if (skip < 0)
        throw std::invalid_argument("the number of items to skip cannot be negative");
    set_output_multiple(items_out_);
    set_relative_rate(static_cast<std::uint64_t>(items_out_),
                      static_cast<std::uint64_t>(items_in_));
    set_min_output_buffer(0, std::max<long>(min_output_buffer(0), 2 * items_out_ + 1));
    set_tag_propagation_policy(TPP_DONT);
}

int array_ofdm::process(int room, const gr_vector_int& available,
                        const gr_vector_const_void_star& inputs, const gr_vector_void_star& outputs)
{
    if (skip_ > 0) {
        const int skipped = std::min(skip_, available[0]);
        skip_ -= skipped;
        consume(0, skipped);
        return 0;
    }
    const int symbols = std::min(room / items_out_, available[0] / items_in_);
    const auto convert =
        modulates_ ? &::nfisac::ArrayOfdm::modulate : &::nfisac::ArrayOfdm::demodulate;
    for (std::size_t symbol = 0; symbol < static_cast<std::size_t>(symbols); ++symbol)
        (ofdm_.*
         convert)(static_cast<const gr_complex*>(inputs[0]) + symbol * items_in_ * ofdm_.antennas,
                  static_cast<gr_complex*>(outputs[0]) + symbol * items_out_ * ofdm_.antennas);
    pass_tags(symbols);
    consume(0, symbols * items_in_);
    return symbols * items_out_;
}

void array_ofdm::pass_tags(int symbols)
{
    std::vector<tag_t> tags;
    get_tags_in_window(tags, 0, 0, symbols * items_in_);
    for (tag_t& tag : tags) {
        tag.offset = nitems_written(0) + (tag.offset - nitems_read(0)) / items_in_ * items_out_;
        add_item_tag(0, tag);
    }
}

bool array_ofdm::stop()
{
    const auto input = detail()->input(0);
    if (const int left = input->items_available(); input->done() && 0 < left && left < items_in_)
        d_logger->warn("the last symbol was cut off after {} of its {} items, and is dropped", left,
                       items_in_);
    return true;
}

} // namespace gr::nfisac
