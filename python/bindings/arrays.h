// NumPy arrays as the bindings take and give them.
#pragma once

#include <nfisac/types.h>

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

namespace py = pybind11;
using namespace pybind11::literals;

template <typename T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Triple = std::array<double, 3>;
using Shape = std::vector<py::ssize_t>;

//! Checks every axis but the first, and returns the length of that.
inline py::ssize_t rows(const py::array& array, const char* name, const Shape& row_shape)
{
    if (array.ndim() > 0 && Shape(array.shape() + 1, array.shape() + array.ndim()) == row_shape)
        return array.shape(0);
    std::string wanted = "(n";
    for (const py::ssize_t length : row_shape)
        wanted += ", " + std::to_string(length);
    throw py::value_error(
        py::str("{} must have the shape {}), not {}").format(name, wanted, array.attr("shape")));
}

inline nfisac::Points points(const Array<double>& array)
{
    nfisac::Points result(rows(array, "the points", {3}));
    for (std::size_t i = 0; i < result.size(); ++i)
        result[i] = nfisac::Vector3::Map(array.data() + 3 * i);
    return result;
}

template <typename T>
std::vector<T> flattened(const Array<T>& array)
{
    return {array.data(), array.data() + array.size()};
}

//! An array of this shape, filled without the GIL.
template <typename T, typename Fill>
Array<T> filled(const Shape& shape, Fill fill)
{
    Array<T> array(shape);
    T* const values = array.mutable_data();
    {
        py::gil_scoped_release released;
        fill(values);
    }
    return array;
}
