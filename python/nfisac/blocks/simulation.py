"""A whole scene as one flowgraph: the radar, the link, and the targets that join them."""

from collections.abc import Callable

import numpy as np
from gnuradio import blocks as stock
from gnuradio import gr
from threadpoolctl import threadpool_limits

from nfisac.aliases import Bytes
from nfisac.blocks import meters
from nfisac.blocks.array import ofdm_demodulator, ofdm_modulator
from nfisac.blocks.base import FrameBlock, FrameSource, Port
from nfisac.blocks.chains import Receiver, Transmitter
from nfisac.blocks.estimation import ChannelEstimator
from nfisac.blocks.flowgraph import run
from nfisac.blocks.propagation import Propagation, channel, echo
from nfisac.blocks.recognition import ClassifierBlock, Sounder, sounding_source
from nfisac.blocks.sensing import Detector, probe_source
from nfisac.errors import FlowgraphError, InputError
from nfisac.link.frame import Uplink
from nfisac.results.outcome import Outcome, Transfer, UserOutcome
from nfisac.scene import Scene


class Simulation(gr.top_block):
    """Runs for `frames`, or for as many as the first user needs to `send` its bytes.

    Users fill the rest with random bytes. Where a `model` fits, by default the shipped one, the
    sounder and the classifier take the radar's place.
    """

    def __init__(
        self,
        scene: Scene,
        frames: int,
        seed: int = 0,
        estimator: str | None = None,
        domain: str = "frequency",
        send: bytes | None = None,
        model: str | None = None,
    ) -> None:
        super().__init__("simulation")
        if not scene.users and not scene.targets and scene.echo_snr_db is None:
            raise InputError("the scene has no users and no targets, so there is nothing to run")
        self.outcome = Outcome(scene, seed, domain)
        self.frames = frames
        if send is not None:
            self.frames = max(frames, -(-len(send) // Uplink(scene).payload_bytes))
        self._scene, self._sent, self._received = scene, send, bytearray()
        self._ends: list[tuple[FrameBlock, int]] = []  # with the frames in one of its own
        detector = None
        if model or scene.targets or scene.echo_snr_db is not None:
            if classifier := self._fitting_classifier(model):
                self._add_recognition(classifier)
            else:
                detector = self._add_radar()
        if scene.users or estimator:
            self._add_link(estimator, detector)

    def complete(self, advance: Callable[[int], None] = lambda frames: None) -> Outcome:
        """Run to the end. `advance` is told of frames as they finish."""
        last, size = self._ends[-1]
        last.observers.append(meters.counting(lambda done: advance(done * size)))
        with threadpool_limits(1):  # the scheduler already has a thread for each block
            run(self)
        if (done := min(block.frames_done * size for block, size in self._ends)) < self.frames:
            raise FlowgraphError(f"the flowgraph ended after {done} of {self.frames} frames")
        if not self.outcome.frames:
            self.outcome.frames = [{"frame": n, "detections": []} for n in range(self.frames)]
        if self._sent is not None:
            self.outcome.transfer = Transfer(self._sent, bytes(self._received[: len(self._sent)]))
        return self.outcome

    def _fitting_classifier(self, model: str | None) -> ClassifierBlock | None:
        scene = self._scene
        try:
            classifier = ClassifierBlock(scene, model)
            if not classifier.classifier.can_locate:
                raise InputError("a report places each object, which needs a cross of two lines")
        except InputError as error:
            if model:
                raise
            self.outcome.unlabelled = str(error)
            return None
        if (
            model
            or scene.mesh_targets
            or scene.sensing.model_fields_set & {"frames", "subcarriers"}
        ):
            return classifier
        self.outcome.unlabelled = "the targets are points, and `sensing` sets no dwell"
        return None

    def _add_recognition(self, classifier: ClassifierBlock) -> None:
        """It sounds whole dwells, which may last beyond the run's frames."""
        scene, outcome, size = self._scene, self.outcome, self._scene.sensing.frames
        frames = size * -(-self.frames // size)
        medium = echo(scene, outcome.domain, outcome.seed, framed=True)
        echoes = self._through(
            sounding_source(scene, frames), len(scene.tx_antennas), medium, frames
        )
        self.connect(echoes, Sounder(scene), classifier)
        meters.record_objects(classifier, outcome, self.frames)
        outcome.classifier = classifier.classifier.method
        self._ends.append((classifier, size))

    def _add_radar(self) -> Detector:
        scene, outcome = self._scene, self.outcome
        medium = echo(scene, outcome.domain, outcome.seed, framed=True)
        detector = Detector(scene, domain=outcome.domain)
        echoes = self._through(
            probe_source(scene, self.frames), len(scene.tx_antennas), medium, self.frames
        )
        self.connect(echoes, detector)
        meters.record_detections(detector, outcome)
        self._ends.append((detector, 1))
        return detector

    def _add_link(self, method: str | None, detector: Detector | None) -> None:
        scene, outcome = self._scene, self.outcome
        medium = channel(scene, outcome.domain, outcome.seed, framed=True)
        estimator = ChannelEstimator(scene, method, sensing=detector is not None, truth=medium)
        transmitter, receiver = Transmitter(scene), Receiver(scene)
        received = self._through(transmitter, len(scene.users), medium, self.frames)
        self.connect(received, estimator, (receiver, 1))
        self.connect(received, receiver)
        if detector:
            self.connect(detector, (estimator, 1))

        for user, name in enumerate(list(scene.bodies)[: len(scene.users)]):
            self.connect(self._payloads(user), (transmitter, user))
            self.connect((receiver, user), stock.null_sink(gr.sizeof_char))
            outcome.users.append(UserOutcome(name))
            meters.measure_bits(transmitter, receiver, user, outcome.users[user])
        meters.measure_estimates(scene, medium.medium, estimator, outcome.users)
        outcome.estimator = estimator.method
        self._ends += [(deframer, 1) for deframer in receiver.deframers]
        if self._sent is not None:
            keep = self._received.extend
            receiver.deframers[0].observers.append(lambda _, bits, payloads: keep(payloads[0]))

    def _through(
        self, source: gr.basic_block, width: int, medium: Propagation, frames: int
    ) -> gr.basic_block:
        """Connect a source of subcarriers to a medium. Returns the block that gives subcarriers."""
        if self.outcome.domain == "frequency":
            self.connect(source, medium)
            return medium
        # The medium is one to one, so its last samples come out only if more go in.
        waveform = self._scene.waveform
        samples = frames * waveform.symbols * (waveform.subcarriers + waveform.cyclic_prefix)
        silence = Port(np.complex64, width, medium.latency)
        tail = FrameSource("tail", silence, lambda _: np.zeros((medium.latency, width)), frames=1)
        joined = stock.stream_mux(gr.sizeof_gr_complex * width, [samples, medium.latency])
        demodulator = ofdm_demodulator(self._scene, skip=medium.latency)
        self.connect(source, ofdm_modulator(self._scene, width), joined, medium, demodulator)
        self.connect(tail, (joined, 1))
        return demodulator

    def _payloads(self, user: int) -> FrameSource:
        size = Uplink(self._scene).payload_bytes
        content = self._sent if self._sent and user == 0 else b""
        random = np.random.default_rng([self.outcome.seed, 2, user])

        def payload(frame: int) -> Bytes:
            part = content[frame * size : (frame + 1) * size]
            return np.frombuffer(part + random.bytes(size - len(part)), np.uint8)

        return FrameSource("payloads", Port(np.uint8, 1, size), payload, self.frames)
