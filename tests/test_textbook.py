"""Unpartitioned arrays: the search, the legality checker and the hardware of both."""

import itertools
import random
import re

import numpy as np
import pytest
from support import defines, kernel, run, systole, systole_json, write_kernel

PLANAR = ["--array", "planar"]
LINEAR = ["--array", "linear"]
LEE_KEDEM = [*LINEAR, "--links", "lee-kedem"]
HEXAGONAL = [*PLANAR, "--space", "i-k, j-k", "--time", "i+j+k"]

# The kernel, its options, and the span and PEs of the best linear map, for size n.
KNOWN = {
    "matmul planar": ("matmul", PLANAR, lambda n: (3 * n - 2, n * n)),
    "gemm planar": ("gemm", PLANAR, lambda n: (3 * n - 2, n * n)),
    "hexagonal": ("matmul", HEXAGONAL, lambda n: (3 * n - 2, 3 * n * n - 3 * n + 1)),
    "matmul linear": ("matmul", LEE_KEDEM, lambda n: (n * n + n - 1, 3 * n - 2)),
    "gemm linear": ("gemm", LEE_KEDEM, lambda n: (n * n + n - 1, 3 * n - 2)),
    "paths planar": ("shortest_paths", PLANAR, lambda n: (5 * n - 4, n * n)),
    "paths linear": ("shortest_paths", LEE_KEDEM, lambda n: (2 * n * n - 1, 2 * n - 1)),
    "lu planar": ("lu", PLANAR, lambda n: (3 * n - 2, n * (n + 1) // 2)),
}


def slow_unless(quick, values):
    return [pytest.param(v, marks=() if v in quick else pytest.mark.slow) for v in values]


def sized(name, n):
    cube = name in ("matmul", "gemm")
    return [kernel(name), *(defines(M=n, N=n, K=n) if cube else defines(N=n))]


def mappings(*args):
    return systole_json("map", *args)["stages"][0]["mappings"]


def simulate(*args):
    result = systole_json("sim", *args, "--sim", "icarus")
    assert result["status"] == "pass"
    return result


def probe(folder, *args):
    """Simulate one problem. Return (stage, cycle, PE, point) for each point that a PE computes."""
    systole("emit", *args, "--probe", "--repeat", 1, "-o", folder)
    lines = run("make", "-s", "-C", folder, "icarus", "ARGS=+problems=1").stdout.splitlines()
    words = [line.split()[1:] for line in lines if line.startswith("probe ")]
    return [(w[0], int(w[1]), (int(w[2]), int(w[3])), tuple(map(int, w[4:]))) for w in words]


@pytest.mark.parametrize("n", slow_unless({3, 8}, range(3, 9)))
@pytest.mark.parametrize("row", KNOWN)
def test_search_finds_the_known_optimum(row, n):
    name, options, figures = KNOWN[row]
    best = mappings(*sized(name, n), *options)[0]
    assert (best["span"], best["pes"]) <= figures(n)


@pytest.mark.parametrize("n", slow_unless({4}, range(3, 9)))
@pytest.mark.parametrize("row", KNOWN)
def test_span_and_pes_in_simulation(row, n, tmp_path):
    name, options, figures = KNOWN[row]
    seen = probe(tmp_path, *sized(name, n), *options)
    cycles = [cycle for _, cycle, _, _ in seen]
    best = mappings(*sized(name, n), *options)[0]
    measured = (max(cycles) - min(cycles) + 1, len({pe for _, _, pe, _ in seen}))
    assert measured == (best["span"], best["pes"]) <= figures(n)
    points = [point for *_, point in seen]
    assert len(points) == len(set(points)) == len(DOMAINS[name](n))


def test_a_large_search_ends_with_regular_nests():
    best = mappings(*sized("matmul", 100), *LEE_KEDEM)[0]
    assert (best["span"], best["pes"]) == (100 * 100 + 99, 298)
    assert "regular nests" in best["note"]


def test_map_shows_the_trade_off_and_the_bounds():
    text = systole("map", *sized("matmul", 8), *LINEAR).stdout
    assert "Fewest PEs for each span: 64 cycles on 15 (#1), 71 cycles on 8 (#7)." in text
    assert "space entries from -1 to 1,\ntime entries up to (12, 12, 12)" in text


def port_widths(folder):
    core = next((folder / "rtl").glob("*_core.v")).read_text()
    found = re.findall(r"put +wire (?:signed )?\[(\d+):0\] +(\w+)_data_[io]\b", core)
    return core, {name: int(high) + 1 for high, name in found}


@pytest.mark.parametrize(
    "name, bits", [("matmul", {"A": 8, "B": 8, "C": 32}), ("shortest_paths", {"D": 16, "P": 16})]
)
def test_lee_kedem_has_ports_at_the_rim_only(name, bits, tmp_path):
    pes = systole_json("emit", *sized(name, 5), *LEE_KEDEM, "-o", tmp_path)["pes"]
    core, widths = port_widths(tmp_path)
    assert {(port[0], width) for port, width in widths.items()} == set(bits.items())
    tapped = {int(pe) for pe in re.findall(r"\w+_out\w*\[(\d+)\]", core)}
    assert tapped and tapped <= {0, pes - 1}
    assert set(re.findall(r"assign \w+_feed\w*\[(\w+)\]", core)) == {"0"}


# The checker against enumeration.

DOMAINS = {
    "matmul": lambda n: list(itertools.product(range(n), repeat=3)),
    "lu": lambda n: [z for z in itertools.product(range(n), repeat=3) if z[0] <= min(z)],
    "sort": lambda n: [z for z in itertools.product(range(n), repeat=2) if z[1] <= z[0]],
}
DOMAINS["gemm"] = DOMAINS["shortest_paths"] = DOMAINS["matmul"]
UNITS = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
SYSTEMS = {
    "matmul": ("ijk", UNITS),
    "lu": ("kij", UNITS),
    "sort": ("nk", [(1, 0), (0, 1)]),
    "shortest_paths": ("kij", [*UNITS[1:], (1, -1, -1), (1, 0, -1), (1, -1, 0)]),
}


def form(vector, indices):
    return "".join(f"{entry:+d}*{index}" for entry, index in zip(vector, indices, strict=True))


def is_multiple(difference, d):
    return any(np.array_equal(difference, t * np.array(d)) for t in range(-9, 10))


def words_meet(a, b, d, time, space):
    apart = np.subtract(a, b)
    same_track = (time @ apart) * (space[0] @ d) == (space[0] @ apart) * (time @ d)
    return same_track and not is_multiple(apart, d)


def broken_condition(points, distances, time, space, lee_kedem):
    if any(time @ d < 1 for d in distances):
        return "causality"
    if len({(time @ z, *(space @ z)) for z in points}) < len(points):
        return "conflict"
    if not lee_kedem:
        return None
    if any(space[0] @ d == 0 or (time @ d) % (space[0] @ d) for d in distances):
        return "speed"
    pairs = list(itertools.combinations(points, 2))
    if any(words_meet(a, b, d, time, space) for d in distances for a, b in pairs):
        return "collision"
    return None


def check_witness(condition, message, points, distances, time, space):
    note = message.splitlines()[1]
    tuples = [tuple(map(int, text.split(","))) for text in re.findall(r"\(([-\d, ]+)\)", note)]
    cycles = [int(cycle) for cycle in re.findall(r"cycle (-?\d+)", note)]
    if condition in ("causality", "speed"):
        later, later_pe, earlier, earlier_pe = tuples
        d = tuple(np.subtract(later, earlier))
        assert d in distances and cycles == [time @ later, time @ earlier]
        assert (later_pe, earlier_pe) == (tuple(space @ later), tuple(space @ earlier))
        assert broken_condition([], [d], time, space, True) == condition
    else:
        earlier, later, pe = tuples
        assert earlier != later and (pe, cycles) == (tuple(space @ later), [time @ later])
    assert earlier in points and later in points
    if condition == "conflict":
        assert (pe, cycles) == (tuple(space @ earlier), [time @ earlier])
    if condition == "collision":
        assert any(words_meet(earlier, later, d, time, space) for d in distances)


def random_map(rng, name, axes, lee_kedem):
    """Most maps are causal, and under Lee and Kedem move every variable, or few would get far."""
    indices, distances = SYSTEMS[name]
    while True:
        time = np.array([rng.choice([-1, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7]) for _ in indices])
        space = np.array([[rng.choice([-2, -1, -1, 0, 0, 1, 1, 2]) for _ in indices] for _ in axes])
        lucky = not broken_condition([], distances, time, space, lee_kedem)
        if time.any() and space.any(axis=1).all() and (lucky or rng.random() < 0.02):
            return time, space


@pytest.mark.parametrize("seed", slow_unless(set(range(4)), range(60)))
def test_checker_agrees_with_enumeration(seed):
    rng = random.Random(seed)
    name = list(SYSTEMS)[seed % len(SYSTEMS)]
    indices, distances = SYSTEMS[name]
    simulations = 2
    for _ in range(20):
        n, options = rng.choice([3, 4]), rng.choice([PLANAR, LINEAR, LEE_KEDEM])
        lee_kedem, points = options is LEE_KEDEM, DOMAINS[name](n)
        time, space = random_map(rng, name, range(1 + (options is PLANAR)), lee_kedem)
        args = [*sized(name, n), *options, "--time", form(time, indices)]
        args += ["--space", ",".join(form(row, indices) for row in space)]
        result = systole("map", *args, status=None)
        condition = broken_condition(points, distances, time, space, lee_kedem)
        if condition:
            assert f"({condition})" in result.stderr and result.returncode == 1, args
            check_witness(condition, result.stderr, points, distances, time, space)
        elif result.returncode:
            assert re.search("is legal, but no nest|no gaps|no link of stage", result.stderr), args
        elif simulations:
            simulations -= 1
            simulate(*args, "--repeat", 2, "--stall", 0.2)


# Other kernels.

LIBRARY = {
    "fir": defines(N=8, TAPS=3),
    "iir": defines(N=6),
    "sort": defines(N=5),
    "lu": defines(N=3),
    "jacobi1d": defines(N=6, STEPS=3),
    "dense_layer": defines(M=2, N=3, K=3),
}


@pytest.mark.parametrize("options", [LINEAR, LEE_KEDEM], ids=["free", "lee-kedem"])
@pytest.mark.parametrize("name", LIBRARY)
def test_linear_arrays_of_the_library(name, options):
    simulate(kernel(name), *LIBRARY[name], *options, "--repeat", 3, "--stall", 0.3)


def test_six_indices_on_a_planar_array():
    simulate(kernel("conv2d"), *defines(H=3, W=2, CIN=2, COUT=2), *PLANAR, "--repeat", 2)


@pytest.mark.parametrize("row", slow_unless({4, 8, 12}, range(1, 13)))
@pytest.mark.parametrize("options", [PLANAR, LINEAR], ids=["planar", "linear"])
def test_every_listed_mapping_works(options, row):
    simulate(kernel("gemm"), *defines(M=3, N=4, K=3), *options, "--mapping", row, "--repeat", 2)


FORMULAS = {
    "triangle": "Y[i] = sum(A[i,k] * X[k] for k in 0..i)",
    "empty": "Y[i] = sum(A[i,k] * X[k] for k in 0..i-1)",
    "two indices": "Y[i] = max(A[j,k] - X[i] for j in 0..i, k in j..3)",
    "backwards": "Y[i] = min(X[i+k] + A[0,k] for k in 0..2) + X[i]",
    "pointwise": "Y[i] = X[i] * A[i,1]",
}


@pytest.mark.parametrize("formula", FORMULAS)
def test_formulas_become_recurrences(formula, tmp_path):
    head = "kernel k\ninput A[4, 4] : i8\ninput X[8] : i8\noutput Y[4] : i20\n"
    simulate(write_kernel(tmp_path, f"{head}{FORMULAS[formula]}\n"), *PLANAR, "--repeat", 2)


def test_a_formula_runs_either_way():
    simulate(*sized("gemm", 3), *PLANAR, "--space", "i, j", "--time", "j-i-k", "--repeat", 2)


REFUSALS = [
    (
        [*sized("matmul", 4), *LINEAR, "--space", "i", "--time", "i+j+3k"],
        1,
        "illegal: a PE computes one point at a time (conflict)\n"
        "note: points (0, 0, 1) and (0, 3, 0) both run on PE (0) in cycle 3\n"
        "note: point (i, j, k) runs on PE (i) in cycle i+j+3*k\n",
    ),
    (
        [*sized("gemm", 4), *PLANAR, "--space", "i, j", "--time", "i+k"],
        1,
        "(causality)\nnote: point (0, 1, 0) needs A on PE (0, 1) in cycle 0, from point (0, 0, 0)",
    ),
    (
        [*sized("matmul", 4), *LINEAR, "--space", "i", "--time", "i+5j+7k"],
        1,
        "is legal, but no nest of counters walks it",
    ),
    ([*sized("matmul", 4), *PLANAR, "--space", "i+j, i-j"], 1, "leave no gaps"),
    ([*sized("matmul", 4), *LINEAR, "--time", "i+j+k"], 1, "no space map with entries"),
    ([*sized("matmul", 4), *LEE_KEDEM, "--space", "i"], 1, "leaves a variable in place"),
    ([*sized("matmul", 200), *PLANAR], 1, "too large for an unpartitioned array"),
    ([kernel("matvec"), *LEE_KEDEM], 1, "no link of stage y can carry A"),
    ([*sized("matmul", 4), *PLANAR, "--links", "lee-kedem"], 2, "needs --array linear"),
    ([kernel("gemm"), *PLANAR, "--runtime", "K"], 2, "--runtime needs a fixed array"),
]


@pytest.mark.parametrize("args, status, message", REFUSALS)
def test_refusals(args, status, message):
    assert message in systole("map", *args, status=status).stderr
