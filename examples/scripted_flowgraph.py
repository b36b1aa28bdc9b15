"""Send a line of text from each of the demo's two users, and print what the array decodes."""

from gnuradio import blocks, gr

import nfisac.blocks as nf
from nfisac import DEMO_SCENE, load_scene

scene, graph = load_scene(DEMO_SCENE), gr.top_block()
transmitter, receiver = nf.transmitter(scene), nf.receiver(scene)
channel, sinks = nf.channel(scene, framed=True), [blocks.vector_sink_b() for _ in scene.users]
graph.connect(transmitter, channel, receiver)
graph.connect(channel, nf.channel_estimator(scene), (receiver, 1))
for user, text in enumerate([b"Hello from 8 m", b"Hello from 30 m"]):
    graph.connect(blocks.vector_source_b(list(text)), (transmitter, user))
    graph.connect((receiver, user), sinks[user])
nf.run(graph)
print(*(bytes(sink.data()).decode() for sink in sinks), sep="\n")
