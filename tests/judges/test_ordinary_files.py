"""The example, saved again by ONNX's own library in the ways that people do, gives the same detections."""

import json
import os
import random

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper, version_converter

QUICK = ["--min-size", 160, "--set", "proposals.limit=50", "--score-threshold", 0.3]


@pytest.fixture(scope="module")
def detect(detport, example):
    def run(path, **options):
        return json.loads(detport("run", path, example / "picture.png", *QUICK, "--json", "-", **options).stdout)

    return run


@pytest.fixture(scope="module")
def clean(detect, example):
    found = detect(example / "model.onnx")
    assert len(found) > 1
    return found


@pytest.fixture
def model(example):
    return onnx.load(example / "model.onnx")


def weights_as_constant_nodes(graph):
    for tensor in graph.initializer:
        graph.node.insert(0, helper.make_node("Constant", [], [tensor.name], value=tensor))
    graph.ClearField("initializer")


def initializers_as_inputs(graph):
    for tensor in graph.initializer:
        graph.input.insert(0, helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims))


def unsorted_nameless_nodes(graph):
    nodes = list(graph.node)
    random.Random(1).shuffle(nodes)
    graph.ClearField("node")
    graph.node.extend(nodes)
    for node in graph.node:
        node.ClearField("name")


def weights_in_typed_fields(graph):
    for tensor in graph.initializer:
        values = numpy_helper.to_array(tensor)
        tensor.CopyFrom(helper.make_tensor(tensor.name, tensor.data_type, values.shape, values.ravel()))


@pytest.mark.parametrize(
    "change", [weights_as_constant_nodes, initializers_as_inputs, unsorted_nameless_nodes, weights_in_typed_fields]
)
def test_another_spelling_of_the_graph(change, model, detect, clean, tmp_path):
    change(model.graph)
    onnx.save(model, tmp_path / "model.onnx")
    assert detect(tmp_path / "model.onnx") == clean


@pytest.mark.parametrize("opset", [18, 21, onnx.defs.onnx_opset_version()])
def test_a_converted_opset(opset, model, detect, clean, tmp_path):
    onnx.save(version_converter.convert_version(model, opset), tmp_path / "model.onnx")
    assert detect(tmp_path / "model.onnx") == clean


@pytest.mark.parametrize("one_file", [True, False])
def test_external_data(one_file, model, detect, clean, tmp_path):
    onnx.save(model, tmp_path / "model.onnx", save_as_external_data=True, all_tensors_to_one_file=one_file)
    assert detect("model.onnx", cwd=tmp_path) == clean


def test_a_hugging_face_cache(model, detect, clean, tmp_path):
    snapshot, blobs = tmp_path / "snapshots/0123/onnx", tmp_path / "blobs"
    snapshot.mkdir(parents=True)
    blobs.mkdir()
    onnx.save(model, snapshot / "model.onnx", save_as_external_data=True, location="model.onnx_data")
    for blob, path in enumerate(sorted(snapshot.iterdir())):
        path.rename(blobs / str(blob))
        path.symlink_to(f"../../../blobs/{blob}")
    assert detect(snapshot / "model.onnx") == clean


def test_half_precision_weights(model, detect, tmp_path):
    """They give exactly what the same values give in single precision."""
    weights = [tensor for tensor in model.graph.initializer if tensor.data_type == onnx.TensorProto.FLOAT]
    halves = [numpy_helper.to_array(tensor).astype(np.float16) for tensor in weights]
    for tensor, half in zip(weights, halves):
        tensor.CopyFrom(numpy_helper.from_array(half.astype(np.float32), tensor.name))
    onnx.save(model, tmp_path / "single.onnx")
    for tensor, half in zip(weights, halves):
        model.graph.node.insert(0, helper.make_node("Cast", [f"{tensor.name}/half"], [tensor.name], to=1))
        tensor.CopyFrom(numpy_helper.from_array(half, f"{tensor.name}/half"))
    onnx.save(model, tmp_path / "half.onnx")
    assert detect(tmp_path / "half.onnx") == detect(tmp_path / "single.onnx") != []


@pytest.mark.parametrize(
    "name",
    ["MODEL.ONNX", "model", "model.pth", "m.config", "m.index", "it's a $größe; `x`.xml", os.fsdecode(b"\xe9.onnx")],
)
def test_any_name(name, detect, clean, example, tmp_path):
    (tmp_path / name).mkdir()
    (tmp_path / name / name).write_bytes((example / "model.onnx").read_bytes())
    assert detect(tmp_path / name / name) == clean
