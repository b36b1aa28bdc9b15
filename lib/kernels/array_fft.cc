#include "fft.h"
#include <nfisac/array_fft.h>

#include <hwy/cache_control.h>

#include <cstring>
#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array_fft.cc"
#include <hwy/foreach_target.h>

#include "vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nfisac::HWY_NAMESPACE {

void apply_gains(const Sample* in, const std::vector<Sample>& gains, Sample* out)
{
    for (std::size_t n = 0; n < gains.size(); n += lanes) {
        const std::size_t left = gains.size() - n;
        store(multiply_add(load(in + n, left), load(&gains[n], left), zeros()), out + n, left);
    }
}

} // namespace nfisac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nfisac {
namespace {

constexpr std::size_t antennas_at_once = 32;
constexpr std::size_t tile = 8; // samples in a cache line

/*!
 * Calls `copy(item, antenna)` for every pair, in tiles of whole cache lines on both sides.
 *
 * No processor foresees a walk down the snapshots, so it fetches them ahead.
 */
template <typename Copy>
void in_tiles(const Sample* snapshots, std::size_t stride, std::size_t items, std::size_t antennas,
              Copy copy)
{
    for (std::size_t top = 0; top < items; top += tile)
        for (std::size_t left = 0; left < antennas; left += tile) {
            const auto copy_tile = [&](std::size_t height, std::size_t width) {
                for (std::size_t item = top; item != top + height; ++item) {
                    hwy::Prefetch(snapshots + std::min(item + tile, items - 1) * stride + left);
                    for (std::size_t antenna = left; antenna != left + width; ++antenna)
                        copy(item, antenna);
                }
            };
            if (top + tile <= items && left + tile <= antennas)
                copy_tile(tile, tile); // unrolled
            else
                copy_tile(std::min(tile, items - top), std::min(tile, antennas - left));
        }
}

} // namespace

HWY_EXPORT(apply_gains);

//! FFTW is several times faster on consecutive samples, so a few antennas are copied into rows.
struct ArrayFft::Workspace {
    Workspace(int length, int sign)
        : stride(row_stride(length)), rows(antennas_at_once * stride), fft({length}, sign)
    {
    }

    const std::size_t stride;
    Buffer<Sample> rows;
    Fft fft;
};

ArrayFft::ArrayFft(std::size_t antennas, int sign, std::vector<Sample> before,
                   std::vector<Sample> after)
    : antennas_(antennas), before_(std::move(before)), after_(std::move(after)),
      workspace_(std::make_unique<Workspace>(after_.size(), sign))
{
    if (after_.empty() || before_.size() > after_.size())
        throw std::invalid_argument("a transform needs at least as many outputs as inputs");
}

ArrayFft::~ArrayFft() = default;

void ArrayFft::run(const Sample* in, Sample* out, std::size_t out_stride)
{
    Workspace& work = *workspace_;
    Sample* const rows = work.rows.data();
    const std::size_t stride = work.stride, in_stride = antennas_;
    for (std::size_t first = 0; first < antennas_; first += antennas_at_once) {
        const std::size_t count = std::min(antennas_at_once, antennas_ - first);
        in_tiles(in + first, in_stride, before_.size(), count, [=](std::size_t n, std::size_t i) {
            std::memcpy(rows + i * stride + n, in + n * in_stride + first + i, sizeof(Sample));
        });
        for (Sample* row = rows; row != rows + count * stride; row += stride) {
            HWY_DYNAMIC_DISPATCH(apply_gains)(row, before_, work.fft.in.data());
            work.fft.run();
            HWY_DYNAMIC_DISPATCH(apply_gains)(work.fft.out.data(), after_, row);
        }
        in_tiles(out + first, out_stride, after_.size(), count, [=](std::size_t n, std::size_t i) {
            std::memcpy(out + n * out_stride + first + i, rows + i * stride + n, sizeof(Sample));
        });
    }
}

} // namespace nfisac
#endif
