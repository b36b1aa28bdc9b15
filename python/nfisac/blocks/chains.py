"""Hierarchical blocks: the two ends of the link."""

from gnuradio import fec, gr

from nfisac.blocks.array import mmse_combiner
from nfisac.blocks.framing import Deframer, Framer
from nfisac.blocks.mapping import Demapper, Mapper
from nfisac.link.frame import CONSTRAINT_LENGTH, POLYNOMIALS, Uplink
from nfisac.scene import Scene


class Transmitter(gr.hier_block2):
    """A stream of bytes in for each user; their frames out, a vector of users to a subcarrier."""

    def __init__(self, scene: Scene) -> None:
        uplink, users = Uplink(scene), len(scene.users)
        tones = _ports(1, gr.sizeof_gr_complex * users)
        super().__init__("transmitter", _ports(users, gr.sizeof_char), tones)
        self.framer, self.mapper = Framer(uplink), Mapper(uplink)
        for user in range(users):
            self.connect((self, user), (self.framer, user))
            self.connect((self.framer, user), *_encoder(uplink), (self.mapper, user))
        self.connect(self.mapper, self)


class Receiver(gr.hier_block2):
    """Frames and the estimator's channels in; a stream of bytes out for each user."""

    def __init__(self, scene: Scene) -> None:
        snapshots = _ports(2, gr.sizeof_gr_complex * len(scene.rx_antennas))
        uplink = Uplink(scene)
        super().__init__("receiver", snapshots, _ports(len(scene.users), gr.sizeof_char))
        self.demapper = Demapper(uplink)
        self.deframers = [Deframer(uplink) for _ in scene.users]
        combiner = mmse_combiner(scene)
        for port in range(2):
            self.connect((self, port), (combiner, port), (self.demapper, port))
        for user, deframer in enumerate(self.deframers):
            self.connect((self.demapper, user), *_decoder(uplink), deframer, (self, user))


def _ports(count: int, item_size: int) -> gr.io_signature:
    return gr.io_signature(count, count, item_size)


def _encoder(uplink: Uplink) -> list[gr.basic_block]:
    if not uplink.is_coded:
        return []
    code = fec.cc_encoder_make(
        uplink.block_bits, CONSTRAINT_LENGTH, len(POLYNOMIALS), POLYNOMIALS, mode=fec.CC_TERMINATED
    )
    return [fec.encoder(code, gr.sizeof_char, gr.sizeof_char)]


def _decoder(uplink: Uplink) -> list[gr.basic_block]:
    if not uplink.is_coded:
        return []
    code = fec.cc_decoder.make(
        uplink.block_bits, CONSTRAINT_LENGTH, len(POLYNOMIALS), POLYNOMIALS, mode=fec.CC_TERMINATED
    )
    return [fec.decoder(code, gr.sizeof_char, gr.sizeof_char)]
