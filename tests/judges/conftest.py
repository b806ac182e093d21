"""Fixtures for the checks that hold the built program to the corpus and to real runtimes."""

import subprocess

import pytest


@pytest.fixture(scope="session")
def example(root):
    return root / "examples/shapes"


@pytest.fixture(scope="session")
def program(root):
    return root / "build/release/detport"


@pytest.fixture(scope="session")
def detport(program):
    """Runs the program, requires an exit status, and returns the finished process."""

    def run(*words, status=0, **options):
        command = [program, *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=600, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
