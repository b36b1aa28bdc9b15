"""Short flowgraphs for the tests."""

import numpy as np
from gnuradio import blocks, gr

import nfisac.blocks


def through(items, *chain, width, max_noutput_items=10_000_000, tags=()):
    """Send [count, inputs] through the blocks. Returns [count, width], and its tags."""
    graph, sink = gr.top_block(), blocks.vector_sink_c(width)
    graph.connect(blocks.vector_source_c(items.ravel(), False, items.shape[1], tags), *chain, sink)
    nfisac.blocks.run(graph, max_noutput_items)
    return np.array(sink.data(), np.complex64).reshape(-1, width), sink.tags()


def link(scene, payloads, *, estimator=None, max_noutput_items=10_000_000):
    """Send each user's bytes, and return what arrives."""
    graph, sinks = gr.top_block(), [blocks.vector_sink_b() for _ in payloads]
    transmitter, receiver = nfisac.blocks.transmitter(scene), nfisac.blocks.receiver(scene)
    channel = nfisac.blocks.channel(scene, framed=True)
    graph.connect(transmitter, channel, receiver)
    graph.connect(channel, estimator or nfisac.blocks.channel_estimator(scene), (receiver, 1))
    for user, payload in enumerate(payloads):
        graph.connect(blocks.vector_source_b(list(payload)), (transmitter, user))
        graph.connect((receiver, user), sinks[user])
    nfisac.blocks.run(graph, max_noutput_items)
    return [bytes(sink.data()) for sink in sinks]
