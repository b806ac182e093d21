"""Holds the IR that detport writes to OpenVINO itself, operator by operator, with ONNX Runtime as the reference.

DETPORT_OPENVINO_2021 lists the prefixes of Python environments that hold a 2021 release, separated by colons.
"""

import os
import pathlib
import re
import subprocess
import sys

import numpy as np
import onnx
import onnx.parser
import onnxruntime
import pytest

OLD_RELEASES = [prefix for prefix in os.environ.get("DETPORT_OPENVINO_2021", "").split(":") if prefix]

# Each line is a node. Names that start with a capital are outputs, w_3_4 is a seeded constant of that shape,
# and (1,2) an int64 vector. x is [2,4,7,6], and steps is every multiple of a half from -4 to 4.
GRAPHS = {
    "convolutions": """
        A = Conv <pads=[1,0,2,1], strides=[2,1]> (x, w_3_4_3_2, w_3)
        B = Conv <group=2, dilations=[2,1]> (x, w_6_2_3_3)
        C = Conv <group=4, auto_pad="SAME_LOWER"> (x, w_4_1_2_2)
        D = ConvTranspose <strides=[2,2], pads=[1,1,1,1]> (x, w_4_3_4_4, w_3)
        E = ConvTranspose <group=2, strides=[2,2], output_padding=[1,0]> (x, w_4_1_2_2)
        rows = Flatten (x)
        F = Gemm <transB=1, alpha=0.5> (rows, w_5_168, w_5)
        G = MatMul (x, w_4_6_3)
        variance = Exp (w_4)
        H = BatchNormalization <epsilon=0.1> (x, w_4, variance, w_4, variance)
        I = InstanceNormalization (x, w_4, variance)
        faint = Constant <value_float=0.001> ()
        small = Mul (x, faint)
        J = LayerNormalization <epsilon=0.000001> (small, w_6, w_6)
    """,
    "windows": """
        A = MaxPool <kernel_shape=[3,3], strides=[2,2], ceil_mode=1> (x)
        B = MaxPool <kernel_shape=[3,3], strides=[2,2], auto_pad="SAME_UPPER"> (x)
        C = AveragePool <kernel_shape=[3,3], strides=[2,2], ceil_mode=1> (x)
        D = AveragePool <kernel_shape=[3,3], pads=[1,1,1,1], count_include_pad=1> (x)
        E = GlobalAveragePool (x)
        F = GlobalMaxPool (x)
        G = Resize <mode="linear"> (x, , , (2,4,11,5))
        H = Resize <coordinate_transformation_mode="asymmetric", nearest_mode="floor"> (x, , , (2,4,13,12))
        I = Resize <mode="linear", coordinate_transformation_mode="align_corners"> (x, , , (2,4,9,9))
        J = Resize <mode="cubic"> (x, , , (2,4,9,9))
        larger = Resize <mode="linear"> (x, , , (2,4,20,30))
        K = Sub (larger, w_1_4_1_1)
    """,
    "elements": """
        A = Round (steps)
        B = HardSwish (steps)
        C = HardSigmoid (steps)
        D = Gelu (x)
        E = LeakyRelu (x)
        F = PRelu (x, w_6)
        G = Softplus (steps)
        H = Elu (steps)
        I = Softmax <axis=1> (x)
        nonzero = Cast <to=9> (steps)
        J = Where (nonzero, steps, w_17)
        tens = Mul (steps, w_17)
        whole = Cast <to=7> (tens)
        quotient = Div (whole, (3))
        K = Mul (quotient, (3))
        L = Mod (whole, (3))
        M = Sum (steps, w_17, w_1)
        N = Ceil (steps)
        O = Sign (steps)
    """,
    "shapes": """
        A = Slice (x, (1,-3), (99,-1), (-1,1), (2,1))
        B = Slice (x, (-1), (-99), (3), (-2))
        C = Pad (x, (0,0,1,2,0,0,0,1))
        D = Pad <mode="edge"> (x, (0,0,1,2,0,0,3,1))
        E, F = Split <axis=-1> (x, (1,5))
        G = Expand (steps, (2,3,1))
        H = Tile (x, (1,2,1,2))
        I = Transpose (x)
        J = DepthToSpace <blocksize=2, mode="CRD"> (x)
        K = ReduceSum <keepdims=0> (x, (1,-1))
        L = ReduceMin (x)
        M = Identity (x)
    """,
    "indices": """
        A, B = TopK <axis=2> (x, (3))
        C = ArgMin <axis=1, keepdims=0> (x)
        from_end = Sub (B, (7))
        D = Gather (steps, from_end)
        E = GatherElements <axis=2> (x, B)
        pair = Slice (C, (0), (2), (-1))
        places = Min (pair, (1,3))
        F = GatherND (x, places)
        G = ScatterElements <axis=2> (x, B, w_2_4_3_6)
    """,
    # What ONNX allows, and OpenVINO's operator of the same name does not.
    "leniencies": """
        A = ArgMax <axis=-1> (x)
        B = CumSum (x, (1))
        C = ReduceL2 <noop_with_empty_axes=1> (x)
        one = Constant <value_float=1.0> ()
        zero = Constant <value_float=0.0> ()
        D = Clip (x, one, zero)
        large = Greater (x, one)
        any = ReduceMax (large, (1))
        E = Cast <to=1> (any)
        total = ReduceSum <keepdims=0> (x)
        F = Expand (total, (2,3))
        best, places = TopK <axis=2> (x, (3))
        from_end = Sub (places, (7))
        G = ScatterElements <axis=2> (x, from_end, w_2_4_3_6)
        fewer = Slice (from_end, (0), (2), (3))
        H = GatherElements <axis=2> (x, fewer)
        last = Reshape ((-1,-2), (1,2))
        I = ScatterND (x, last, w_1_7_6)
        tiled = Tile (x, (1,1,3,5))
        cut = Slice (tiled, (0,0), (20,26), (2,3))
        J = Resize <nearest_mode="round_prefer_ceil"> (cut, , , (2,4,6,11))
    """,
    "ties": """
        row = Reshape (x, (2,168))
        long = Tile (row, (1,30))
        A, B = TopK (long, (100))
    """,
    # Boxes of whole numbers often overlap by exactly the threshold, and most scores are negative.
    "suppression": """
        rounded = Round (x)
        boxes = Reshape (rounded, (2,42,4))
        noise = Reshape (x, (2,1,168))
        scores = Slice (noise, (0), (42), (2))
        half = Constant <value_floats=[0.5]> ()
        kept = NonMaxSuppression (boxes, scores, (40), half)
        filler = Expand ((-1), (90,3))
        padded = Concat <axis=0> (kept, filler)
        zero = Constant <value_int=0> ()
        one = Constant <value_int=1> ()
        rows = Constant <value_int=90> ()
        first = Range (zero, rows, one)
        A = Gather (padded, first)
    """,
}


def build(nodes, inputs):
    random, constants = np.random.default_rng(0), {}

    def vector(match):
        name = f"ints{len(constants)}"
        constants[name] = np.array(match[1].split(","), np.int64)
        return name

    nodes = re.sub(r"\((-?\d[-\d,]*)\)", vector, nodes)
    for name in sorted(set(re.findall(r"\bw_[\d_]+", nodes))):
        constants[name] = random.normal(0, 2, [int(n) for n in name.split("_")[1:]]).astype(np.float32)
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 20]> test () => () {{ {nodes} }}')
    graph = model.graph
    graph.initializer.extend(onnx.numpy_helper.from_array(value, name) for name, value in constants.items())
    graph.input.extend(onnx.helper.make_tensor_value_info(name, 1, value.shape) for name, value in inputs.items())
    inferred = onnx.shape_inference.infer_shapes(model, data_prop=True).graph.value_info
    graph.output.extend(value for value in inferred if value.name[0].isupper())
    return model


def run_in_openvino(prefix, xml, inputs):
    python, environment = sys.executable, dict(os.environ)
    if prefix:
        python, environment["LD_LIBRARY_PATH"] = f"{prefix}/bin/python", f"{prefix}/lib"
    files = [xml.with_name(name) for name in ("inputs.npz", "outputs.npz")]
    np.savez(files[0], **inputs)
    script = pathlib.Path(__file__).with_name("run_openvino.py")
    subprocess.run([python, script, xml, *files], env=environment, check=True, timeout=300)
    return np.load(files[1])


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize(
    ("target", "prefix"), [("openvino", ""), *(("openvino-2021", prefix) for prefix in ["", *OLD_RELEASES])]
)
def test_operators_give_what_onnx_defines(detport, tmp_path, name, target, prefix):
    if (name, target, prefix) == ("ties", "openvino-2021", ""):
        pytest.skip("opset 4 cannot ask a current release to order equal values")
    inputs = {
        "x": np.random.default_rng(1).normal(0, 1, (2, 4, 7, 6)).astype(np.float32),
        "steps": np.arange(-8, 9, dtype=np.float32) / 2,
    }
    inputs = {key: value for key, value in inputs.items() if re.search(rf"\b{key}\b", GRAPHS[name])}
    source = tmp_path / "graph.onnx"
    onnx.save(build(GRAPHS[name], inputs), source)
    session = onnxruntime.InferenceSession(source)
    expected = dict(zip((output.name for output in session.get_outputs()), session.run(None, inputs)))

    detport("convert", source, "--target", target, "-o", tmp_path / "graph.xml")
    found = run_in_openvino(prefix, tmp_path / "graph.xml", inputs)

    same = {k: found[k].shape == v.shape and np.allclose(found[k], v, 1e-4, 1e-4) for k, v in expected.items()}
    assert [key for key, agrees in same.items() if not agrees] == []
