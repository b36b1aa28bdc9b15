#include "arrays.h"
#include <nfisac/sharpening.h>

using namespace nfisac;

namespace {

//! One matrix for all, or one for each. Only its rows need be consecutive.
class Matrices
{
public:
    explicit Matrices(const py::array_t<Sample>& array) : array_(array), last_(array.ndim() - 1)
    {
        if (last_ < 1 || last_ > 2)
            throw py::value_error("a factor must be a matrix or a stack of them");
        if (array.strides(last_) != sizeof(Sample))
            array_ = Array<Sample>(array);
    }

    py::ssize_t count() const { return last_ == 2 ? array_.shape(0) : 1; }

    MatrixView operator[](py::ssize_t index) const
    {
        return {array_.data() + (count() > 1 ? index * stride(0) : 0),
                std::size_t(array_.shape(last_ - 1)), std::size_t(array_.shape(last_)),
                stride(last_ - 1)};
    }

private:
    py::ssize_t stride(py::ssize_t axis) const
    {
        return array_.strides(axis) / py::ssize_t(sizeof(Sample));
    }

    py::array_t<Sample> array_;
    const py::ssize_t last_;
};

//! left[i] · diag(gains[i]) · right[i], as [count, rows, columns].
Array<Sample> products(const py::array_t<Sample>& left_array,
                       const py::array_t<Sample>& right_array,
                       const std::optional<Array<Sample>>& gains)
{
    const Matrices left(left_array), right(right_array);
    const py::ssize_t count = std::max(left.count(), right.count()), inner = left[0].columns;
    const py::ssize_t height = left[0].rows, width = right[0].columns;
    const auto fits = [&](const Matrices& each) {
        return each.count() == 1 || each.count() == count;
    };
    if (!fits(left) || !fits(right) || right[0].rows != left[0].columns ||
        (gains && rows(*gains, "the gains", {inner}) != count))
        throw py::value_error("the factors' shapes do not match");
    return filled<Sample>({count, height, width}, [&](Sample* out) {
        for (py::ssize_t i = 0; i < count; ++i)
            product(left[i], gains ? gains->data() + i * inner : nullptr, right[i],
                    out + i * height * width);
    });
}

Array<float> sharpened(const py::array_t<Sample>& steering_array,
                       const py::array_t<Sample>& snapshots_array, float noise, int rounds)
{
    const Matrices steering(steering_array), snapshots(snapshots_array);
    if (steering[0].rows != snapshots[0].rows || !steering_array.size() || !snapshots_array.size())
        throw py::value_error("the steering vectors and the snapshots must have the same channels");
    return filled<float>({py::ssize_t(steering[0].columns)}, [&](float* out) {
        sharpen(steering[0], snapshots[0], noise, rounds, out);
    });
}

} // namespace

void bind_imaging(py::module_& module)
{
    module.def("products", products, "left"_a, "right"_a, "gains"_a = py::none());
    module.def("sharpen", sharpened);
}
