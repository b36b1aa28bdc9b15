#include <gnuradio/nfisac/failure.h>

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>

#include <mutex>
#include <set>

namespace gr::nfisac {
namespace {

struct Failure {
    std::weak_ptr<gr::basic_block> block;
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
        failures.push_back({block.weak_from_this(), block.name() + ": " + cause});
    }
    std::set<gr::block*> finished;
    finish(block, finished);
}

std::string take_failure(const std::string& edge_list)
{
    const std::lock_guard lock(failures_mutex);
    const std::string edges = "\n" + edge_list;
    std::string first;
    for (auto failure = failures.begin(); failure != failures.end();) {
        const auto block = failure->block.lock();
        // Each line reads source:port->destination:port.
        const bool ours = block && (edges.find("\n" + block->alias() + ":") != std::string::npos ||
                                    edges.find(">" + block->alias() + ":") != std::string::npos);
        if (ours && first.empty())
            first = failure->message;
        failure = ours || !block ? failures.erase(failure) : failure + 1;
    }
    return first;
}

} // namespace gr::nfisac
