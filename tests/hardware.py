"""Simulating a design on data of the test's own, and holding it to a model and its predictions."""

import json
import random
import re
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from support import SIMULATORS, read_csv, run, systole_json, write_csv


def emit(path, folder, *options):
    """Write a design into `folder`, and return its design.json."""
    return systole_json("emit", path, *options, "-o", folder)


def streams(design):
    return {stream["name"]: stream for stream in design["streams"]}


def limits(stream):
    least = -(stream["signed"] << (stream["bits"] - 1))
    return least, least + (1 << stream["bits"]) - 1


def fill(stream, element):
    """Return an array of Python integers, each from a call of `element`."""
    values = [element() for _ in np.ndindex(*stream["shape"])]
    return np.array(values, dtype=object).reshape(stream["shape"])


def problems_for(design, count):
    """Return inputs that are: over the whole range, small, all at the minimum, and so on."""
    rng = random.Random(1)

    def array(stream, problem):
        least, most = limits(stream)
        if problem % 4 == 1:
            least, most = max(least, -100), min(most, 100)
        return fill(stream, lambda: least if problem % 4 == 2 else rng.randint(least, most))

    inputs = [stream for stream in design["streams"] if stream["direction"] == "in"]
    return [{s["name"]: array(s, problem) for s in inputs} for problem in range(count)]


def check_against(model, path, *options, simulator="icarus", stall=0, count=4):
    """Run problems back to back, compare the outputs with `model`'s, and return sim's report.

    sim itself compares them with the interpreter's. Without stalls, the predictions must hold.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        design = emit(path, folder / "design", *options)
        problems = problems_for(design, count)
        expected = [model(SimpleNamespace(**design["params"]), **inputs) for inputs in problems]
        files = []
        for name in problems[0]:
            batch = [inputs[name] for inputs in problems]
            files += ["--in", f"{name}={write_csv(folder / f'{name}.csv', batch)}"]
        for name in expected[0]:
            files += ["--out", f"{name}={folder / name}.csv"]
        report = systole_json("sim", path, *options, *files, "--sim", simulator, "--stall", stall)
        for name in expected[0]:
            wanted = np.array([outputs[name] for outputs in expected], dtype=object)
            assert read_csv(folder / f"{name}.csv", wanted.shape).tolist() == wanted.tolist(), name
    if not stall:
        check_prediction(report)
    return report


def is_near(predicted, cycles):
    """Whether a latency, or a run from memory, is as near to its prediction as the manual says."""
    return abs(cycles - predicted) <= max(8, 0.05 * cycles)


def check_prediction(report):
    predicted = report["predicted"]
    assert report["interval"] == predicted["interval"], f"the interval is mispredicted: {report}"
    assert is_near(
        predicted["latency"], report["latency"]
    ), f"the latency is mispredicted: {report}"


def check_lint(folder):
    design = json.loads((folder / "design.json").read_text())
    command = ["verilator", "--lint-only", "-Wall", "--top-module", design["top"]]
    result = run(*command, *design["sources"], cwd=folder, status=None)
    assert not result.returncode and not result.stderr, f"lint is not silent:\n{result.stderr}"


def yosys_stat(folder, passes):
    """Return Yosys's log, which ends with its counts for a design after `passes`."""
    design = json.loads((folder / "design.json").read_text())
    script = f"read_verilog {' '.join(design['sources'])}; hierarchy -top {design['top']}"
    return run("yosys", "-p", f"{script}; {passes}; stat", cwd=folder).stdout


def yosys_ram_bits(folder, passes="proc; flatten; opt -fast"):
    """Return the bits of the memories that Yosys finds in a design, after `passes`."""
    log = yosys_stat(folder, passes)
    counts = re.findall(r"memory bits: +(\d+)|(\d+) memory bits", log)
    return int("".join(counts[-1])) if counts else 0


def make(folder, simulator, plusargs, status=0):
    """Run the testbench of the design in `folder`, and return what it prints."""
    return run("make", "-s", simulator, f"ARGS={plusargs}", cwd=folder, status=status).stdout


def check_testbenches_agree(folder, plusargs):
    outputs = [make(folder, simulator, plusargs) for simulator in SIMULATORS]
    assert len({re.search("PASS.*", output).group() for output in outputs}) == 1, outputs
