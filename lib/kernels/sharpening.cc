#include <nfisac/sharpening.h>

namespace nfisac {
namespace {

using Matrix = Eigen::Matrix<Sample, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Powers = Eigen::Array<float, 1, Eigen::Dynamic>;

constexpr Eigen::Index vector = 16;  // triangles are taken in steps of whole vectors
constexpr float least_noise = 2e-6f; // of the whole power; a float's R stays positive

MatrixView view(const Eigen::Ref<const Matrix, 0, Eigen::OuterStride<>>& matrix)
{
    return {matrix.data(), std::size_t(matrix.rows()), std::size_t(matrix.cols()),
            matrix.outerStride()};
}

Matrix copy(const MatrixView& matrix)
{
    return Matrix::Map(matrix.values, matrix.rows, matrix.columns,
                       Eigen::OuterStride<>(matrix.stride));
}

Matrix times(const MatrixView& left, const MatrixView& right, const Sample* gains = nullptr)
{
    Matrix result(left.rows, right.columns);
    product(left, gains, right, result.data());
    return result;
}

Powers column_powers(const Matrix& matrix)
{
    Powers squares = Powers::Zero(2 * matrix.cols());
    for (Eigen::Index row = 0; row < matrix.rows(); ++row)
        squares +=
            Powers::Map(reinterpret_cast<const float*>(&matrix(row, 0)), squares.size()).square();
    return squares.reshaped(2, matrix.cols()).colwise().sum();
}

//! On and below the diagonal. `adjoint` is padded to whole vectors, and so is the result.
Matrix covariance_of(const Matrix& steering, const Matrix& adjoint, const Powers& powers)
{
    const Eigen::RowVectorXcf gains = powers.cast<Sample>();
    Matrix covariance(steering.rows(), adjoint.cols());
    for (Eigen::Index first = 0; first < steering.rows(); first += vector) {
        const Eigen::Index rows = std::min(vector, steering.rows() - first), end = first + vector;
        covariance.block(first, 0, rows, end) = times(view(steering.middleRows(first, rows)),
                                                      view(adjoint.leftCols(end)), gains.data());
    }
    return covariance;
}

//! L⁻¹ and its adjoint, where L·Lᴴ = covariance + noise·I. It grows by a row at a time.
std::pair<Matrix, Matrix> whitening(const Matrix& covariance, float noise)
{
    Matrix inverse = Matrix::Zero(covariance.rows(), covariance.cols()), adjoint = inverse;
    Matrix lower(1, covariance.cols());
    for (Eigen::Index row = 0; row < covariance.rows(); ++row) {
        const Eigen::Index width = (row / vector + 1) * vector;
        product(view(covariance.block(row, 0, 1, row)), nullptr,
                view(adjoint.topLeftCorner(row, width)), lower.data());
        product(view(lower.leftCols(row)), nullptr, view(inverse.topLeftCorner(row, width)),
                &inverse(row, 0));
        const float left = covariance(row, row).real() - lower.leftCols(row).squaredNorm();
        inverse(row, row) = -1;
        inverse.row(row).head(row + 1) *= -1 / std::sqrt(std::max(left, 0.0f) + noise);
        adjoint.col(row).head(row + 1) = inverse.row(row).head(row + 1).adjoint();
    }
    return {inverse, adjoint};
}

Matrix lower_times(const Matrix& lower, const Matrix& right)
{
    Matrix result(right.rows(), right.cols());
    for (Eigen::Index first = 0; first < lower.rows(); first += vector) {
        const Eigen::Index end = std::min(first + vector, lower.rows());
        product(view(lower.block(first, 0, end - first, end)), nullptr, view(right.topRows(end)),
                &result(first, 0));
    }
    return result;
}

} // namespace

void sharpen(const MatrixView& steering_view, const MatrixView& snapshots_view, float noise,
             int rounds, float* out)
{
    const Matrix steering = copy(steering_view);
    const Matrix samples =
        copy(snapshots_view).adjoint() / std::sqrt(float(snapshots_view.columns));
    Matrix adjoint =
        Matrix::Zero(steering.cols(), (steering.rows() + vector - 1) / vector * vector);
    adjoint.leftCols(steering.rows()) = steering.adjoint();

    Powers powers = column_powers(times(view(samples), view(steering)));
    powers *= samples.squaredNorm() / (powers.sum() + 1e-30f);
    for (int round = 0; round < rounds && powers.any(); ++round) {
        const Matrix covariance = covariance_of(steering, adjoint, powers);
        const auto [inverse, its_adjoint] =
            whitening(covariance, noise + least_noise * covariance.diagonal().real().sum());
        const Matrix cells = lower_times(inverse, steering),
                     whitened = times(view(samples), view(its_adjoint));
        powers *= column_powers(times(view(whitened.leftCols(cells.rows())), view(cells))) /
                  (column_powers(cells) + 1e-30f);
    }
    Powers::Map(out, powers.size()) = powers;
}

} // namespace nfisac
