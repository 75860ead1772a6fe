"""Designs that work from memory: tiles, the limit on RAM, predictions, and what is refused."""

import re

import numpy as np
import pytest
from hardware import check_lint, emit, yosys_ram_bits
from support import ROOT, defines, evaluate, kernel, systole, systole_json, write_kernel

MEMORY = ["--interface", "memory"]
NARROW = [*MEMORY, "--bus-bits", "32", "--memory-latency", "5"]
GEMM = [kernel("gemm"), *defines(M=16384, N=16384, K=16384), "--runtime", "M,N,K", *MEMORY]
ALIGNMENT = [kernel("smith_waterman"), *defines(M=9000, N=20000), "--array", "64", *MEMORY]
LAYER = ["--runtime", "H,W,OH,OW,CIN,COUT,R,STRIDE"]

WINDOW = """kernel window
param N = 12, M = 9, TAPS = 3, STRIDE = 3, PAD = 2
input X[N] : i8 default 0
input W[TAPS] : i8
output Y[M] : i32
Y[i] = sum(W[k] * X[STRIDE*i + k - PAD] for k in 0..TAPS-1)
"""

# Sums carried between tiles, faces through the scratch area, a skew, two stages, and a border.
TILED = [
    ("gemm", "2x2", {"M": 5, "N": 3, "K": 7}, "i=2,j=2,k=4"),
    ("smith_waterman", "2", {"M": 7, "N": 9}, "i=4,j=3"),
    ("jacobi1d", "2", {"N": 9, "STEPS": 3}, "i=4"),
    ("symmetrise", "2", {"N": 5}, "i=2,j=3"),
    ("blur", "2", {"H": 3, "W": 5}, "y=2,x=3"),
]


# The kernels whose own sizes take too long to simulate.
SMALLER = {
    "blur": {"H": 9, "W": 14},
    "conv_layer": {"H": 6, "W": 5, "OH": 3, "OW": 3, "CIN": 3, "COUT": 5, "R": 3},
}


def simulate(*options, simulator="icarus"):
    """sim compares the memory with the interpreter's results."""
    return systole_json("sim", *options, "--sim", simulator, timeout=1800)


def check_prediction(run):
    predicted = run["predicted"]
    assert run["cycles"] == pytest.approx(predicted["cycles"], rel=0.05)
    for key in ["read_bytes", "write_bytes"]:
        assert run[key] == pytest.approx(predicted[key], rel=0.01)


def least_ram(*options):
    refusal = systole("map", *options, "--max-ram", 1, status=1).stderr
    return int(re.search(r"the least that works is --max-ram (\d+)", refusal)[1])


@pytest.mark.parametrize("name, array, sizes, tile", TILED, ids=[row[0] for row in TILED])
def test_small_tiles_are_right_and_predicted(name, array, sizes, tile):
    design = [kernel(name), *defines(**sizes), "--array", array, "--tile", tile, *NARROW]
    check_prediction(simulate(*design, "--repeat", 2)["runs"][0])


@pytest.mark.parametrize("stride, pad", [(1, 0), (3, 2)])
def test_a_stride_and_a_padding_at_run_time(tmp_path, stride, pad):
    x, w = np.arange(1, 11), np.array([3, -5])
    options = ["--runtime", "N,M,TAPS,STRIDE,PAD=0..2", "--array", "2", "--tile", "i=3", *NARROW]
    options += ["--size", f"N=10,M=5,TAPS=2,STRIDE={stride},PAD={pad}", "--sim", "icarus"]
    path = write_kernel(tmp_path, WINDOW)
    found = evaluate("sim", path, tmp_path, {"X": x, "W": w}, {"Y": (5,)}, *options, "--repeat", 1)
    padded = np.pad(x, (pad, 8))
    assert found["Y"].tolist() == [padded[stride * i :][:2] @ w for i in range(5)]


def test_the_least_ram_works_and_is_what_yosys_finds(tmp_path):
    design = [kernel("gemm"), *defines(M=40, N=30, K=50), "--array", "2x2", *NARROW]
    least = least_ram(*design)
    systole("map", *design, "--max-ram", least - 1, status=1)
    bits = emit(design[0], tmp_path, *design[1:], "--max-ram", least)["cost"]["ram_bits"]
    assert yosys_ram_bits(tmp_path, "proc; flatten") == bits <= least
    check_lint(tmp_path)


def test_short_queues_are_predicted():
    """With the least RAM, the queue of pieces decides how many reads are on their way."""
    design = [kernel("gemm"), *defines(M=5, N=3, K=4), "--array", "2", *MEMORY]
    design += ["--bus-bits", 32, "--memory-latency", 10, "--tile", "i=2,j=2,k=2"]
    run = simulate(*design, "--max-ram", least_ram(*design), "--repeat", 1)["runs"][0]
    assert run["cycles"] == pytest.approx(run["predicted"]["cycles"], rel=0.02)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        pytest.param(
            "--bus-bits 32 --memory-latency 20 --max-ram 2337 --array 3x3",
            """input X[16] : i19; output Y[16] : i12
            const T[4] : u32 = {4125299625, 3755259581, 3008923249, 2598933632}
            Y[i] = X[i] - T[X[i] % 4]""",
            id="a_read_waits_for_room",
        ),
        pytest.param(
            "--memory-latency 20 --tile i=3,j=1 --array 5x2",
            """input U[5, 1] : i16; input V[5, 1] : i32; input X[5] : i29; output Y[5] : i11
            Y[i] = (min((U[i,j] & 7) + V[i,j] % 2 for j in 0..0) >> 9) - X[i]""",
            id="results_wait_for_inputs_that_they_ignore",
        ),
        pytest.param(
            "--bus-bits 32 --memory-latency 5 --max-ram 2727 --array 4x4",
            """input X[14] : i10; input H[2] : i4 default 0; local T[56] : i40; output Y[56] : i10
            T[n] = sum(H[n - 4*m + 3] * X[m] for m in 0..13)
            Y[n] = 1 + T[n]""",
            id="elements_are_wider_than_the_bus",
        ),
        pytest.param(
            "--bus-bits 32 --memory-latency 20 --tile k=2 --target ecp5 --array 4 --mapping 2",
            """input X[8, 11, 3] : i13; output Y[8, 11, 3] : i8
            Y[y,x,c] = sum(X[y,k,c] for k in 0..10)""",
            id="results_wait_in_a_queue",
        ),
        pytest.param(
            "--bus-bits 64 --memory-latency 1 --max-ram 2475 --target xc7 --clock 400 --array 2",
            """input X[11] : u7; input H[11] : u13 default 0; output Y[55] : i40
            Y[n] = sum(H[4*m - n + 2] * X[m] for m in 0..10)""",
            id="the_core_waits_for_its_sink",
        ),
        pytest.param(
            "--bus-bits 64 --memory-latency 20 --array 5",
            """input X[2, 7, 13, 2] : i8 default 1; output Y[2, 9, 14, 2] : i13
            Y[b,y,x,c] = sum((r + 2*s + 1) * X[b,y+r-3,x+s-3,c] for r in 0..3, s in 0..1)""",
            id="padding_shares_words_with_the_row",
        ),
        pytest.param(
            "--memory-latency 20 --tile n=2,m=1 --array 4x3 --mapping 1",
            """input X[14] : i3; input H[4] : i2 default 0; output Y[28] : i40
            Y[n] = sum(H[n - 2*m] * X[m] for m in 0..13)""",
            id="the_pieces_wait_for_the_next_entry",
        ),
        pytest.param(
            "--bus-bits 64 --memory-latency 1 --max-ram 2777 --pipeline 4 --array 6 --mapping 2",
            """input X[2, 9] : i8 default 0; output Y[5, 9] : i43
            Y[i,j] = X[i // 3, j] + 4 + X[i, 8 - j]""",
            id="an_entry_loads_in_a_stall",
        ),
        pytest.param(
            "--bus-bits 32 --memory-latency 1 --tile i=2,j=2,l=2 --pipeline 3 --array 4x5",
            """input X[3, 6] : bf16; output Y[6, 3] : i3
            Y[i,j] = sum(X[k,i] for k in 0..2, l in 0..3)""",
            id="each_sink_starts_at_its_own_commit",
        ),
        pytest.param(
            "--bus-bits 32 --memory-latency 1 --tile i=1,j=1,k=1,l=4 --pipeline 2 --array 7",
            """input X[4, 5] : f16; input W[5, 4] : f64; output Y[5, 4] : f64
            Y[i,j] = sum(max(W[i,j], X[j,i]) for k in 0..4, l in 0..min(3, j))""",
            id="each_sink_holds_its_own_results",
        ),
        pytest.param(
            "--bus-bits 32 --memory-latency 1 --tile j=1,k=4 --array 7 --mapping 3",
            """input X[12] : i7; output Y[12, 12] : u8 default 0
            system i in 0..11, j in 0..i, k in 0..j {
              var v : u7
              v[i,j,k] = 3 when not (0 <= i <= 11 and 0 <= j <= i and 0 <= k <= j)
              v[i,j,k] = (X[i] + v[i-2,j-1,k+1] + v[i-1,j,k-1]) ^ j
              Y[i,j] = v[i,j,k] when k == j
            }""",
            id="only_the_last_sink_waits_for_ignored_inputs",
        ),
    ],
)
def test_tiles_of_a_few_steps_are_predicted(options, text, tmp_path):
    path = write_kernel(tmp_path, f"kernel dut\n{text}")
    run = simulate(path, *MEMORY, *options.split(), "--repeat", 1)["runs"][0]
    assert run["cycles"] == pytest.approx(run["predicted"]["cycles"], rel=0.03)


def test_an_ecp5_gets_rams_that_need_no_multiplexer_and_addresses_no_dsps(tmp_path):
    design = emit(GEMM[0], tmp_path, *GEMM[1:], "--array", "12x12", "--target", "ecp5")
    text = {path.stem: path.read_text() for path in tmp_path.glob("rtl/*.v")}
    totals = re.findall(r"WIDTH\(30\), \.WORDS\((\d+)\)", text["gemm_C_tile"] + text["gemm_C_core"])
    assert [int(words).bit_count() for words in totals] == [1, 1]
    assert design["cost"]["dsps"] == 144 and " * " not in text["gemm_walks"]
    assert re.search(r"tile_j_limit <= sizes_i\[\d+:\d+\];", text["gemm_C_core"])


def test_map_predicts_for_a_size_and_says_what_bounds_a_row():
    def first_row(size):
        listing = systole_json("map", *GEMM, "--array", "16x16", "--size", size)
        return listing["stages"][0]["mappings"][0]

    square, thin = first_row("M=1024,N=1024,K=1024"), first_row("M=1,N=1024,K=1024")
    assert square["ram_bits"] <= 2 << 20 and square["read_bytes"] <= 16 << 20
    assert square["utilization"] >= 0.97
    assert (square["bound"], thin["bound"]) == ("PEs", "memory")


def test_short_indices_share_an_axis():
    size = "H=56,W=56,OH=56,OW=56,CIN=64,COUT=64,R=3,STRIDE=1"
    options = [*LAYER, "--array", "16x16", *MEMORY, "--max-ram", "3M", "--size", size]
    row = systole_json("map", kernel("conv_layer"), *options)["stages"][0]["mappings"][0]
    assert "r.s.c" in row["tile"] and row["utilization"] >= 0.9


def test_the_sheet_lists_every_register(tmp_path):
    memory = emit(GEMM[0], tmp_path, *GEMM[1:], "--array", "2x2", "--address-bits", 40)["memory"]
    sheet = (tmp_path / "gemm.md").read_text()
    for one in memory["registers"]:
        assert f"| 0x{one['offset']:02X} | `{one['name']}` | {32 * one['words']} |" in sheet


@pytest.mark.parametrize(
    "options, message",
    [
        (["--bus-bits", "64"], "--bus-bits needs --interface memory"),
        ([*MEMORY, "--bus-bits", "48"], "--bus-bits takes 32, 64, 128, 256 or 512"),
        ([*MEMORY, "--address-bits", "16"], "--address-bits takes 32 to 64"),
        ([*MEMORY, "--hold", "A"], "--hold is for designs with streams"),
        ([*MEMORY, "--tile", "i=0"], "--tile takes sizes from 1 up"),
        ([*MEMORY, "--tile", "z=4"], "no stage has a loop z"),
    ],
)
def test_refusals(options, message):
    assert message in systole("map", kernel("gemm"), "--array", "2x2", *options, status=2).stderr


@pytest.mark.slow
def test_figures_of_gemm():
    sizes = ["M=512,N=512,K=512", "M=1024,N=1024,K=1024", "M=150,N=131,K=1027"]
    options = ["--array", "16x16", "--layout", "aligned", "--compile"]
    options += [word for size in sizes for word in ("--size", size)]
    runs = simulate(*GEMM, *options, simulator="verilator")["runs"]
    assert runs[0]["utilization"] >= 0.95 and runs[1]["utilization"] >= 0.97
    for run in runs:
        check_prediction(run)


@pytest.mark.slow
def test_figure_of_smith_waterman():
    options = ["--max-ram", "128k", "--repeat", 1, "--compile"]
    run = simulate(*ALIGNMENT, *options, simulator="verilator")["runs"][0]
    assert run["utilization"] >= 0.9
    check_prediction(run)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("recurrences/*.ure")))
def test_library_with_little_ram(name):
    design = [kernel(name), *defines(**SMALLER.get(name, {})), "--array", "2", *NARROW]
    limit = least_ram(*design) * 5 // 4
    simulate(*design, "--max-ram", limit, "--repeat", 2, simulator="verilator")


def test_a_row_of_one_stage_leaves_the_list_of_the_next_alone():
    design = [kernel("attention"), "--array", "2x2", *NARROW]
    design += ["--max-ram", least_ram(*design) * 3 // 2]

    def lists(*options):
        stages = systole_json("map", *design, *options)["stages"]
        return {s["name"]: [(row["space"], row["tile"]) for row in s["mappings"]] for s in stages}

    usual = lists()
    name, rows = next(iter(usual.items()))
    assert len(usual) > 1 and len(rows) > 1
    assert lists("--mapping", f"{name}={len(rows)}") == usual


@pytest.mark.parametrize(("tile", "latency"), [("Y:n=1,Y:m=1", 20), ("Y:n=4,Y:m=1", 1)])
def test_tiles_that_are_mostly_defaults_are_predicted(tmp_path, tile, latency):
    text = """kernel k
        input X[8] : i5; input H[8] : u11 default 0; output Y[16] : i40; output Z[16] : u8
        Y[n] = sum(H[m - n + 1] * X[m] for m in 0..7)
        Z[a] = 1 + Y[a]"""
    design = [write_kernel(tmp_path, text), "--array", "2x4", "--tile", tile, *MEMORY]
    check_prediction(simulate(*design, "--memory-latency", latency, "--repeat", 1)["runs"][0])


def test_a_guarded_element_is_fetched_once_and_from_its_own_address(tmp_path):
    text = """kernel k
        input X[16] : u32; output Y[16] : u32
        Y[i] = X[i] + (if 4 <= i <= 6 then X[4] else 0)"""
    design = [write_kernel(tmp_path, text), "--array", "2", "--tile", "i=4", *NARROW]
    run = simulate(*design, "--repeat", 2)["runs"][0]
    check_prediction(run)
    assert run["read_bytes"] == 4 * (16 + 16 // 4)


@pytest.mark.parametrize("border", ["nearest", "mirror"])
def test_a_skewed_tile_writes_nothing_into_an_output_s_border(tmp_path, border):
    text = f"""kernel k
        input X[7] : i8; output Y[7] : i8 border {border}
        system t in 0..1, x in 0..6 {{
          var u : i8
          u[t,-1] = 0; u[t,7] = 0; u[-1,x] = X[x]
          u[t,x] = u[t-1,x-1] + u[t-1,x+1]
          Y[x] = u[1,x]
        }}"""
    path, x = write_kernel(tmp_path, text), np.arange(1, 8) ** 2 // 2
    options = ["--array", 2, "--tile", "x=3", *NARROW, "--sim", "icarus"]
    found = evaluate("sim", path, tmp_path, {"X": x}, {"Y": (7,)}, *options)
    expected = np.convolve(np.convolve(x, [1, 0, 1], "same"), [1, 0, 1], "same")
    assert found["Y"].tolist() == expected.tolist()
