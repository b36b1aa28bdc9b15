#pragma once

#include "buffer.h"
#include <nfisac/types.h>

namespace nfisac {

//! The latest items of every input, planar. Before the stream starts they are zero.
class History
{
public:
    //! Keeps `depth` items before each push, and a push has at most `most_pushed`.
    History(std::size_t inputs, std::size_t depth, std::size_t most_pushed)
        : inputs_(inputs), depth_(depth), capacity_(2 * depth + most_pushed),
          signals_(inputs, capacity_), latest_(depth), end_(depth)
    {
    }

    std::size_t depth() const { return depth_; }

    //! `items` is [count, inputs].
    void push(const Sample* items, std::size_t count)
    {
        const Rows rows = signals_.rows();
        if (end_ + count > capacity_) {
            for (std::size_t row = 0; row < 2 * inputs_; ++row) {
                float* values = rows.data + row * rows.stride;
                std::copy_n(values + end_ - depth_, depth_, values);
            }
            end_ = depth_;
        }
        for (std::size_t input = 0; input < inputs_; ++input)
            for (std::size_t n = 0; n < count; ++n) {
                rows.real(input)[end_ + n] = items[n * inputs_ + input].real();
                rows.imag(input)[end_ + n] = items[n * inputs_ + input].imag();
            }
        latest_ = end_;
        end_ += count;
    }

    //! The inputs from `input` on, starting `age` items before the latest push.
    Rows rows(std::size_t input, std::size_t age)
    {
        return signals_.rows().from(input, latest_ - age);
    }

private:
    std::size_t inputs_;
    std::size_t depth_;
    std::size_t capacity_;
    Signals signals_;
    std::size_t latest_;
    std::size_t end_;
};

} // namespace nfisac
