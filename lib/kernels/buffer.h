#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace nfisac {

//! Floats in the widest SIMD vector, and in a cache line.
inline constexpr std::size_t widest_vector = 16;

//! Rows are padded to whole vectors, so that no loop needs a scalar tail.
constexpr std::size_t padded(std::size_t count)
{
    return (count + widest_vector - 1) / widest_vector * widest_vector;
}

//! An odd number of cache lines, so that successive rows fall in different cache sets.
constexpr std::size_t row_stride(std::size_t count) { return padded(count) | widest_vector; }

template <typename T>
struct CacheLineAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{widest_vector * sizeof(float)};

    T* allocate(std::size_t count)
    {
        return static_cast<T*>(operator new(count * sizeof(T), alignment));
    }
    void deallocate(T* memory, std::size_t) { operator delete(memory, alignment); }
    bool operator==(CacheLineAllocator) const { return true; }
    bool operator!=(CacheLineAllocator) const { return false; }
};

template <typename T>
using Buffer = std::vector<T, CacheLineAllocator<T>>;

//! Complex signals in planar form: each has a row of real parts, then a row of imaginary parts.
struct Rows {
    float* data;
    std::size_t stride;

    float* real(std::size_t signal = 0) const { return data + 2 * signal * stride; }
    float* imag(std::size_t signal = 0) const { return real(signal) + stride; }
    Rows from(std::size_t signal, std::ptrdiff_t item = 0) const
    {
        return {real(signal) + item, stride};
    }
};

//! Owns Rows.
class Signals
{
public:
    Signals() = default;
    Signals(std::size_t signals, std::size_t items) { reshape(signals, items); }

    void reshape(std::size_t signals, std::size_t items)
    {
        // A vector may start at any item.
        stride_ = row_stride(items + widest_vector);
        values_.resize(2 * signals * stride_);
    }

    //! As `reshape`, but it never shrinks.
    void reserve(std::size_t signals, std::size_t items)
    {
        if (2 * signals * row_stride(items + widest_vector) > values_.size())
            reshape(signals, items);
    }

    Rows rows() { return {values_.data(), stride_}; }

private:
    Buffer<float> values_;
    std::size_t stride_ = 0;
};

} // namespace nfisac
