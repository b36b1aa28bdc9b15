#pragma once

#include <nfisac/timeline.h>
#include <nfisac/world.h>

#include <memory>
#include <mutex>

namespace nfisac {

class Renderer;

/*!
 * Carries a stream through a World: a vector of inputs in, a vector of receive antennas out.
 *
 * The output does not depend on how the stream is cut into calls. One thread may `process` while
 * others call the rest.
 */
class Propagator
{
public:
    Propagator(World world, const Timeline& timeline, Domain domain, double noise_variance,
               std::uint64_t seed);
    ~Propagator();

    std::size_t inputs() const { return inputs_; }
    std::size_t outputs() const { return outputs_; }
    double noise_variance() const { return noise_variance_; }
    //! Whole samples by which the output is late. Zero in the frequency domain.
    int latency() const;

    //! The next `count` items: `in` is [count, inputs] and `out` is [count, outputs].
    void process(const Sample* in, Sample* out, std::size_t count);

    /*!
     * Writes the noiseless response of each item to `out`, [count, outputs, inputs].
     *
     * It is taken `offset` hertz from the item's own frequency, which in the time domain is the
     * carrier, and leaves the latency out.
     */
    void response(std::int64_t first_item, std::size_t count, double offset, Sample* out) const;

    //! Takes effect at the first symbol that starts at or after `at_item` and is still to come.
    void move(const std::string& name, const std::optional<Vector3>& position,
              const std::optional<Vector3>& velocity, std::int64_t at_item = 0);

private:
    const Timeline timeline_;
    const Domain domain_;
    const std::size_t inputs_;
    const std::size_t outputs_;
    const double noise_variance_;
    std::unique_ptr<Renderer> renderer_;

    mutable std::mutex mutex_;
    std::shared_ptr<const World> world_;
    std::int64_t next_item_ = 0;
};

} // namespace nfisac
