"""The sizes of a portrait, which the network shares."""

import numpy as np

ROWS, COLUMNS = 16, 32
TAPERS = (1.0, 2.5)  # powers of a parabola: a sharp beam, and one free of sidelobes
DEPTHS = (-2.4, 0.0, 2.4)  # metres behind the focus
MOTIONS = 2
LAYERS = len(TAPERS) + len(DEPTHS) + MOTIONS

CIRCUMSTANCES = 10
MODES = (8, 10)  # polynomials across the receive and the transmit antennas
DEPTH_MODES = 6
CUES = CIRCUMSTANCES + MODES[0] * MODES[1] + DEPTH_MODES

CLOSEUP, SIDES = 16, 3

INPUTS = {
    "image": np.dtype((np.uint8, (ROWS, COLUMNS, LAYERS))),
    "closeup": np.dtype((np.uint8, (CLOSEUP, CLOSEUP, SIDES))),
    "cues": np.dtype((np.float16, (CUES,))),
}
VIEWS = 6  # portraits of each sample, for training
VIEWS_BYTES = VIEWS * sum(kind.itemsize for kind in INPUTS.values())
