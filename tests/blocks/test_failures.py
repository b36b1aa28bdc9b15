"""Every source here is endless, so a flowgraph ends only if the failure ends it."""

import gc
import weakref

import numpy as np
import pytest
from gnuradio import blocks, gr

import nfisac.blocks
from graphs import through
from nfisac.errors import FlowgraphError, InputError
from scenes import gaussian, small_street
from toy_models import write_gain_model

SNAPSHOT = 32 * gr.sizeof_gr_complex


def run_endlessly(channel, last):
    graph = gr.top_block()
    graph.connect(blocks.vector_source_c([1], True), channel, last, blocks.null_sink(SNAPSHOT))
    graph.connect(channel, blocks.null_sink(SNAPSHOT))  # a healthy branch must end too
    nfisac.blocks.run(graph)


def test_a_model_that_gives_nan_ends_the_flowgraph(tmp_path):
    scene = small_street()
    estimator = nfisac.blocks.channel_estimator(
        scene, write_gain_model(tmp_path / "nan.onnx", scene, np.nan)
    )
    with pytest.raises(FlowgraphError, match=r"channel_estimator: .*nan\.onnx must give finite"):
        run_endlessly(nfisac.blocks.channel(scene), estimator)


def test_an_exception_in_python_ends_the_flowgraph():
    estimator = nfisac.blocks.channel_estimator(small_street())
    estimator.observers.append(lambda frame, inputs, outputs: 1 / 0)
    with pytest.raises(FlowgraphError, match="channel_estimator: ZeroDivisionError"):
        run_endlessly(nfisac.blocks.channel(small_street()), estimator)


def test_an_exception_in_cpp_ends_the_flowgraph():
    channel = nfisac.blocks.channel(small_street(), "time")
    channel.move("user0", [9e7, 0, 0], at_sample=5000)
    with pytest.raises(FlowgraphError, match=r"channel: a path is \d+ m long"):
        run_endlessly(channel, blocks.copy(SNAPSHOT))


def test_perfect_refuses_a_channel_whose_time_is_not_the_frames():
    with pytest.raises(InputError, match="framed=True"):
        nfisac.blocks.channel_estimator(
            small_street(), "perfect", truth=nfisac.blocks.channel(small_street())
        )


def test_a_block_lives_as_long_as_its_flowgraph_and_no_longer():
    estimator = nfisac.blocks.channel_estimator(small_street())
    reference = weakref.ref(estimator)
    del estimator
    gc.collect()
    assert len(through(gaussian(1024, 32), reference(), width=32)[0]) == 102
    gc.collect()
    nfisac.blocks.channel_estimator(small_street())
    gc.collect()
    assert reference() is None
