#include <gnuradio/nfisac/failure.h>

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>

#include <mutex>
#include <set>

namespace gr::nfisac {
namespace {

struct Failure {
    std::string block;
    std::string message;
};

std::mutex failures_mutex;
std::vector<Failure> failures;

//! A block finishes when it finds its buffers done, so mark them all and wake it.
void finish(gr::block& block, std::set<gr::block*>& finished)
{
    const auto detail = block.detail();
    if (!detail || !finished.insert(&block).second)
        return;
    std::vector<buffer_sptr> buffers;
    for (int port = 0; port < detail->ninputs(); ++port)
        buffers.push_back(detail->input(port)->buffer());
    for (int port = 0; port < detail->noutputs(); ++port)
        buffers.push_back(detail->output(port));
    for (const auto& buffer : buffers) {
        buffer->set_done(true);
        finish(*buffer->link(), finished);
        for (std::size_t reader = 0; reader < buffer->nreaders(); ++reader)
            finish(*buffer->reader(reader)->link(), finished);
    }
    detail->d_tpb.notify_msg();
}

} // namespace

void fail(gr::block& block, const std::string& cause)
{
    gr::logger(block.name()).error("{}", cause);
    {
        const std::lock_guard lock(failures_mutex);
        failures.push_back({block.identifier(), block.name() + ": " + cause});
    }
    std::set<gr::block*> finished;
    finish(block, finished);
}

std::string take_failure(const std::string& edge_list)
{
    const std::lock_guard lock(failures_mutex);
    const auto ours =
        std::stable_partition(failures.begin(), failures.end(), [&](const Failure& failure) {
            return edge_list.find(failure.block) == std::string::npos;
        });
    const std::string first = ours == failures.end() ? "" : ours->message;
    failures.erase(ours, failures.end());
    return first;
}

} // namespace gr::nfisac
