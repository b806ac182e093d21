"""What the Python tests in every folder share."""

import os
import pathlib

import pytest

os.environ.update(CI="true", ORT_DISABLE_TELEMETRY="1")  # or OpenVINO and ONNX Runtime send usage reports


@pytest.fixture(scope="session")
def root():
    return pathlib.Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def corpus(root):
    folder = pathlib.Path(os.environ.get("DETPORT_CORPUS", root.parent / "shared/corpus"))
    if not folder.is_dir():
        pytest.skip(f"no corpus at {folder}")
    return folder
