#include "buffer.h"
#include <nfisac/ofdm.h>

#include <fftw3.h>

#include <stdexcept>

namespace nfisac {

/*!
 * Transforms a few antennas at a time in a compact copy. In place, the array's stride is often a
 * power of two, and then every subcarrier falls in the same cache set.
 */
class ArrayOfdm::Transform
{
public:
    Transform(int antennas, int length)
        : antennas_(antennas), length_(length), width_(std::min(antennas, 8)), in_(length * width_),
          out_(length * width_), to_time_(plan(FFTW_BACKWARD)), to_frequency_(plan(FFTW_FORWARD))
    {
        // Centring the band shifts it by K/2 subcarriers, which turns each sample half a turn on.
        for (int n = 0; n < length; ++n)
            gains_.push_back((n % 2 ? -1 : 1) / std::sqrt(static_cast<float>(length)));
    }

    void to_time(const Sample* tones, Sample* samples)
    {
        run(to_time_.get(), tones, nullptr, samples, gains_.data());
    }

    void to_frequency(const Sample* samples, Sample* tones)
    {
        run(to_frequency_.get(), samples, gains_.data(), tones, nullptr);
    }

private:
    using Plan = std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)>;

    Plan plan(int sign)
    {
        // GNU Radio's own blocks may be planning in another thread.
        fftwf_make_planner_thread_safe();
        // Estimating, not measuring, gives the same rounding in every run.
        return {fftwf_plan_many_dft(1, &length_, width_,
                                    reinterpret_cast<fftwf_complex*>(in_.data()), nullptr, width_,
                                    1, reinterpret_cast<fftwf_complex*>(out_.data()), nullptr,
                                    width_, 1, sign, FFTW_ESTIMATE),
                fftwf_destroy_plan};
    }

    void run(fftwf_plan plan, const Sample* in, const float* in_gains, Sample* out,
             const float* out_gains)
    {
        for (int first = 0; first < antennas_; first += width_) {
            const int count = std::min(width_, antennas_ - first);
            copy(in + first, antennas_, in_gains, count, in_.data(), width_);
            fftwf_execute(plan);
            copy(out_.data(), width_, out_gains, count, out + first, antennas_);
        }
    }

    void copy(const Sample* in, std::size_t in_stride, const float* gains, int count, Sample* out,
              std::size_t out_stride) const
    {
        for (int n = 0; n < length_; ++n) {
            const float gain = gains ? gains[n] : 1;
            for (int i = 0; i < count; ++i)
                out[n * out_stride + i] = gain * in[n * in_stride + i];
        }
    }

    const int antennas_;
    const int length_;
    const int width_;
    Buffer<Sample> in_;
    Buffer<Sample> out_;
    const Plan to_time_;
    const Plan to_frequency_;
    std::vector<float> gains_;
};

ArrayOfdm::ArrayOfdm(int antennas, int subcarriers, int cyclic_prefix)
    : antennas(antennas), subcarriers(subcarriers), cyclic_prefix(cyclic_prefix)
{
    if (antennas < 1 || subcarriers < 1 || cyclic_prefix < 0 || cyclic_prefix > subcarriers)
        throw std::invalid_argument(
            "OFDM needs an antenna, a subcarrier, and a cyclic prefix no longer than the symbol");
    transform_ = std::make_unique<Transform>(antennas, subcarriers);
}

ArrayOfdm::~ArrayOfdm() = default;

void ArrayOfdm::modulate(const Sample* tones, Sample* samples)
{
    const std::size_t prefix = static_cast<std::size_t>(cyclic_prefix) * antennas;
    transform_->to_time(tones, samples + prefix);
    // With an odd count every subcarrier lies half a spacing off the grid, so a period flips it.
    const float sign = subcarriers % 2 ? -1 : 1;
    const Sample* tail = samples + static_cast<std::size_t>(subcarriers) * antennas;
    std::transform(tail, tail + prefix, samples, [sign](Sample sample) { return sign * sample; });
}

void ArrayOfdm::demodulate(const Sample* samples, Sample* tones)
{
    transform_->to_frequency(samples + static_cast<std::size_t>(cyclic_prefix) * antennas, tones);
}

} // namespace nfisac
