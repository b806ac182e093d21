"""These tests are for the installed package; scripts/test-packages.sh builds and installs it."""

import pathlib
import subprocess
import sys

import detport
import numpy as np
import pytest


@pytest.fixture(scope="session")
def examples(root):
    return root / "examples"


@pytest.fixture(scope="session")
def source(examples):
    return examples / "shapes/model.onnx"


@pytest.fixture(scope="session")
def picture(examples):
    return examples / "shapes/picture.png"


@pytest.fixture(scope="session")
def model(source):
    return detport.load(source, score_threshold=0.5)


@pytest.fixture(scope="session")
def expected(model, picture):
    found = model(picture)
    assert len(found) > 1
    return found


@pytest.fixture(scope="session")
def assert_same():
    def compare(found, expected):
        assert found.size == expected.size
        np.testing.assert_array_equal(found.labels, expected.labels)
        np.testing.assert_allclose(found.boxes, expected.boxes, atol=0.02)
        np.testing.assert_allclose(found.scores, expected.scores, atol=1e-3)
        assert (found.masks() != expected.masks()).sum() <= expected.masks().sum() / 500

    return compare


@pytest.fixture(scope="session")
def command():
    """Runs the package's `detport` command."""

    def run(*words, status=0):
        program = pathlib.Path(sys.executable).with_name("detport")
        done = subprocess.run([program, *map(str, words)], capture_output=True, text=True, timeout=120)
        assert done.returncode == status, done.stderr
        return done

    return run
