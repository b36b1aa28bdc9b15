#include "arrays.h"
#include <nfisac/gridless.h>

#include <mutex>

using namespace nfisac;

namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

//! It learns as it goes, so two threads must take turns.
struct Estimator : GridlessEstimator {
    using GridlessEstimator::GridlessEstimator;
    std::mutex mutex;
};

std::unique_ptr<Estimator> make(const Array<double>& coordinates, const Array<double>& steps,
                                const Array<double>& tones, double tone_step)
{
    const py::ssize_t antennas = rows(coordinates, "the coordinates", {steps.size()});
    return std::make_unique<Estimator>(
        Sampling{RowMajor::Map(coordinates.data(), antennas, steps.size()),
                 Eigen::VectorXd::Map(steps.data(), steps.size()),
                 Eigen::VectorXd::Map(tones.data(), tones.size()), tone_step});
}

//! What a batch found, in columns.
struct Findings {
    void add(py::ssize_t sample, const PathEstimate& found, const std::vector<int>& target_slots,
             int antennas)
    {
        floors.push_back(found.floor);
        roughness.push_back(found.roughness);
        for (const PointPath& path : found.paths) {
            const int target = path.target < 0 ? -1 : target_slots[path.target];
            indices.insert(indices.end(), {sample, path.begin, path.end, target});
            gains.push_back(path.gain);
            places.insert(places.end(), path.place.begin(), path.place.end());
            delays.push_back(path.delay);
        }
        clusters.insert(clusters.end(), found.clusters.begin(), found.clusters.end());
        cluster_samples.resize(clusters.size() / antennas, sample);
    }

    std::vector<double> floors, roughness, places, delays;
    std::vector<py::ssize_t> indices, cluster_samples;
    std::vector<std::complex<double>> gains;
    std::vector<Sample> clusters;
};

template <typename T>
Array<T> table(const std::vector<T>& values, py::ssize_t columns = 0)
{
    const py::ssize_t size = values.size();
    return Array<T>(columns ? Shape{size / columns, columns} : Shape{size}, values.data());
}

//! `targets` is [samples, slots, 2, axes + 1]: places and deviations, with NaN in an empty slot.
py::dict estimate(Estimator& self, const Array<Sample>& channels, const Array<double>& variances,
                  const Array<double>& targets)
{
    const py::ssize_t count = rows(channels, "the channels", {self.tones, self.antennas});
    const py::ssize_t slots = targets.shape(1), parts = self.axes + 1,
                      size = self.tones * py::ssize_t(self.antennas);
    if (rows(variances, "the variances", {}) != count ||
        rows(targets, "the targets", {slots, 2, parts}) != count)
        throw py::value_error("there must be a variance and a row of targets for each channel");

    Findings findings;
    const auto estimates = filled<Sample>({count, self.tones, self.antennas}, [&](Sample* out) {
        const std::lock_guard lock(self.mutex);
        for (py::ssize_t sample = 0; sample < count; ++sample) {
            std::vector<Target> sensed;
            std::vector<int> sensed_slots;
            for (py::ssize_t slot = 0; slot < slots; ++slot) {
                const double* const values = targets.data() + (sample * slots + slot) * 2 * parts;
                if (Eigen::VectorXd::Map(values, 2 * parts).allFinite()) {
                    sensed.push_back(
                        {Place::Map(values, parts), Place::Map(values + parts, parts)});
                    sensed_slots.push_back(slot);
                }
            }
            const Sample* const observed = channels.data() + sample * size;
            findings.add(
                sample,
                self.estimate(observed, variances.data()[sample], sensed, out + sample * size),
                sensed_slots, self.antennas);
        }
    });
    return py::dict("channels"_a = estimates, "floors"_a = table(findings.floors),
                    "roughness"_a = table(findings.roughness),
                    "clusters"_a = table(findings.clusters, self.antennas),
                    "cluster_samples"_a = table(findings.cluster_samples),
                    "indices"_a = table(findings.indices, 4), "gains"_a = table(findings.gains),
                    "places"_a = table(findings.places, parts),
                    "delays"_a = table(findings.delays));
}

} // namespace

void bind_gridless(py::module_& module)
{
    py::class_<Estimator>(module, "GridlessEstimator")
        .def(py::init(&make), "coordinates"_a, "steps"_a, "tones"_a, "tone_step"_a)
        .def("estimate", estimate)
        .def("settle",
             [](Estimator& self) {
                 const py::gil_scoped_release released;
                 const std::lock_guard lock(self.mutex);
                 self.settle();
             })
        .def("antenna_gains", [](Estimator& self) {
            return filled<Sample>({self.antennas}, [&](Sample* out) {
                const std::lock_guard lock(self.mutex);
                Eigen::VectorXcf::Map(out, self.antennas) = self.antenna_gains();
            });
        });
}
