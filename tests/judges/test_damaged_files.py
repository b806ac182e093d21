"""Each command refuses a damaged model with status 2, names the file and the cause, and writes nothing."""

import resource

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

FOUR_GB = 4_000_000_000


def first(model, operator):
    return next(node for node in model.graph.node if node.op_type == operator)


def first_kernel(model):
    return next(tensor for tensor in model.graph.initializer if tensor.name == first(model, "Conv").input[1])


def feed_the_first_layer(model, nodes, **constants):
    """Multiplies the trunk's input by the mean of the tensor "extra", which the nodes compute."""
    layer = first(model, "Conv")
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(v), name) for name, v in constants.items())
    model.graph.node.extend(nodes)
    model.graph.node.append(helper.make_node("ReduceMean", ["extra"], ["factor"], keepdims=0))
    model.graph.node.append(helper.make_node("Mul", [layer.input[0], "factor"], ["scaled"]))
    layer.input[0] = "scaled"


def wrong_size(model):
    first_kernel(model).dims[0] += 1


def nan_weights(model):
    kernel = first_kernel(model)
    kernel.CopyFrom(numpy_helper.from_array(np.full(kernel.dims, np.nan, np.float32), kernel.name))


def external_data_at(location):
    def change(model):
        onnx.external_data_helper.set_external_data(first_kernel(model), location)
        first_kernel(model).ClearField("raw_data")

    return change


def cycle(model):
    first(model, "Conv").input[0] = first(model, "Relu").output[0]


def deep_nesting(model):
    value = helper.make_tensor_value_info("extra", onnx.TensorProto.FLOAT, None)
    node = helper.make_node("Identity", ["one"], ["extra"])
    for _ in range(30):
        node = helper.make_node("If", ["yes"], ["extra"], then_branch=helper.make_graph([node], "g", [], [value]))
    feed_the_first_layer(model, [node], one=np.float32(1), yes=True)


def endless_loop(model):
    def ports(*names):
        return [helper.make_empty_tensor_value_info(name) for name in names]

    steps = [helper.make_node("Equal", ["i", "i"], ["more"]), helper.make_node("Neg", ["v"], ["w"])]
    body = helper.make_graph(steps, "body", ports("i", "c", "v"), ports("more", "w"))
    loop = helper.make_node("Loop", ["", "yes", "one"], ["extra"], body=body)
    feed_the_first_layer(model, [loop], one=np.float32(1), yes=True)


def index_out_of_range(model):
    gather = helper.make_node("Gather", ["values", "index"], ["extra"])
    feed_the_first_layer(model, [gather], values=np.ones(3, np.float32), index=[1 << 40])


def huge_constants(model):
    one = numpy_helper.from_array(np.ones(1, np.float32))
    nodes = [helper.make_node("ConstantOfShape", ["shape"], [f"part{i}"], value=one) for i in range(8)]
    nodes.append(helper.make_node("Sum", [node.output[0] for node in nodes], ["extra"]))
    feed_the_first_layer(model, nodes, shape=[500, 1000, 1000])


DAMAGED_BYTES = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "Git LFS pointer": lambda data: b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 2210608\n",
    "web page": lambda data: b"\r\n<!DOCTYPE html><html><title>model.onnx at main</title></html>",
}
DAMAGED_GRAPHS = {
    "bytes, but has": wrong_size,
    "NaN": nan_weights,
    "No such file": external_data_at("gone.data"),
    "outside the model's folder": external_data_at("../weights.data"),
    "cycle": cycle,
    "nested": deep_nesting,
    "does not end": endless_loop,
    "1099511627776": index_out_of_range,
    "more memory than the limit": huge_constants,
}


@pytest.mark.parametrize("cause", [*DAMAGED_BYTES, *DAMAGED_GRAPHS])
def test_is_refused(cause, detport, example, tmp_path):
    if cause in DAMAGED_BYTES:
        data = DAMAGED_BYTES[cause]((example / "model.onnx").read_bytes())
    else:
        model = onnx.load(example / "model.onnx")
        DAMAGED_GRAPHS[cause](model)
        data = model.SerializeToString()
    (tmp_path / "bad.onnx").write_bytes(data)

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (FOUR_GB, FOUR_GB))

    for words in (
        ["run", "bad.onnx", example / "picture.png", "--json", "out.json"],
        ["convert", "bad.onnx", "--target", "onnx", "--size", "64x64", "--no-verify", "-o", "out.onnx"],
    ):
        done = detport(*words, "--threads", 2, status=2, cwd=tmp_path, preexec_fn=limit_memory)
        assert done.stderr.startswith("detport: bad.onnx: ") and cause in done.stderr
        assert [path.name for path in tmp_path.iterdir()] == ["bad.onnx"]
