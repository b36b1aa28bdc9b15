#pragma once

#include <nfisac/types.h>

#include <memory>

namespace nfisac {

/*!
 * A Fourier transform along a run of snapshots, at every antenna:
 *
 *     out[n] = after[n] · Σ before[k] · in[k] · exp(sign · j2πkn/N)
 *
 * N is the length of `after`. `before` may be shorter, which pads the input with zeros.
 */
class ArrayFft
{
public:
    ArrayFft(std::size_t antennas, int sign, std::vector<Sample> before, std::vector<Sample> after);
    ~ArrayFft();

    //! The snapshots of `in` are consecutive, and those of `out` are `out_stride` samples apart.
    void run(const Sample* in, Sample* out, std::size_t out_stride);

private:
    struct Workspace;

    const std::size_t antennas_;
    const std::vector<Sample> before_;
    const std::vector<Sample> after_;
    const std::unique_ptr<Workspace> workspace_;
};

} // namespace nfisac
