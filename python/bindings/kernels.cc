#include "arrays.h"
#include <nfisac/combiner.h>
#include <nfisac/filter_bank.h>
#include <nfisac/focus.h>
#include <nfisac/ofdm.h>
#include <nfisac/propagator.h>
#include <nfisac/scattering/taps.h>
#include <nfisac/simd.h>

using namespace nfisac;

void bind_gridless(py::module_& module);
void bind_imaging(py::module_& module);
void bind_scattering(py::module_& module);

namespace {

std::optional<Vector3> vector3(const std::optional<Triple>& values)
{
    return values ? std::optional(Vector3(values->data())) : std::nullopt;
}

void bind_world(py::module_& module)
{
    py::enum_<Domain>(module, "Domain")
        .value("frequency", Domain::frequency)
        .value("time", Domain::time);
    py::class_<Timeline>(module, "Timeline")
        .def(py::init<int, double, int, int, double, double>(), "subcarriers"_a, "spacing"_a,
             "cyclic_prefix"_a, "burst_symbols"_a = 0, "burst_interval"_a = 0, "start"_a = 0);
    py::class_<Body>(module, "Body")
        .def(py::init([](std::string name, Triple position, Triple velocity) {
                 return Body{std::move(name), {Vector3(position.data()), Vector3(velocity.data())}};
             }),
             "name"_a, "position"_a, "velocity"_a);
    py::class_<Path>(module, "Path")
        .def(py::init<std::optional<std::size_t>, std::size_t, std::size_t, double>(), "source"_a,
             "input"_a, "hub"_a, "gain"_a);
    py::class_<World>(module, "World")
        .def(py::init([](double carrier, std::size_t inputs, const Array<double>& receive,
                         const Array<double>& transmit, std::vector<Body> bodies,
                         std::vector<Path> paths, std::shared_ptr<TappedEchoes> meshes,
                         std::vector<std::size_t> mesh_bodies) {
                 return World{
                     carrier,           inputs,           points(receive), points(transmit),
                     std::move(bodies), std::move(paths), meshes,          std::move(mesh_bodies)};
             }),
             "carrier"_a, "inputs"_a, "receive_antennas"_a, "transmit_antennas"_a, "bodies"_a,
             "paths"_a, "meshes"_a = nullptr, "mesh_bodies"_a = py::tuple());
}

void bind_propagator(py::module_& module)
{
    py::class_<Propagator, std::shared_ptr<Propagator>>(module, "Propagator")
        .def(py::init<World, const Timeline&, Domain, double, std::uint64_t>(), "world"_a,
             "timeline"_a, "domain"_a, "noise_variance"_a, "seed"_a)
        .def_property_readonly("latency", &Propagator::latency)
        .def("process",
             [](Propagator& self, const Array<Sample>& items) {
                 const py::ssize_t count = rows(items, "the items", {py::ssize_t(self.inputs())});
                 return filled<Sample>({count, py::ssize_t(self.outputs())}, [&](Sample* out) {
                     self.process(items.data(), out, count);
                 });
             })
        .def("response",
             [](const Propagator& self, std::int64_t first_item, py::ssize_t count, double offset) {
                 return filled<Sample>(
                     {count, py::ssize_t(self.outputs()), py::ssize_t(self.inputs())},
                     [&](Sample* out) { self.response(first_item, count, offset, out); });
             })
        .def("move", [](Propagator& self, const std::string& name, std::optional<Triple> position,
                        std::optional<Triple> velocity, std::int64_t at_item) {
            self.move(name, vector3(position), vector3(velocity), at_item);
        });
}

Array<Sample> convert_symbols(const Array<Sample>& symbols, Domain to, int subcarriers,
                              int cyclic_prefix)
{
    const bool modulates = to == Domain::time;
    const py::ssize_t antennas = symbols.shape(symbols.ndim() - 1);
    const py::ssize_t items_in = subcarriers + (modulates ? 0 : cyclic_prefix);
    const py::ssize_t items_out = subcarriers + (modulates ? cyclic_prefix : 0);
    const py::ssize_t count = rows(symbols, "the symbols", {items_in, antennas});
    ArrayOfdm ofdm(antennas, subcarriers, cyclic_prefix);
    const auto convert = modulates ? &ArrayOfdm::modulate : &ArrayOfdm::demodulate;
    return filled<Sample>({count, items_out, antennas}, [&](Sample* out) {
        for (py::ssize_t symbol = 0; symbol < count; ++symbol)
            (ofdm.*convert)(symbols.data() + symbol * items_in * antennas,
                            out + symbol * items_out * antennas);
    });
}

py::tuple combine(const Array<Sample>& received, const Array<Sample>& channels,
                  double noise_variance)
{
    const py::ssize_t subcarriers = channels.shape(0), users = channels.shape(1),
                      antennas = channels.shape(2);
    rows(channels, "the channels", {users, antennas});
    const py::ssize_t count = rows(received, "what was received", {subcarriers, antennas});
    MmseCombiner combiner(antennas, users, subcarriers);
    Array<float> variances({subcarriers, users});
    float* const errors = variances.mutable_data();
    const auto symbols = filled<Sample>({count, subcarriers, users}, [&](Sample* out) {
        for (py::ssize_t k = 0; k < subcarriers; ++k)
            combiner.set_channels(k, channels.data() + k * users * antennas, noise_variance);
        for (py::ssize_t item = 0; item < count * subcarriers; ++item)
            combiner.combine(item % subcarriers, received.data() + item * antennas,
                             out + item * users, errors + item % subcarriers * users);
    });
    return py::make_tuple(symbols, variances);
}

Array<float> focus_on(const Array<double>& antennas, double frequency,
                      const Array<Sample>& snapshot, const Array<double>& places)
{
    const Points array = points(antennas);
    if (snapshot.size() != antennas.shape(0))
        throw py::value_error("the snapshot must have one value for each antenna");
    const py::ssize_t count = rows(places, "the points", {3});
    return filled<float>({count}, [&](float* out) {
        focus(array, frequency, snapshot.data(), places.data(), count, out);
    });
}

//! From [symbols, subcarriers, antennas] to [bins, symbols, antennas]. See ArrayFft.
Array<Sample> compress_range(const Array<Sample>& echoes, py::ssize_t first,
                             const Array<Sample>& before, const Array<Sample>& after)
{
    const py::ssize_t subcarriers = echoes.shape(1), antennas = echoes.shape(2);
    const py::ssize_t symbols = rows(echoes, "the echoes", {subcarriers, antennas});
    if (first < 0 || first + before.size() > subcarriers)
        throw py::value_error("the window must lie within the subcarriers");
    ArrayFft fft(antennas, +1, {before.data(), before.data() + before.size()},
                 {after.data(), after.data() + after.size()});
    return filled<Sample>({after.size(), symbols, antennas}, [&](Sample* out) {
        for (py::ssize_t symbol = 0; symbol < symbols; ++symbol)
            fft.run(echoes.data() + (symbol * subcarriers + first) * antennas,
                    out + symbol * antennas, symbols * antennas);
    });
}

//! From filters [count, taps] and snapshots [n, taps, antennas], to [n, count].
Array<float> filter_bank(const Array<Sample>& filters, const Array<Sample>& snapshots)
{
    const py::ssize_t taps = snapshots.shape(1), antennas = snapshots.shape(2);
    const py::ssize_t runs = rows(snapshots, "the snapshots", {taps, antennas});
    const py::ssize_t count = rows(filters, "the filters", {taps});
    return filled<float>({runs, count}, [&](float* out) {
        for (py::ssize_t run = 0; run < runs; ++run)
            filter_powers(filters.data(), count, taps, snapshots.data() + run * taps * antennas,
                          antennas, out + run * count);
    });
}

} // namespace

PYBIND11_MODULE(_kernels, module)
{
    bind_scattering(module);
    bind_world(module);
    bind_propagator(module);
    bind_gridless(module);
    bind_imaging(module);
    module.def("convert_symbols", convert_symbols);
    module.def("combine", combine);
    module.def("compress_range", compress_range);
    module.def("filter_powers", filter_bank);
    module.def("focus", focus_on);
    module.def("simd_targets", simd_targets);
    module.def("hold_simd_target", hold_simd_target);
}
