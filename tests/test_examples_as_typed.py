"""Every `make` in an example's README succeeds, as it is typed there and in that order.

These are slow, and need `make setup-examples setup-interop setup-cluster` and the network.
"""

import os
import re
import shutil
import sys

import numpy as np
import pytest
from generated import MPI_ENVIRONMENT
from scipy.io import wavfile
from support import ROOT, SYSTOLE, blocks, run, systole, write_csv, write_kernel

pytestmark = pytest.mark.slow


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    lines += re.findall(r"`(make \w+=.*?)`", page.read_text())
    return [line for line in lines if line.startswith("make")]


def bring_files(folder):
    """Write the files that the READMEs take the reader to have."""
    image = write_kernel(folder, "kernel k; input X[480, 640] : u8; output Y : u8; Y = X[0, 0]")
    systole("run", image, "--out", "X=mine.png", "--out", "X=photo.pgm", cwd=folder)
    shutil.copy(ROOT / "examples" / "video" / "edges.png", folder / "photo.jpg")
    wavfile.write(folder / "mine.wav", 16000, (9000 * np.sin(np.arange(4000))).astype(np.int16))
    write_csv(folder / "a.csv", [[1, 2, 3], [4, 5, 6]])
    write_csv(folder / "b.csv", [[1, 2], [3, 4], [5, 6]])
    (folder / "board.pcf").write_text("set_io clk_i 35\nset_io rx_i 6\nset_io tx_o 9\n")
    (folder / "iceprog").write_text('#!/bin/sh\ntest -s "$1"\n')
    (folder / "iceprog").chmod(0o755)


@pytest.mark.parametrize(
    "page",
    [page for page in sorted(ROOT.glob("examples/*/README.md")) if commands(page)],
    ids=lambda page: page.parent.name,
)
def test_commands_succeed(page, tmp_path):
    for name in ("examples", "recurrences"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=lambda *_: ["build"])
    folder = tmp_path / "examples" / page.parent.name
    bring_files(folder)
    env = {
        **MPI_ENVIRONMENT,
        "SYSTOLE": str(SYSTOLE),
        "PYTHON": sys.executable,
        "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
        "HF_HUB_CACHE": str(tmp_path / "models"),
    }
    for command in commands(page):
        for weights in tmp_path.glob("models/*/snapshots/*"):
            shutil.copytree(weights, folder / "folder", dirs_exist_ok=True)
        run("bash", "-c", command, cwd=folder, env=env, timeout=3600)
