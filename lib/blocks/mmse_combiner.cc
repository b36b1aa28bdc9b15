#include <gnuradio/nfisac/mmse_combiner.h>

namespace gr::nfisac {

mmse_combiner::mmse_combiner(int antennas, int users, const frame_layout& layout)
    : guarded_block("mmse_combiner", {snapshot_size(antennas), snapshot_size(antennas)},
                    {snapshot_size(users), static_cast<int>(users * sizeof(float))}),
      layout_(layout), combiner_(antennas, users, layout.used)
{
    if (layout.first_used < 0 || layout.first_used + layout.used > layout.subcarriers ||
        layout.pilot_symbols < 0 || layout.pilot_symbols >= layout.symbols)
        throw std::invalid_argument(
            "the used subcarriers and the pilots must fit within the frame");
    set_tag_propagation_policy(TPP_DONT);
}

// Pilots are dropped before the channels are awaited: the estimator reads the same buffer, and
// must be let through them.
bool mmse_combiner::awaits_channels() const
{
    return item_ == layout_.pilot_symbols * layout_.subcarriers && channels_read_ < layout_.used;
}

void mmse_combiner::forecast(int, gr_vector_int& required)
{
    required = awaits_channels() ? gr_vector_int{0, combiner_.users} : gr_vector_int{1, 0};
}

int mmse_combiner::process(int room, const gr_vector_int& available,
                           const gr_vector_const_void_star& inputs,
                           const gr_vector_void_star& outputs)
{
    if (awaits_channels())
        read_channels(static_cast<const gr_complex*>(inputs[1]), available[1]);
    return combine(static_cast<const gr_complex*>(inputs[0]), available[0],
                   static_cast<gr_complex*>(outputs[0]), static_cast<float*>(outputs[1]), room);
}

void mmse_combiner::read_channels(const gr_complex* channels, int available)
{
    static const pmt::pmt_t key = pmt::mp("noise_variance");
    const int users = combiner_.users;
    const int count = std::min(available / users, layout_.used - channels_read_);
    std::vector<tag_t> tags;
    get_tags_in_window(tags, 1, 0, count * users, key);
    auto tag = tags.begin();
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
        for (; tag != tags.end() && tag->offset < nitems_read(1) + (i + 1) * users; ++tag)
            noise_variance_ = pmt::to_double(tag->value);
        combiner_.set_channels(channels_read_++, channels + i * users * combiner_.antennas,
                               noise_variance_);
    }
    consume(1, count * users);
}

int mmse_combiner::combine(const gr_complex* snapshots, int available, gr_complex* symbols,
                           float* variances, int room)
{
    int read = 0, written = 0;
    for (; read < available && written < room && !awaits_channels(); ++read) {
        const int data_symbol = item_ / layout_.subcarriers - layout_.pilot_symbols;
        const int used = item_ % layout_.subcarriers - layout_.first_used;
        if (data_symbol == 0 && used == 0)
            for (const int port : {0, 1})
                add_item_tag(port, nitems_written(port) + written, pmt::mp("frame"),
                             pmt::from_long(frame_));
        if (data_symbol >= 0 && used >= 0 && used < layout_.used) {
            combiner_.combine(used, snapshots + static_cast<std::size_t>(read) * combiner_.antennas,
                              symbols + written * combiner_.users,
                              variances + written * combiner_.users);
            ++written;
        }
        if (++item_ == layout_.symbols * layout_.subcarriers) {
            item_ = channels_read_ = 0;
            ++frame_;
        }
    }
    consume(0, read);
    return written;
}

} // namespace gr::nfisac
