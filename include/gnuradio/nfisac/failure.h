// An exception in a block ends only that block's thread, and the rest of the flowgraph then waits
// for ever. These end the whole of it, and keep the cause.
#pragma once

#include <gnuradio/block.h>

namespace gr::nfisac {

//! Logs and records the cause, and ends every block that streams join to this one.
void fail(gr::block& block, const std::string& cause);

//! Removes and returns the first failure among the blocks that `edge_list` names, or nothing.
std::string take_failure(const std::string& edge_list);

} // namespace gr::nfisac
