#include "arrays.h"
#include <nfisac/scattering/convolution.h>
#include <nfisac/scattering/taps.h>

#include <pybind11/complex.h>

using namespace nfisac;

namespace {

std::vector<Face> faces_of(const Array<int>& array)
{
    std::vector<Face> faces(rows(array, "the faces", {3}));
    for (std::size_t i = 0; i < faces.size(); ++i)
        std::copy_n(array.data() + 3 * i, 3, faces[i].begin());
    return faces;
}

py::tuple fill_grid(const Array<double>& vertices, const Array<int>& faces, const GridShape& shape)
{
    const py::ssize_t cells = py::ssize_t{shape[0]} * shape[1] * shape[2];
    Array<float> fill(cells), facing({cells, py::ssize_t{6}});
    const double leak = fill_cells(points(vertices), faces_of(faces), shape, fill.mutable_data(),
                                   facing.mutable_data());
    return py::make_tuple(fill, facing, leak);
}

auto make_operator(const GridShape& shape, const Array<Sample>& spectrum,
                   const Array<std::int64_t>& cells, const Array<Sample>& scales)
{
    GridShape periods;
    for (int axis = 0; axis < 3; ++axis)
        periods[axis] = 2 * (spectrum.shape(axis) - 1);
    if (rows(scales, "the scales", {6}) != cells.size())
        throw py::value_error("each cell needs a scale");
    return std::make_unique<VolumeOperator>(shape, periods, spectrum.data(), flattened(cells),
                                            flattened(scales));
}

void bind_volume(py::module_& module)
{
    module.def("fill_cells", fill_grid);
    py::class_<VolumeOperator>(module, "VolumeOperator")
        .def(py::init(&make_operator))
        .def("__call__", [](VolumeOperator& self, const Array<Sample>& in) {
            if (std::size_t(in.size()) != 3 * self.cells())
                throw py::value_error("a field has three values for each cell");
            return filled<Sample>({in.size()}, [&](Sample* out) { self.apply(in.data(), out); });
        });
}

using Shells = std::vector<std::shared_ptr<Shell>>;

auto make_shell(const Array<double>& vertices, const Array<int>& faces,
                const Array<Permittivity>& permittivities)
{
    return std::make_shared<Shell>(points(vertices), faces_of(faces), flattened(permittivities));
}

Dipoles make_dipoles(const Array<double>& positions,
                     const Array<std::complex<double>>& polarizations)
{
    Dipoles dipoles{points(positions), {}};
    if (positions.size() == 0 ||
        rows(polarizations, "the polarisations", {3}) != positions.shape(0))
        throw py::value_error("there must be dipoles, each with a polarisation");
    for (std::size_t i = 0; i < dipoles.positions.size(); ++i)
        dipoles.polarizations.emplace_back(polarizations.data() + 3 * i);
    return dipoles;
}

std::vector<PlacedShell> one_scattering(const Shells& shells, std::size_t index)
{
    std::vector<PlacedShell> placed;
    for (const auto& shell : shells)
        placed.push_back({shell.get(), Eigen::Isometry3d::Identity(), false});
    placed.at(index).scatters = true;
    return placed;
}

Shape shape_of(const Sounding& sounding)
{
    return {py::ssize_t(sounding.frequencies.size()),
            py::ssize_t(sounding.receivers.positions.size()),
            py::ssize_t(sounding.transmitters.positions.size())};
}

Array<Sample> surface_echo(const Shells& shells, const Sounding& sounding)
{
    return filled<Sample>(shape_of(sounding), [&](Sample* out) {
        std::fill_n(out, sounding.size(), 0);
        for (std::size_t i = 0; i < shells.size(); ++i)
            add_surface_echo(one_scattering(shells, i), sounding, 0, out);
    });
}

void bind_surface(py::module_& module)
{
    py::class_<Shell, std::shared_ptr<Shell>>(module, "Shell").def(py::init(&make_shell));
    py::class_<Dipoles>(module, "Dipoles").def(py::init(&make_dipoles));
    py::class_<Ground>(module, "Ground").def(py::init<double, Permittivity>());
    py::class_<Sounding>(module, "Sounding")
        .def(py::init<Dipoles, Dipoles, std::vector<double>, std::optional<Ground>, double>());
    module.def("surface_echo", surface_echo);
    module.def("is_in_view", [](const Shells& shells, std::size_t index, Triple viewpoint) {
        return is_in_view(one_scattering(shells, index), Vector3(viewpoint.data()));
    });
}

void translate(std::exception_ptr thrown)
{
    const auto raise = [](const char* name, const std::exception& error) {
        PyErr_SetString(py::module_::import("nfisac.errors").attr(name).ptr(), error.what());
    };
    try {
        std::rethrow_exception(thrown);
    } catch (const TooLarge& error) {
        raise("TooLargeError", error);
    } catch (const std::domain_error& error) {
        raise("InputError", error);
    }
}

void bind_moving(py::module_& module)
{
    py::class_<Wheel>(module, "Wheel")
        .def(py::init([](std::shared_ptr<Shell> shell, Triple centre, double radius) {
            return Wheel{shell, Vector3(centre.data()), radius};
        }));
    py::class_<MeshTarget>(module, "MeshTarget")
        .def(py::init([](std::shared_ptr<Shell> chassis, std::vector<Wheel> wheels, double yaw,
                         Triple start) {
            return MeshTarget{chassis, std::move(wheels), yaw, Vector3(start.data())};
        }));
    py::class_<TappedEchoes, std::shared_ptr<TappedEchoes>>(module, "TappedEchoes")
        .def(py::init([](std::vector<MeshTarget> targets, Sounding sounding, double carrier,
                         double bandwidth, double gain, double step) {
            return std::make_shared<TappedEchoes>(std::move(targets), std::move(sounding),
                                                  TappedEchoes::Band{carrier, bandwidth}, gain,
                                                  step);
        }));
    py::class_<MovingEchoes>(module, "MovingEchoes")
        .def(py::init<std::vector<MeshTarget>, Sounding>())
        .def("at", [](const MovingEchoes& self, const Array<double>& velocities, double time,
                      double step) {
            MovingEchoes::Courses courses;
            const Points each = points(velocities);
            for (std::size_t i = 0; i < self.targets.size(); ++i)
                courses.push_back({self.targets[i].start, each.at(i)});
            return filled<Sample>(shape_of(self.sounding), [&](Sample* out) {
                std::fill_n(out, self.sounding.size(), 0);
                self.add(courses, time, step, out);
            });
        });
}

} // namespace

void bind_scattering(py::module_& module)
{
    py::register_local_exception_translator(translate);
    bind_volume(module);
    bind_surface(module);
    bind_moving(module);
}
