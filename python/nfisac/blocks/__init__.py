"""GNU Radio blocks. This is the only package that imports GNU Radio."""

from nfisac.blocks.array import mmse_combiner, ofdm_demodulator, ofdm_modulator
from nfisac.blocks.chains import Receiver as receiver
from nfisac.blocks.chains import Transmitter as transmitter
from nfisac.blocks.estimation import ChannelEstimator as channel_estimator
from nfisac.blocks.estimation import SnapshotEstimator as snapshot_estimator
from nfisac.blocks.flowgraph import run
from nfisac.blocks.propagation import channel, echo
from nfisac.blocks.recognition import ClassifierBlock as classifier
from nfisac.blocks.recognition import Sounder as sounder
from nfisac.blocks.recognition import sounding_source
from nfisac.blocks.sensing import Detector as detector
from nfisac.blocks.sensing import probe_source

__all__ = [
    "channel",
    "channel_estimator",
    "classifier",
    "detector",
    "echo",
    "mmse_combiner",
    "ofdm_demodulator",
    "ofdm_modulator",
    "probe_source",
    "receiver",
    "run",
    "snapshot_estimator",
    "sounder",
    "sounding_source",
    "transmitter",
]
