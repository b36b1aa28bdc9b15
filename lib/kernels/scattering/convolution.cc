#include "buffer.h"
#include <nfisac/scattering/convolution.h>

#include <fftw3.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scattering/convolution.cc"
#include <hwy/foreach_target.h>

#include "vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

//! One row of a vector field times one row of the spectrum, mirrored along x and y by the signs.
void multiply_row(Rows spectrum, float x_sign, float y_sign, std::size_t count, Sample* field,
                  std::size_t stride)
{
    const float signs[] = {y_sign, x_sign, x_sign * y_sign};
    for (std::size_t n = 0; n < count; n += lanes) {
        Complexes in[3], across[3];
        for (int i = 0; i < 3; ++i) {
            in[i] = load(field + i * stride + n, lanes);
            across[i] = scaled(load(spectrum.from(3 + i), n), all(signs[i]));
        }
        for (int i = 0; i < 3; ++i) {
            const int j = (i + 1) % 3, k = (i + 2) % 3;
            Complexes sum = multiply_add(load(spectrum.from(i), n), in[i], zeros());
            sum = multiply_add(across[k], in[j], multiply_add(across[j], in[k], sum));
            store(sum, field + i * stride + n, lanes);
        }
    }
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac {

HWY_EXPORT(multiply_row);

namespace {

//! In-place transforms of a batch of lines, there and back.
class Lines
{
public:
    Lines(Sample* first, int length, int stride, int count, int distance)
    {
        fftwf_make_planner_thread_safe();
        auto* const data = reinterpret_cast<fftwf_complex*>(first);
        const auto plan = [&](int sign) {
            return fftwf_plan_many_dft(1, &length, count, data, nullptr, stride, distance, data,
                                       nullptr, stride, distance, sign, FFTW_MEASURE);
        };
        forward_ = plan(FFTW_FORWARD);
        backward_ = plan(FFTW_BACKWARD);
    }
    Lines(const Lines&) = delete;
    ~Lines()
    {
        fftwf_destroy_plan(forward_);
        fftwf_destroy_plan(backward_);
    }

    void forward(Sample* first) const { run(forward_, first); }
    void backward(Sample* first) const { run(backward_, first); }

private:
    static void run(fftwf_plan plan, Sample* first)
    {
        auto* const data = reinterpret_cast<fftwf_complex*>(first);
        fftwf_execute_dft(plan, data, data);
    }

    fftwf_plan forward_, backward_;
};

//! 0, 1, −1, 2, −2 and so on. Mirror images share their part of the spectrum, while it is cached.
int mirrored_in_turn(int step, int period)
{
    return step % 2 ? step / 2 + 1 : (period - step / 2) % period;
}

//! Written out, because std::complex checks each product for infinities.
Sample times(Sample a, Sample b)
{
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Sample row_times(const Sample* tensor, int i, const Sample* vector)
{
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    return times(tensor[i], vector[i]) + times(tensor[3 + k], vector[j]) +
           times(tensor[3 + j], vector[k]);
}

} // namespace

/*!
 * The padding is never stored whole. The field is transformed along x, and then each plane is
 * padded, transformed, multiplied and brought back while it is in the cache.
 */
class VolumeOperator::Convolution
{
public:
    Convolution(const GridShape& shape, const GridShape& periods, const Sample* spectrum)
        : shape_(shape), periods_(periods), row_((shape[2] + 7) / 8 * 8 | 8),
          slab_(periods[0] * row_), wide_row_(padded(periods[2]) + 8),
          plane_(periods[1] * wide_row_), field_(3 * shape[1] * slab_), planes_(3 * plane_),
          along_x_(field_.data(), periods[0], row_, shape[2], 1),
          along_y_(planes_.data(), periods[1], wide_row_, periods[2], 1),
          along_z_(planes_.data(), periods[2], 1, shape[1], wide_row_),
          spectrum_(6 * (periods[0] / 2 + 1) * (periods[1] / 2 + 1), periods[2])
    {
        const int half = periods[2] / 2;
        for (int row = 0; row < (periods[0] / 2 + 1) * (periods[1] / 2 + 1); ++row)
            for (int z = 0; z < periods[2]; ++z)
                for (int part = 0; part < 6; ++part) {
                    const std::size_t place =
                        std::size_t(row) * (half + 1) + std::min(z, periods[2] - z);
                    const float sign = z > half && (part == 3 || part == 4) ? -1 : 1;
                    const Sample value = sign * spectrum[6 * place + part];
                    spectrum_.rows().real(6 * row + part)[z] = value.real();
                    spectrum_.rows().imag(6 * row + part)[z] = value.imag();
                }
    }

    //! Where a cell's first component is kept.
    std::int64_t place(std::int64_t cell) const
    {
        const std::int64_t column = cell / shape_[2];
        return 3 * (column % shape_[1]) * slab_ + column / shape_[1] * row_ + cell % shape_[2];
    }

    Sample& at(std::int64_t place, int component) { return field_[place + component * slab_]; }

    void clear() { std::fill(field_.begin(), field_.end(), 0); }

    void run()
    {
        for (std::size_t slab = 0; slab < field_.size(); slab += slab_)
            along_x_.forward(&field_[slab]);
        for (int step = 0; step < periods_[0]; ++step) {
            const int x = mirrored_in_turn(step, periods_[0]);
            for (int component = 0; component < 3; ++component)
                transform_plane(x, component);
            multiply_planes(x);
            for (int component = 0; component < 3; ++component)
                restore_plane(x, component);
        }
        for (std::size_t slab = 0; slab < field_.size(); slab += slab_)
            along_x_.backward(&field_[slab]);
    }

private:
    Sample* line(int x, int y, int component)
    {
        return &field_[(3 * y + component) * slab_ + x * row_];
    }

    void transform_plane(int x, int component)
    {
        Sample* const plane = &planes_[component * plane_];
        std::fill_n(plane, plane_, 0);
        for (int y = 0; y < shape_[1]; ++y)
            std::copy_n(line(x, y, component), shape_[2], plane + y * wide_row_);
        along_z_.forward(plane);
        along_y_.forward(plane);
    }

    void restore_plane(int x, int component)
    {
        Sample* const plane = &planes_[component * plane_];
        along_y_.backward(plane);
        along_z_.backward(plane);
        for (int y = 0; y < shape_[1]; ++y)
            std::copy_n(plane + y * wide_row_, shape_[2], line(x, y, component));
    }

    void multiply_planes(int x)
    {
        const auto folded = [&](int axis, int i) { return std::min(i, periods_[axis] - i); };
        const auto sign = [&](int axis, int i) { return 2 * i > periods_[axis] ? -1.0f : 1.0f; };
        for (int step = 0; step < periods_[1]; ++step) {
            const int y = mirrored_in_turn(step, periods_[1]);
            const std::size_t row = folded(0, x) * (periods_[1] / 2 + 1) + folded(1, y);
            HWY_DYNAMIC_DISPATCH(multiply_row)
            (spectrum_.rows().from(6 * row), sign(0, x), sign(1, y), periods_[2],
             &planes_[y * wide_row_], plane_);
        }
    }

    const GridShape shape_, periods_;
    // Rows are odd numbers of cache lines apart, so that a column's values share no cache set.
    const std::size_t row_, slab_, wide_row_, plane_;
    Buffer<Sample> field_;  //!< [y, component, x, z]
    Buffer<Sample> planes_; //!< [component, y, z]
    const Lines along_x_, along_y_, along_z_;
    Signals spectrum_;
};

VolumeOperator::VolumeOperator(const GridShape& shape, const GridShape& periods,
                               const Sample* spectrum, std::vector<std::int64_t> cells,
                               std::vector<Sample> scales)
    : cells_(std::move(cells)), scales_(std::move(scales)),
      convolution_(std::make_unique<Convolution>(shape, periods, spectrum))
{
    for (std::int64_t& cell : cells_)
        cell = convolution_->place(cell);
}

VolumeOperator::~VolumeOperator() = default;

void VolumeOperator::apply(const Sample* in, Sample* out)
{
    convolution_->clear();
    for (std::size_t n = 0; n < cells_.size(); ++n)
        for (int i = 0; i < 3; ++i)
            convolution_->at(cells_[n], i) = row_times(&scales_[6 * n], i, in + 3 * n);
    convolution_->run();
    for (std::size_t n = 0; n < cells_.size(); ++n) {
        const Sample field[] = {convolution_->at(cells_[n], 0), convolution_->at(cells_[n], 1),
                                convolution_->at(cells_[n], 2)};
        for (int i = 0; i < 3; ++i)
            out[3 * n + i] = in[3 * n + i] - row_times(&scales_[6 * n], i, field);
    }
}

} // namespace nfisac
#endif
