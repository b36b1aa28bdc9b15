"""Jobs that run in a GNU Radio flowgraph: our blocks, and those of our peers."""

import time
from collections.abc import Callable, Generator, Sequence

import numpy as np
from gnuradio import blocks, channels, gr

from nfisac.benchmarks.timing import Job
from nfisac.scene import Scene

POLL_INTERVAL = 0.005
PACKET = 2048
TAPS = 16
SIGNAL = np.exp(2j * np.pi * np.random.default_rng(0).random(8 * PACKET))

# Joins blocks to a graph and its source, and returns their outputs.
Build = Callable[[gr.top_block, gr.basic_block], Sequence[tuple[gr.basic_block, int]]]


def ours(make: Callable[[Scene, str], gr.basic_block], scene: Scene, domain: str) -> Job:
    def build(graph: gr.top_block, source: gr.basic_block) -> list[tuple[gr.basic_block, int]]:
        block = make(scene, domain)
        graph.connect(source, block)
        return [(block, 0)]

    return _job(build, len(scene.rx_antennas))


def channel_model(scene: Scene) -> Job:
    """One for each antenna, with noise and fixed taps. It costs the same for any paths."""

    def build(graph: gr.top_block, source: gr.basic_block) -> list[tuple[gr.basic_block, int]]:
        models = [
            channels.channel_model(0.1, taps=SIGNAL[:TAPS], noise_seed=antenna)
            for antenna in range(len(scene.rx_antennas))
        ]
        for model in models:
            graph.connect(source, model)
        return [(model, 0) for model in models]

    return _job(build, len(scene.rx_antennas))


def gr_radar(scene: Scene) -> Job:
    """Its static target simulator, with plane waves and no noise."""
    from gnuradio import radar

    places = np.array([target.position for target in scene.targets])
    ranges = np.linalg.norm(places, axis=1)
    speeds = np.sum(places * [target.velocity for target in scene.targets], axis=1) / ranges

    def build(graph: gr.top_block, source: gr.basic_block) -> list[tuple[gr.basic_block, int]]:
        simulator = radar.static_target_simulator_cc(
            ranges,
            speeds,
            [target.rcs for target in scene.targets],
            np.degrees(np.arctan2(places[:, 1], places[:, 0])),
            scene.rx_antennas[:, 1],
            int(scene.waveform.sample_rate),
            scene.carrier,
            self_coupling_db=0,
            rndm_phaseshift=False,
            self_coupling=False,
        )
        packets = blocks.stream_to_tagged_stream(gr.sizeof_gr_complex, 1, PACKET, "packet_len")
        graph.connect(source, packets, simulator)
        return [(simulator, antenna) for antenna in range(len(scene.rx_antennas))]

    return _job(build, len(scene.rx_antennas))


def _job(build: Build, antennas: int) -> Job:
    def job() -> Generator[int, None, None]:
        graph = gr.top_block()
        outputs = build(graph, blocks.vector_source_c(SIGNAL, repeat=True))
        sink = blocks.null_sink(gr.sizeof_gr_complex * antennas // len(outputs))
        for port, output in enumerate(outputs):
            graph.connect(output, (sink, port))
        yield from counted(graph, lambda: sink.nitems_read(0) * antennas)

    return job


def counted(graph: gr.top_block, count: Callable[[], int]) -> Generator[int, None, None]:
    """Runs the graph until it is closed, and yields the count as that grows."""
    graph.start()
    try:
        items = 0
        while True:
            time.sleep(POLL_INTERVAL)
            if items < (items := count()):
                yield items
    finally:
        graph.stop()
        graph.wait()
