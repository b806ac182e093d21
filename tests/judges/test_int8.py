"""Files in int8 get integer kernels in the real runtimes, and find their source's objects there."""

import json
import os
import pathlib
import shutil
import struct
import subprocess
import sys

import onnx
import pytest
from PIL import Image, ImageOps

OLD_RELEASES = [prefix for prefix in os.environ.get("DETPORT_OPENVINO_2021", "").split(":") if prefix]
FEW_BOXES = ("--set", "proposals.limit=50", "--max-detections", 10, "--score-threshold", 0.3)


@pytest.fixture(scope="module")
def pictures(example, tmp_path_factory):
    """Two with objects, and then a blank one."""
    folder = tmp_path_factory.mktemp("pictures")
    shutil.copy(example / "picture.png", folder / "b.png")
    ImageOps.mirror(Image.open(folder / "b.png")).save(folder / "a.png")
    Image.new("RGB", (480, 360), "grey").save(folder / "c.png")
    return folder


@pytest.fixture(scope="module")
def convert(detport, example, pictures):
    def run(target, output, *words, status=0):
        words = words or ("--calibration", pictures / "a.png", "--no-verify")
        common = ("--target", target, "--size", "360x480", "--precision", "int8", *FEW_BOXES, "-o", output, "--json")
        done = detport("convert", example / "model.onnx", *common, *words, status=status)
        return json.loads(done.stdout) if status == 0 else done.stderr

    return run


def assert_takes_integer_kernels(report, runtime, prefix=sys.prefix):
    script = pathlib.Path(__file__).with_name("integer_kernels.py")
    environment = {**os.environ, **({} if prefix == sys.prefix else {"LD_LIBRARY_PATH": f"{prefix}/lib"})}
    command = [f"{prefix}/bin/python", script, runtime, report["files"][0]]
    counted = int(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    layers = [layer for layer in report["quantization"]["layers"] if layer["in_int8"]]
    assert counted == len(layers) > 0
    return sum(layer["share"] for layer in layers)


def agreement_in(runtime, detport, example, file):
    words = ("--runtime", runtime, "--image", example / "picture.png", "--json")
    done = detport("verify", example / "model.onnx", file, *words, env={**os.environ, "VIRTUAL_ENV": sys.prefix})
    return json.loads(done.stdout)["agreement"]


def test_onnxruntime(convert, detport, example, pictures, tmp_path):
    report = convert("onnx", tmp_path / "model.onnx", "--calibration", pictures)
    assert [each["picture"] for each in report["verification"]["pictures"]] == [str(pictures / "b.png")]
    assert report["quantization"]["pictures"] == 2 and report["verification"]["agreement"] > 0.9
    assert assert_takes_integer_kernels(report, "onnxruntime") > 0.8
    assert agreement_in("onnxruntime", detport, example, tmp_path / "model.onnx") > 0.9
    assert json.loads(detport("run", tmp_path / "model.onnx", pictures / "b.png", "--json", "-").stdout)


def test_openvino(convert, detport, example, tmp_path):
    assert assert_takes_integer_kernels(convert("openvino", tmp_path / "model.xml"), "openvino") > 0.8
    assert agreement_in("openvino", detport, example, tmp_path / "model.xml") > 0.9


@pytest.mark.parametrize("prefix", OLD_RELEASES)
def test_openvino_2021(convert, tmp_path, prefix):
    assert assert_takes_integer_kernels(convert("openvino-2021", tmp_path / "model.xml"), "openvino", prefix) > 0.8


def test_tensorrt_rtx(convert, tmp_path):
    assert assert_takes_integer_kernels(convert("tensorrt-rtx", tmp_path / "model.onnx"), "tensorrt_rtx") > 0.8


def test_the_cache_of_tensorrt_7_names_the_layers_tensors_and_no_box(convert, tmp_path):
    report = convert("tensorrt-7.2", tmp_path / "model.onnx")
    cache = tmp_path / "model.onnx.calibration"
    assert report["files"][1] == str(cache) and report["next_step"].endswith(f"--int8 --calib={cache}")
    scales = dict(line.rsplit(": ", 1) for line in cache.read_text().splitlines()[1:])
    assert all(0 < struct.unpack(">f", bytes.fromhex(bits))[0] < 10 for bits in scales.values())
    nodes = {node.name: node for node in onnx.load(tmp_path / "model.onnx").graph.node}
    for layer in report["quantization"]["layers"]:
        if layer["in_int8"]:
            assert {nodes[layer["layer"]].input[0], nodes[layer["layer"]].output[0]} <= set(scales)
    read_by_networks = {name for node in nodes.values() if not node.name.startswith("glue/") for name in node.input}
    assert {name for name in scales if name.startswith("glue/")} <= read_by_networks


def test_a_ruined_model_is_not_written(convert, pictures, tmp_path):
    Image.open(pictures / "a.png").point(lambda value: 86 + value // 3).save(pictures.parent / "dull.png")
    words = ("--calibration", pictures.parent / "dull.png", "--image", pictures / "b.png")
    assert "ruined" in convert("tensorrt-7.2", tmp_path / "model.onnx", *words, status=1)
    assert not list(tmp_path.iterdir())


def test_a_source_runs_in_int8(detport, example, pictures, tmp_path):
    def objects(*words):
        environment = {**os.environ, "VIRTUAL_ENV": sys.prefix, "XDG_CACHE_HOME": str(tmp_path)}
        done = detport(
            "run", example / "model.onnx", pictures / "b.png", *FEW_BOXES, "--json", "-", *words, env=environment
        )
        return sorted((row["category_id"], row["score"]) for row in json.loads(done.stdout) if row["score"] > 0.8)

    expected = objects()
    for runtime in ("native", "onnxruntime"):
        found = objects("--runtime", runtime, "--precision", "int8", "--calibration", pictures / "a.png")
        assert found != expected and [label for label, _ in found] == [label for label, _ in expected]


def test_says_what_is_wrong_with_the_calibration(detport, convert, root, pictures, tmp_path):
    tiny = root / "tests/api/data/format1"
    (tmp_path / "bad.png").write_text("no picture")
    (tmp_path / "empty").mkdir()
    for words, cause in (
        (("--precision", "int8"), "give --calibration some"),
        (("--calibration", pictures), "--calibration is for --precision int8"),
        (("--precision", "int8", "--calibration", tmp_path / "empty"), "there is no .jpg"),
        (("--precision", "int8", "--calibration", tmp_path / "bad.png"), "bad.png"),
    ):
        assert (
            cause
            in detport("convert", tiny / "onnx.onnx", "-t", "onnx", "-o", tmp_path / "m.onnx", *words, status=2).stderr
        )
    words = ("--precision", "int8", "--calibration", pictures)
    assert "needs no --calibration" in detport("run", tiny / "onnx.onnx", tiny / "picture.png", *words, status=2).stderr
    assert "finds nothing" in convert("onnx", tmp_path / "m.onnx", "--calibration", pictures / "c.png", status=2)


def test_run_takes_none_of_its_pictures_from_those_to_calibrate_on(detport, example, pictures):
    words = ("--precision", "int8", "--calibration", pictures, pictures / "a.png", pictures / "b.png")
    assert "put the pictures to run before it" in detport("run", example / "model.onnx", *words, status=2).stderr


def test_pictures_without_objects_calibrate_nothing(detport, convert, example, pictures, tmp_path):
    blank = ("--calibration", pictures / "c.png")
    assert "finds nothing" in convert("onnx", tmp_path / "m.onnx", *blank, "--no-verify", status=2)
    words = ("run", example / "model.onnx", pictures / "a.png", "--precision", "int8", *FEW_BOXES, *blank)
    assert "finds nothing" in detport(*words, status=2).stderr


def test_a_file_in_int8_comes_with_its_cache_or_not_at_all_and_is_not_converted_again(detport, convert, tmp_path):
    cache = tmp_path / "m.onnx.calibration"
    cache.mkdir()
    assert "cannot write" in convert("tensorrt-7.2", tmp_path / "m.onnx", status=2)
    assert not (tmp_path / "m.onnx").exists()
    cache.rmdir()
    convert("tensorrt-7.2", tmp_path / "m.onnx")
    again = detport("convert", tmp_path / "m.onnx", "--target", "onnx", "-o", tmp_path / "n.onnx", status=2)
    assert "convert its source again" in again.stderr


def test_a_triton_repository_leaves_no_cache_of_an_earlier_model(detport, convert, example, pictures, tmp_path):
    beside, served = tmp_path / "m.onnx.calibration", tmp_path / "models/m/1/model.onnx.calibration"
    beside.write_text("an earlier model's")
    words = ("--no-verify", "--triton", tmp_path / "models")
    convert("tensorrt-7.2", tmp_path / "m.onnx", "--calibration", pictures / "a.png", *words)
    assert beside.read_text() == served.read_text()
    in_floats = ("--target", "tensorrt-7.2", "--size", "360x480", *FEW_BOXES, "-o", tmp_path / "m.onnx")
    said = detport("convert", example / "model.onnx", *in_floats, *words)
    assert "m.onnx.calibration is from an earlier model" in " ".join((said.stdout + said.stderr).split())
    assert not served.exists()
