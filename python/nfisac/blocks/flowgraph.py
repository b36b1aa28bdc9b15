"""Running a flowgraph so that a block's failure reaches the caller."""

from gnuradio import gr

from nfisac import _blocks
from nfisac.errors import FlowgraphError


def run(flowgraph: gr.top_block, max_noutput_items: int = 10_000_000) -> None:
    """Run to the end, as `flowgraph.run()` does, then raise if an nfisac block failed.

    Ctrl-C stops the flowgraph and is passed on.
    """
    flowgraph.handle_sigint = False
    flowgraph.start(max_noutput_items)
    try:
        flowgraph.wait()
    except KeyboardInterrupt:
        flowgraph.stop()
        flowgraph.wait()
        raise
    if failure := _blocks.take_failure(flowgraph.edge_list()):
        raise FlowgraphError(failure)
