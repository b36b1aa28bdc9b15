#include <gnuradio/nfisac/array_ofdm.h>
#include <gnuradio/nfisac/failure.h>
#include <gnuradio/nfisac/mmse_combiner.h>
#include <gnuradio/nfisac/propagation.h>

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>
#include <pybind11/pybind11.h>

namespace py = pybind11;
using namespace pybind11::literals;
using namespace gr::nfisac;

namespace {

template <typename Block, typename... Arguments>
void bind_block(py::module_& module, const char* name)
{
    py::class_<Block, gr::block, gr::basic_block, std::shared_ptr<Block>>(module, name)
        .def(py::init(
            [](Arguments... arguments) { return gnuradio::make_block_sptr<Block>(arguments...); }));
}

bool input_is_exhausted(gr::block& block, int port)
{
    const auto input = block.detail()->input(port);
    const gr::thread::scoped_lock lock(*input->mutex());
    return input->done() && input->items_available() < int(block.history());
}

} // namespace

PYBIND11_MODULE(_blocks, module)
{
    // They register the base classes and the arguments' types.
    py::module_::import("gnuradio.gr");
    py::module_::import("nfisac._kernels");

    py::class_<frame_layout>(module, "FrameLayout")
        .def(py::init<int, int, int, int, int>(), "subcarriers"_a, "first_used"_a, "used"_a,
             "symbols"_a, "pilot_symbols"_a);
    bind_block<propagation, std::string, std::shared_ptr<::nfisac::Propagator>>(module,
                                                                                "Propagation");
    bind_block<array_ofdm, ::nfisac::Domain, int, int, int, int>(module, "ArrayOfdm");
    bind_block<mmse_combiner, int, int, frame_layout>(module, "MmseCombiner");

    module.def("buffer_items", buffer_items);
    module.def("input_is_exhausted", input_is_exhausted, py::call_guard<py::gil_scoped_release>());
    module.def("owners", [](gr::block& block) { return block.weak_from_this().use_count(); });
    module.def("fail", fail, py::call_guard<py::gil_scoped_release>());
    module.def("take_failure", take_failure);
}
