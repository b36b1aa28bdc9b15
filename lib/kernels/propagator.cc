#include "renderer.h"
#include <nfisac/propagator.h>

#include <stdexcept>

namespace nfisac {
namespace {

const World& checked(const World& world, const Timeline& timeline)
{
    if (world.inputs == 0 || world.receive_antennas.empty())
        throw std::invalid_argument("a world needs an input and a receive antenna");
    if (!(world.carrier > 0 && timeline.spacing > 0) || timeline.subcarriers < 1 ||
        timeline.cyclic_prefix < 0)
        throw std::invalid_argument("the carrier and the waveform must be positive");
    for (const Path& path : world.paths) {
        const bool has_source =
            path.source ? *path.source < world.bodies.size() && path.input < world.inputs
                        : world.transmit_antennas.size() == world.inputs;
        if (!has_source || path.hub >= world.bodies.size())
            throw std::invalid_argument("a path names a body or an input that its world lacks");
    }
    if (world.mesh_bodies.size() != (world.meshes ? world.meshes->echoes->targets.size() : 0) ||
        std::any_of(world.mesh_bodies.begin(), world.mesh_bodies.end(),
                    [&](std::size_t body) { return body >= world.bodies.size(); }))
        throw std::invalid_argument("each mesh target needs a body of its world");
    return world;
}

} // namespace

Propagator::Propagator(World world, const Timeline& timeline, Domain domain, double noise_variance,
                       std::uint64_t seed)
    : timeline_(timeline), domain_(domain), inputs_(world.inputs),
      outputs_(world.receive_antennas.size()), noise_variance_(noise_variance),
      renderer_(std::make_unique<Renderer>(checked(world, timeline), timeline, domain,
                                           noise_variance, seed)),
      world_(std::make_shared<const World>(std::move(world)))
{
}

Propagator::~Propagator() = default;

int Propagator::latency() const { return renderer_->segmenter().latency; }

void Propagator::process(const Sample* in, Sample* out, std::size_t count)
{
    std::unique_lock lock(mutex_);
    const auto world = world_;
    const std::int64_t first_item = next_item_;
    next_item_ += count;
    lock.unlock();

    for (std::size_t n = 0; n < count;) {
        const Segment segment = renderer_->segment_at(*world, first_item + n, count - n);
        renderer_->render(*world, world->paths, segment, in + n * inputs_, out + n * outputs_);
        n += segment.count;
    }
}

void Propagator::response(std::int64_t first_item, std::size_t count, double offset,
                          Sample* out) const
{
    if (first_item < 0)
        throw std::out_of_range("items are counted from zero");
    std::unique_lock lock(mutex_);
    const auto world = world_;
    lock.unlock();

    // The response is what tones of unit amplitude give, sent from one input at a time.
    Renderer tones(*world, timeline_, Domain::frequency, 0, 0);
    const auto segment_at = [&](std::int64_t item, std::size_t most) -> Segment {
        if (domain_ == Domain::frequency)
            return tones.segment_at(*world, item, most);
        const auto [symbol, sample] = std::lldiv(item, timeline_.items_per_symbol(domain_));
        return {symbol, renderer_->segmenter().sample_time(symbol, sample), world->carrier, 0, 1};
    };
    const std::size_t most = std::min(count, Arrival::most_items);
    std::vector<Sample> column(inputs_ > 1 ? most * outputs_ : 0);
    for (std::size_t input = 0; input < inputs_; ++input) {
        std::vector<Path> paths;
        std::copy_if(world->paths.begin(), world->paths.end(), std::back_inserter(paths),
                     [&](const Path& path) { return !path.source || path.input == input; });
        std::vector<Sample> sent(most * inputs_);
        for (std::size_t n = 0; n < most; ++n)
            sent[n * inputs_ + input] = 1;
        for (std::size_t n = 0; n < count;) {
            Segment segment = segment_at(first_item + n, count - n);
            segment.frequency += offset;
            Sample* const items = out + n * outputs_ * inputs_;
            tones.render(*world, paths, segment, sent.data(), inputs_ > 1 ? column.data() : items);
            for (std::size_t i = 0; inputs_ > 1 && i < segment.count * outputs_; ++i)
                items[i * inputs_ + input] = column[i];
            n += segment.count;
        }
    }
}

void Propagator::move(const std::string& name, const std::optional<Vector3>& position,
                      const std::optional<Vector3>& velocity, std::int64_t at_item)
{
    if ((position && !position->allFinite()) || (velocity && !(velocity->norm() < speed_of_light)))
        throw std::invalid_argument("the position and velocity of " + name +
                                    " must be finite, and slower than light");

    const std::lock_guard lock(mutex_);
    World world = *world_;
    const auto body = std::find_if(world.bodies.begin(), world.bodies.end(),
                                   [&](const Body& body) { return body.name == name; });
    if (name.empty() || body == world.bodies.end()) {
        std::string names;
        for (const Body& body : world.bodies)
            names += body.name.empty() ? "" : (names.empty() ? "" : ", ") + body.name;
        throw std::invalid_argument("nothing here is named '" + name +
                                    "'; the names are: " + names);
    }
    const int items = timeline_.items_per_symbol(domain_);
    const std::int64_t symbol = (std::max(at_item, next_item_) - 1 + items) / items;
    body->trajectory.forget_before(next_item_ / items);
    body->trajectory.add({symbol, timeline_.symbol_time(symbol), position, velocity});
    world_ = std::make_shared<const World>(std::move(world));
}

} // namespace nfisac
