#pragma once

#include <nfisac/scattering/voxels.h>

#include <memory>

namespace nfisac {

/*!
 * The volume integral equation's matrix, I − S·K·S, applied by FFT.
 *
 * K convolves with a symmetric tensor, and S is a symmetric tensor in each occupied cell. Tensors
 * are stored as xx, yy, zz, yz, xz, xy.
 */
class VolumeOperator
{
public:
    /*!
     * \param periods  the transforms' lengths: even, and at least twice the shape less one.
     * \param spectrum K's transform over the first octant, [periods/2 + 1 ..., 6], divided by the
     *                 product of the periods. An off-diagonal part is odd along its own two axes.
     * \param cells    the flat index of each occupied cell.
     * \param scales   S, [cells, 6].
     */
    VolumeOperator(const GridShape& shape, const GridShape& periods, const Sample* spectrum,
                   std::vector<std::int64_t> cells, std::vector<Sample> scales);
    ~VolumeOperator();

    std::size_t cells() const { return cells_.size(); }

    //! Both are [cells, 3].
    void apply(const Sample* in, Sample* out);

private:
    class Convolution;

    std::vector<std::int64_t> cells_;
    const std::vector<Sample> scales_;
    const std::unique_ptr<Convolution> convolution_;
};

} // namespace nfisac
