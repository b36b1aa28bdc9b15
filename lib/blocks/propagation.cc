#include <gnuradio/nfisac/propagation.h>

namespace gr::nfisac {
namespace {

//! A list, tuple or array, as Python's pmt.to_pmt makes them.
std::vector<double> numbers(const pmt::pmt_t& value)
{
    if (pmt::is_f64vector(value))
        return pmt::f64vector_elements(value);
    if (pmt::is_f32vector(value)) {
        const auto elements = pmt::f32vector_elements(value);
        return {elements.begin(), elements.end()};
    }
    const pmt::pmt_t tuple = pmt::to_tuple(value);
    std::vector<double> elements;
    for (std::size_t i = 0; i < pmt::length(tuple); ++i)
        elements.push_back(pmt::to_double(pmt::tuple_ref(tuple, i)));
    return elements;
}

::nfisac::Vector3 vector3(const pmt::pmt_t& value)
{
    const std::vector<double> elements = numbers(value);
    if (elements.size() != 3)
        throw std::invalid_argument("a position or velocity is three numbers");
    return ::nfisac::Vector3::Map(elements.data());
}

} // namespace

propagation::propagation(const std::string& name, std::shared_ptr<::nfisac::Propagator> propagator)
    : guarded_block(name, {snapshot_size(propagator->inputs())},
                    {snapshot_size(propagator->outputs())}),
      propagator_(std::move(propagator))
{
    declare_sample_delay(propagator_->latency());
    message_port_register_in(pmt::mp("move"));
    set_msg_handler(pmt::mp("move"), [this](const pmt::pmt_t& message) {
        try {
            move(message);
        } catch (const std::exception& error) {
            d_logger->error("cannot follow the move {}: {}", pmt::write_string(message),
                            error.what());
        }
    });
}

int propagation::process(int room, const gr_vector_int& available,
                         const gr_vector_const_void_star& inputs,
                         const gr_vector_void_star& outputs)
{
    const int count = std::min(room, available[0]);
    propagator_->process(static_cast<const gr_complex*>(inputs[0]),
                         static_cast<gr_complex*>(outputs[0]), count);
    consume(0, count);
    return count;
}

void propagation::move(const pmt::pmt_t& message)
{
    std::string name;
    std::optional<::nfisac::Vector3> position, velocity;
    std::int64_t at_sample = 0;
    for (pmt::pmt_t rest = pmt::dict_items(message); !pmt::is_null(rest); rest = pmt::cdr(rest)) {
        const std::string key = pmt::symbol_to_string(pmt::caar(rest));
        const pmt::pmt_t value = pmt::cdar(rest);
        if (key == "name")
            name = pmt::symbol_to_string(value);
        else if (key == "position")
            position = vector3(value);
        else if (key == "velocity")
            velocity = vector3(value);
        else if (key == "at_sample")
            at_sample = pmt::to_uint64(value);
        else
            throw std::invalid_argument("the keys are name, position, velocity and at_sample");
    }
    propagator_->move(name, position, velocity, at_sample);
}

} // namespace gr::nfisac
