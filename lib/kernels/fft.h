#pragma once

#include "buffer.h"
#include <nfisac/types.h>

#include <fftw3.h>

#include <numeric>

namespace nfisac {

//! At least this long: a power of two, or one and a half times one.
inline double fast_length(double least)
{
    const double power = std::exp2(std::ceil(std::log2(least)));
    return 0.75 * power >= least ? 0.75 * power : power;
}

//! One FFTW transform of any rank, with its arrays. `in` starts at zero, and is never changed by
//! it.
class Fft
{
public:
    Fft(const std::vector<int>& shape, int sign)
        : in(std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies())),
          out(in.size())
    {
        // GNU Radio's own blocks may be planning in another thread.
        fftwf_make_planner_thread_safe();
        // Estimating, not measuring, gives the same rounding in every run.
        plan_ =
            fftwf_plan_dft(shape.size(), shape.data(), reinterpret_cast<fftwf_complex*>(in.data()),
                           reinterpret_cast<fftwf_complex*>(out.data()), sign, FFTW_ESTIMATE);
    }
    Fft(const Fft&) = delete;
    ~Fft() { fftwf_destroy_plan(plan_); }

    //! Puts each value in its slot of `in`. Values that share a slot add.
    void fill_slots(const std::vector<int>& slots, const Sample* values)
    {
        for (const int slot : slots)
            in[slot] = 0;
        for (const int slot : slots)
            in[slot] += *values++;
    }

    void run() { fftwf_execute(plan_); }

    Buffer<Sample> in, out;

private:
    fftwf_plan plan_;
};

} // namespace nfisac
