"""Held arrays: a copy is sent once, and serves as many problems as its count says."""

import numpy as np
import pytest
from hardware import check_lint, check_prediction, check_testbenches_agree, make, streams
from support import SIMULATORS, defines, evaluate, kernel, systole, systole_json, write_kernel

GEMM = kernel("gemm")
HELD = [*defines(M=3, N=4, K=5), "--array", "2x2", "--hold", "B"]
ICARUS = ["--sim", "icarus"]


def matrices(count, *shape):
    return np.random.default_rng(count).integers(-128, 128, (count, *shape))


@pytest.mark.parametrize("stall", [0, 0.4])
@pytest.mark.parametrize("copies", ["3,1,2", "3+,1+,2+", "3,1+,2", "1+,4,1+"])
def test_each_copy_serves_its_problems(tmp_path, copies, stall):
    a, b = matrices(6, 3, 5), matrices(3, 5, 4)
    args = [*HELD, *ICARUS, "--copies", copies, "--stall", stall]
    result = evaluate("sim", GEMM, tmp_path, {"A": a, "B": b}, {"C": (6, 3, 4)}, *args)
    counts = [int(count.rstrip("+")) for count in copies.split(",")]
    assert result["C"].tolist() == (a @ np.repeat(b, counts, axis=0)).tolist()


@pytest.mark.parametrize("copies, frames", [(1, ["2147483647 0 5 4"]), (4, 4 * ["1 1 5 4"])])
def test_a_file_is_sent_once_or_for_each_problem(tmp_path, copies, frames):
    a, b = matrices(4, 3, 5), matrices(copies, 5, 4)
    args = [*HELD, *ICARUS, "-o", tmp_path / "design"]
    result = evaluate("sim", GEMM, tmp_path, {"A": a, "B": b}, {"C": (4, 3, 4)}, *args)
    assert result["C"].tolist() == (a @ b).tolist()
    assert (tmp_path / "design/vectors/B.frames").read_text().splitlines() == frames
    check_lint(tmp_path / "design")


TWO_READERS = """
kernel two_readers
input W[4, 4] : i8
input X[4, 4] : i8
local T[4, 4] : i20
output Y[4, 4] : i32
T[y,u] = sum(W[u,x] * X[y,x] for x in 0..3)
Y[v,u] = sum(W[v,y] * T[y,u] for y in 0..3)
"""


@pytest.mark.parametrize("copies, stall", [("3,1,2", 0), ("3,1+,2", 0.4)])
def test_two_stages_share_each_copy(tmp_path, copies, stall):
    x, w = matrices(6, 4, 4), matrices(3, 4, 4)
    path = write_kernel(tmp_path, TWO_READERS)
    args = ["--array", "2", "--hold", "W", "--copies", copies, "--stall", stall, *ICARUS]
    result = evaluate("sim", path, tmp_path, {"X": x, "W": w}, {"Y": (6, 4, 4)}, *args)
    served = np.repeat(w, [3, 1, 2], axis=0)
    assert result["Y"].tolist() == (served @ x @ served.transpose(0, 2, 1)).tolist()


def test_one_row_keeps_a_layer_busy():
    args = ["sim", kernel("dense_layer"), "-DM=1", "--array", "16", "--hold", "W", *ICARUS]
    report = systole_json(*args)
    assert report["pes"] == 16 and report["utilization"] >= 0.95
    check_prediction(report)


def test_the_next_copy_loads_while_one_is_in_use():
    args = ["sim", kernel("dense_layer"), *defines(M=1, N=4, K=16), "--array", "4", "--hold", "W"]
    once = systole_json(*args, *ICARUS, "--repeat", 24)
    thrice = systole_json(*args, *ICARUS, "--copies", "8,8,8")
    assert thrice["problems"] == 24 and thrice["cycles"] == once["cycles"]


@pytest.mark.parametrize(
    "args",
    [
        [kernel("fir"), *defines(N=20, TAPS=6), "--runtime", "N", "--hold", "H", "--array", "4"],
        [kernel("dense_layer"), *defines(M=2, N=3, K=5), "--hold", "W,bias", "--array", "2"],
        [GEMM, *HELD, "--runtime", "M", "--buffer", "A=whole", "--whole", "A"],
    ],
    ids=["sizes", "two held", "whole"],
)
def test_copies_survive_stalls_and_a_reset(args):
    modes = ["--copies", "2,1+,1,3+,2", "--stall", 0.3, "--reset-at", 150, "--partial", 0.5]
    assert systole_json("sim", *args, *modes, *ICARUS, "--repeat", 12)["status"] == "pass"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("hold")
    design = systole_json("emit", GEMM, *HELD, "--copies", "2,1+,3", "-o", path)
    assert [name for name, stream in streams(design).items() if stream["held"]] == ["B"]
    return path


def test_both_testbenches_measure_the_same(folder):
    for plusargs in ["", "+problems=14 +partial=0.5", "+reset=70"]:
        check_testbenches_agree(folder, plusargs)


@pytest.mark.parametrize("simulator", SIMULATORS)
def test_a_wrong_count_is_caught(folder, simulator):
    frames = folder / "vectors" / "B.frames"
    sound = frames.read_text()
    try:
        frames.write_text(sound.replace("2 2 ", "2 3 "))
        assert "FAIL: problem 2: C[0,0] is" in make(folder, simulator, "", 2)
    finally:
        frames.write_text(sound)


@pytest.mark.slow
def test_a_count_needs_more_than_sixteen_bits():
    args = [*defines(M=1, N=1, K=2), "--array", "2", "--hold", "B", "--copies", "70000,1,2"]
    assert systole_json("sim", GEMM, *args)["problems"] == 70003


@pytest.mark.parametrize(
    "args, status, message",
    [
        (["--array=2", "--copies=2"], 2, "--copies needs --hold"),
        ([*HELD, "--copies=2,0"], 2, "--copies takes counts from 1 to 2147483647"),
        ([*HELD, "--copies=+"], 2, "--copies takes counts"),
        ([*HELD, "--hold=A"], 2, "--hold cannot hold every input"),
        ([*HELD, "--hold=C"], 2, "--hold C: gemm has no such input"),
        ([*HELD, "--runtime=K"], 1, "cannot hold B, because its shape varies at run time"),
    ],
)
def test_refusals(tmp_path, args, status, message):
    assert message in systole("emit", GEMM, *args, "-o", tmp_path / "d", status=status).stderr
    assert not (tmp_path / "d").exists()
