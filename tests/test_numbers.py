"""Fixed point, ordered sums, richer formulas, real data and a clock, against outside models."""

import json
import math
import random
import re
from fractions import Fraction

import numpy as np
import pytest
from hardware import check_lint, emit, streams, yosys_stat
from support import defines, evaluate, kernel, systole, systole_json, write_kernel

ICARUS = ["--sim", "icarus", "--repeat", 1]


def through_npy(folder, command, path, inputs, outputs, *options):
    """Return the arrays named in `outputs`, as `run` or `sim` gives them."""
    files = [word for name in outputs for word in ("--out", f"{name}={folder / name}.npy")]
    for name, array in inputs.items():
        np.save(folder / f"{name}.npy", array)
        files += ["--in", f"{name}={folder / name}.npy"]
    systole(command, path, *files, *options, *ICARUS * (command == "sim"))
    return [np.load(folder / f"{name}.npy") for name in outputs]


def to_bf16(values):
    return (values.astype(np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32)


def stored(value, words, fraction=3, bits=6):
    """Return a Fraction as fixed(3, 3) with these words holds it."""
    scaled, half = value * 2**fraction, 2 ** (bits - 1)
    whole = math.floor(scaled + Fraction("round" in words, 2))
    whole = round(scaled) if "even" in words else whole
    whole = max(-half, min(half - 1, whole)) if "saturate" in words else whole
    return ((whole + half) % (2 * half) - half) / 2**fraction


def root_of(value):
    """Return a Fraction on the same side of every multiple of 1/16 as the root."""
    scaled = max(value, 0) * 2**40
    whole = math.isqrt(math.floor(scaled))
    return (whole + Fraction(whole * whole != scaled, 2)) / 2**20


@pytest.mark.parametrize(
    "words", ["", "round", "even", "saturate", "round saturate", "saturate even"]
)
def test_a_store_rounds_the_exact_value(tmp_path, words):
    forms = {
        "P": ("A[i] * B[i] - 0.375", lambda a, b: a * b - Fraction(3, 8)),
        "Q": ("A[i] / B[i]", lambda a, b: a / b if b else Fraction(0)),
        "R": ("sqrt(A[i])", lambda a, _: root_of(a)),
        "S": ("if B[i] > 1 then A[i] >> 2 else B[i] / 3", lambda a, b: a / 4 if b > 1 else b / 3),
    }
    text = "kernel k\ninput A[300] : fixed(4, 8)\ninput B[300] : fixed(3, 2)\n"
    for name, (value, _) in forms.items():
        text += f"output {name}[300] : fixed(3, 3) {words}\n{name}[i] = {value}\n"
    rng = np.random.default_rng(1)
    a = rng.integers(-2048, 2048, 300) >> rng.integers(0, 5, 300) << rng.integers(0, 2, 300) * 4
    a = np.concatenate([np.arange(1, 45, 2) ** 2, a[22:].clip(-2048, 2047)]) / 256
    b = rng.integers(-16, 16, 300) / 4
    path = write_kernel(tmp_path, text)
    results = through_npy(tmp_path, "sim", path, {"A": a, "B": b}, forms, "--array", 1)
    for (_, model), got in zip(forms.values(), results, strict=True):
        exact = map(model, map(Fraction, a), map(Fraction, b))
        assert got.tolist() == [stored(value, words) for value in exact]


def test_fixed_point_costs_what_its_integers_do(tmp_path):
    spelt = kernel("fir_q15").read_text().replace("fixed(1, 15)", "i16")
    spelt = spelt.replace(" round saturate", "").replace("= sum(", "= clamp(round_shift(sum(")
    spelt = spelt.replace("TAPS-1)", "TAPS-1), 15), -32768, 32767)")
    paths = [kernel("fir_q15"), write_kernel(tmp_path, spelt)]
    dumps = [
        systole("emit", p, "--array", 4, "--dump", "plan", "-o", tmp_path / "d") for p in paths
    ]
    assert dumps[0].stderr == dumps[1].stderr != ""
    design = emit(paths[0], tmp_path / "d", "--array", 4)
    assert streams(design)["Y"]["type"] == "fixed(1, 15) round saturate"


@pytest.mark.parametrize("operands", ["bf16", pytest.param("f32", marks=pytest.mark.slow)])
def test_float_product_adds_in_order_under_every_mapping(tmp_path, operands):
    path = write_kernel(
        tmp_path, kernel("gemm_bf16").read_text().replace(": bf16", f": {operands}")
    )
    rng = np.random.default_rng(2)
    a, b = (rng.normal(size=s) * 4.0 ** rng.integers(-5, 5, s) for s in [(3, 5), (5, 4)])
    a, b = (to_bf16(x) if operands == "bf16" else x.astype(np.float32) for x in (a, b))
    c = np.zeros((3, 4), np.float32)
    for k in range(5):
        c += np.outer(a[:, k], b[k])
    options = [*defines(M=3, N=4, K=5), "--array", "2x2"]
    rows = systole_json("map", path, *options)["stages"][0]["mappings"]
    for row in rows[:: 3 if operands == "bf16" else 1]:
        chosen = [*options, "--mapping", row["mapping"]]
        (got,) = through_npy(tmp_path, "sim", path, {"A": a, "B": b}, "C", *chosen)
        assert got.tobytes() == c.tobytes()


def test_tiles_from_memory_keep_the_order_of_a_float_sum():
    options = [*defines(M=3, N=5, K=7), "--array", "2x2", "--interface", "memory", "--tile", "k=2"]
    assert systole_json("sim", kernel("gemm_bf16"), *options, *ICARUS)["status"] == "pass"


@pytest.mark.parametrize("target", ["xc7", "ecp5"])
def test_float_product_keeps_every_pe_busy(target):
    listing = systole_json("map", kernel("gemm_bf16"), "--array", "4x4", "--target", target)
    assert listing["stages"][0]["mappings"][0]["interval"] == 64**3 // 16


def test_float_sum_over_two_indices_keeps_their_order(tmp_path):
    text = "kernel k\nparam N = 4\ninput X[N, N] : f16\noutput Y[N] : f16\n"
    path = write_kernel(tmp_path, text + "Y[i] = sum(X[r,s] for r in 0..i-1, s in r..N-1)")
    x = (np.random.default_rng(3).normal(size=(3, 3)) * [1, 300, 0.01]).astype(np.float16)
    terms = [[x[r, s] for r in range(i) for s in range(r, 3)] for i in range(3)]
    options = ["--array", 2, "--runtime", "N", "--size", "N=3"]
    (got,) = through_npy(tmp_path, "sim", path, {"X": x}, "Y", *options)
    assert got.tolist() == [np.cumsum([0, *row], dtype=np.float16)[-1] for row in terms]


FORMULAS = {
    "let a = X[i,0], b = a * a in b - a": lambda x, _t, _z, i: x[i][0] ** 2 - x[i][0],
    "max(X[i,k] for k in 0..4) - min(X[i,k] for k in 0..4)": lambda x, _t, _z, i: np.ptp(x[i]),
    "sum(X[i,k] for k in 0..i) * max(X[k,i] for k in 1..3)": (
        lambda x, _t, _z, i: sum(x[i][: i + 1]) * max(x[1:4, i])
    ),
    "sum(max(X[k,l] for l in 0..k) for k in i..4)": (
        lambda x, _t, _z, i: sum(max(x[k][: k + 1]) for k in range(i, 5))
    ),
    "if i > 0 then let m = max(X[i-1,k] for k in 0..4) in sum(m - X[i,k] for k in 0..4) else 7": (
        lambda x, _t, _z, i: sum(max(x[i - 1]) - x[i]) if i else 7
    ),
    "argmin(X[i,k] >> 2 for k in 0..4)": lambda x, _t, _z, i: np.argmin(x[i] >> 2),
    "argmax(f16(X[i,k] >> 2) - 2 for k in 1..4)": lambda x, _t, _z, i: 1 + np.argmax(x[i][1:] >> 2),
    "round_even(X[i,0] - 8, X[i,1] & 3)": (
        lambda x, _t, _z, i: round(Fraction(x[i][0] - 8, 2 ** (x[i][1] & 3)))
    ),
    "isqrt(X[i,0] * 1000) + popcount(X[i,1] * 77)": (
        lambda x, _t, _z, i: math.isqrt(x[i][0] * 1000) + bin(x[i][1] * 77).count("1")
    ),
    "let d = X[i,0] - 9 in isqrt(d * d + z * z)": (
        lambda x, _t, z, i: math.isqrt((x[i][0] - 9) ** 2 + z * z)
    ),
    "isqrt(sum(T[i + k] * T[i + k] for k in 0..4) // 5)": (
        lambda _x, t, _z, i: math.isqrt(sum(v * v for v in t[i : i + 5]) // 5)
    ),
    "sum(T[X[i,k]] for k in 0..4)": lambda x, t, _z, i: sum(t[v] for v in x[i]),
    "T[sum(X[i,k] for k in 0..4) & 15]": lambda x, t, _z, i: t[sum(x[i]) & 15],
    "T[i - 2] + T[X[i,i] + 9]": (
        lambda x, t, z, i: sum(t[k] if 0 <= k < 16 else z for k in (i - 2, x[i][i] + 9))
    ),
}


@pytest.mark.parametrize("formula", FORMULAS)
def test_formula(tmp_path, formula):
    text = "kernel k\ninput z : i8\ninput T[16] : i8 default z\ninput X[5, 5] : u4\n"
    path = write_kernel(tmp_path, f"{text}output Y[5] : i16\nY[i] = {formula}")
    rng = np.random.default_rng(4)
    x, t = rng.integers(0, 16, (5, 5)).astype(object), rng.integers(-128, 128, 16).tolist()
    inputs = {"X": x, "T": t, "z": -77}
    got = evaluate("sim", path, tmp_path, inputs, {"Y": 5}, "--array", 3, *ICARUS)["Y"]
    assert got.tolist() == [FORMULAS[formula](x, t, -77, i) for i in range(5)]


def test_reductions_over_one_range_share_a_stage(tmp_path):
    text = "kernel k\ninput X[4] : i8\noutput Y : i16\nY = sum(X[k] for k in 0..3) + "
    for other, count in [("max(X[j] for j in 0..3)", 1), ("max(X[j] for j in 1..3)", 2)]:
        assert len(systole_json("check", write_kernel(tmp_path, text + other))["stages"]) == count


@pytest.mark.parametrize(
    ("formula", "warns"),
    [
        ("X[i,j] - sum(X[i,k] for k in 0..19) // max(X[i,k] for k in 0..19)", True),
        ("sum(X[i,k] for k in 0..j)", False),
        ("sum(X[i,k] * X[k,j] for k in 0..19) // sum(X[i,k] for k in 0..19)", False),
    ],
)
def test_a_reduction_that_is_repeated_in_vain_gets_a_warning(tmp_path, formula, warns):
    text = f"kernel k\ninput X[20, 20] : i8\noutput Y[20, 20] : i16\nY[i,j] = {formula}"
    messages = systole("map", write_kernel(tmp_path, text), "--array", 1).stderr
    assert ("4:19: warning: this does not depend on j" in messages) if warns else not messages


def test_a_variable_looks_up_its_next_state(tmp_path):
    text = """kernel k
        input NEXT[4, 2] : u2; input X[9] : u1; output Y[9] : u2
        system n in 0..8 { var s : u2; s[-1] = 0; s[n] = NEXT[s[n-1], X[n]]; Y[n] = s[n] }"""
    table, x, states = [[1, 2], [3, 0], [0, 3], [2, 1]], [1, 1, 0, 0, 0, 1, 0, 1, 1], [0]
    for bit in x:
        states.append(table[states[-1]][bit])
    path, inputs = write_kernel(tmp_path, text), {"NEXT": table, "X": x}
    got = evaluate("sim", path, tmp_path, inputs, {"Y": 9}, "--array", 1, *ICARUS)["Y"]
    assert got.tolist() == states[1:]


def test_subscripts_read_tables_in_reductions_and_systems(tmp_path):
    text = """kernel k
        input X[4] : i8; output Y[4] : i16; output Z[4] : i16; const P[4] : u2 = {3, 1, 0, 2}
        Y[i] = sum(X[P[k]] for k in 0..i)
        system i in 0..3, k in 0..3 {
          var s : i16; s[i,-1] = X[P[i]]; s[i,k] = 2 * s[i,k-1] + X[P[k]]; Z[i] = s[i,3]
        }"""
    path, x = write_kernel(tmp_path, text), np.array([5, -7, 11, 2])
    got = evaluate("sim", path, tmp_path, {"X": x}, {"Y": 4, "Z": 4}, "--array", "2x2", *ICARUS)
    x = x[[3, 1, 0, 2]]
    assert got["Y"].tolist() == np.cumsum(x).tolist()
    assert got["Z"].tolist() == (16 * x + x @ [8, 4, 2, 1]).tolist()


def test_the_product_of_two_u64_is_exact(tmp_path):
    forms = [
        "p",
        "p >> 64",
        "p >> 7",
        "p % c",
        "p // c",
        "(p + c) % (c + 1)",
        "p > c * c",
        "-p >> 99",
    ]
    text = "kernel k\ninput X[8, 3] : u64\noutput Y[8, 9] : u64\nY[i,j] = "
    text += "let c = X[i,2], p = X[i,0] * X[i,1] in\n"
    text += "".join(f"if j == {j} then {form} else\n" for j, form in enumerate(forms))
    path = write_kernel(tmp_path, text + "sum(X[i,k] * X[i,k] for k in 0..2) >> 66")
    rng = random.Random(5)
    x = [[2**64 - 1] * 3] + [[rng.getrandbits(64) for _ in range(3)] for _ in range(7)]
    rows = [[eval(form, {"p": a * b, "c": c}) % 2**64 for form in forms] for a, b, c in x]
    got = evaluate("sim", path, tmp_path, {"X": x}, {"Y": (8, 9)}, "--array", 1, *ICARUS)["Y"]
    assert got[:, :8].tolist() == rows
    assert got[:, 8].tolist() == [sum(v * v for v in row) >> 66 for row in x]


def test_the_new_words_are_free_for_names(tmp_path):
    text = """kernel k
        param fixed = 3, inf = 2, round = 1
        input f32[fixed] : i8 default round; input sqrt : i8; output argmin[fixed] : i16
        system even in 0..fixed-1 {
          var let, saturate : i16
          let[even] = f32[even+1] * inf
          saturate[even] = let[even] + sqrt
          argmin[even] = saturate[even]
        }"""
    path, inputs = write_kernel(tmp_path, text), {"f32": [5, 6, 7], "sqrt": 100}
    assert evaluate("run", path, tmp_path, inputs, {"argmin": 3})["argmin"].tolist() == [
        112,
        114,
        102,
    ]


def test_tables_round_their_reals(tmp_path):
    text = """kernel k
        input X : u1; output A[4] : fixed(1, 3); output B[3] : bf16; output C : u8
        const COS[4] : fixed(1, 3) saturate; COS[n] = let turn = n * pi / 3 in cos(turn) + n / 50
        const LIST[3] : bf16 = {0.1, -inf, -0.0}
        const FIRST : u8 = argmin(COS[n] for n in 0..3) + round_even(10, 2) + isqrt(17)
        A[n] = COS[n]; B[n] = LIST[n]; C = FIRST"""
    printed = systole("run", write_kernel(tmp_path, text)).stdout
    values = [line for line in printed.splitlines() if line[0] != "#"]
    assert values == ["0.875", "0.5", "-0.5", "-1", "0.100097656", "-inf", "-0", "9"]


def copied(tmp_path, kind, text, *options, status=0):
    path = write_kernel(tmp_path, f"kernel k\ninput X : {kind}\noutput Y : {kind}\nY = X")
    (tmp_path / "x.csv").write_text(text)
    return systole("run", path, "--in", f"X={tmp_path / 'x.csv'}", *options, status=status)


@pytest.mark.parametrize(
    ("kind", "text", "options", "printed"),
    [
        ("fixed(1, 15)", "-1\n0.375\n3.0517578125e-5", [], "-1 0.375 0.000030517578125"),
        ("fixed(2, 2)", "0.3\n0.375\n9\n-inf", ["--quantize"], "0.25 0.5 1.75 -2"),
        ("fixed(4, 3)", "1.250 2 1.125", [], "1.25 2 1.125"),
        ("fixed(4, 3)", "1,5;2;-0,25", [], "1.5 2 -0.25"),
        ("i8", "1.5\n300", ["--quantize"], "2 127"),
        ("f32", "nan\n0.1\n-0\n-Inf\n1e-45", [], "nan 0.1 -0 -inf 1.4013e-45"),
        ("f32", "1e-45\n-1e-40", ["--flush-subnormals"], "0 -0"),
        ("f32", "1.00000005960464477539062500000001", [], "1.0000001"),
        ("bf16", "3.14", [], "3.140625"),
        ("f64", "0.1\n1e308", [], "0.1 1e+308"),
    ],
)
def test_text_holds_real_values(tmp_path, kind, text, options, printed):
    assert copied(tmp_path, kind, text, *options).stdout.split() == printed.split()


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("fixed(1, 15)", "0.1", "0.1 is not a value of fixed(1, 15), the type of X"),
        ("fixed(1, 3)", "1", "whose type fixed(1, 3) holds -1 to 0.875"),
        ("fixed(1, 3)", "nan", "nan is not a number"),
        ("f16", "1e5", "whose type f16 holds -65504 to 65504"),
        ("f16", "1.5V", "expected a number for X"),
    ],
)
def test_a_value_that_the_type_cannot_hold_is_refused(tmp_path, kind, text, message):
    assert message in copied(tmp_path, kind, text, status=1).stderr


@pytest.mark.parametrize("kind", ["fixed(1, 15)", "fixed(1, 11)", "fixed(3, 4)", "bf16", "f64"])
@pytest.mark.parametrize("suffix", ["npy", "hex", "wav", "coe", "fir.coe", "mif"])
def test_real_values_survive_each_format(tmp_path, kind, suffix):
    path = write_kernel(
        tmp_path, f"kernel k\ninput X[3] : {kind}\noutput Y[3] : {kind}\nY[i] = X[i]"
    )
    (tmp_path / "x.csv").write_text("-1,0.5625,-0.125")
    systole("run", path, "--in", "X=x.csv", "--out", f"Y=y.{suffix}", cwd=tmp_path)
    result = systole_json("run", path, "--in", f"X=y.{suffix}", cwd=tmp_path)
    assert result["outputs"]["Y"] == [-1, 0.5625, -0.125]


def test_error_is_against_the_same_kernel_in_doubles(tmp_path):
    rng = np.random.default_rng(6)
    inputs = {"H": rng.integers(-4000, 4000, 8) / 2**15, "X": rng.integers(-9999, 9999, 64) / 2**15}
    options = [kernel("fir_q15"), *defines(N=64, TAPS=8)]
    (y,) = through_npy(tmp_path, "run", options[0], inputs, "Y", *options[1:])
    exact = np.convolve(inputs["H"], inputs["X"])[:64]
    files = ["--in", "H=H.npy", "--in", "X=X.npy", "--error"]
    error = systole_json("run", *options, *files, cwd=tmp_path)["errors"]["Y"]
    assert error["max_error"] == abs(y - exact).max()
    assert error["snr_db"] == pytest.approx(10 * np.log10(sum(exact**2) / sum((y - exact) ** 2)))
    assert f"{error['snr_db']:.2f} dB" in systole("run", *options, *files, cwd=tmp_path).stdout


def test_a_clock_slows_a_loop_and_is_written_down(tmp_path):
    options = ["--array", 2, "--target", "ice40", "--space", "k", "-D", "N=8"]
    plain = emit(kernel("iir"), tmp_path, *options)
    result = systole("emit", kernel("iir"), *options, "--clock", 80, "-o", tmp_path, "--json")
    assert json.loads(result.stdout)["interval"] > plain["interval"] and not result.stderr
    assert "-period 12.500" in (tmp_path / "iir.sdc").read_text()
    assert "--clock 80" in (tmp_path / "rtl" / "iir.v").read_text()
    check_lint(tmp_path)
    assert systole_json("sim", kernel("iir"), *options, "--clock", 80, *ICARUS)["status"] == "pass"


def test_a_clock_that_cannot_be_met_is_noted(tmp_path):
    options = [kernel("iir"), "--array", 2, "--clock", 900, "-o", tmp_path]
    assert "--clock needs --target" in systole("emit", *options, status=2).stderr
    assert "may miss 900 MHz" in systole("emit", *options, "--target", "ice40").stderr


@pytest.mark.parametrize("sizes", [[], ["--runtime", "K"]])
def test_a_divider_that_is_seldom_needed_is_a_loop(tmp_path, sizes):
    text = """kernel k
        param K = 2
        input X[3, 24, K] : u8; input n : u12; output Y[3] : u24
        Y[i] = let total = sum(X[i,j,k] for k in 0..K-1, j in 0..23) in total // n + isqrt(total)"""
    options = [write_kernel(tmp_path, text), "--array", 1, *sizes]
    assert systole_json("sim", *options, "--sim", "icarus", "--stall", 0.2)["status"] == "pass"
    emit(options[0], tmp_path / "d", *options[1:])
    check_lint(tmp_path / "d")
    core = (tmp_path / "d" / "rtl" / "k_Y_core.v").read_text()
    assert core.count(" - ") < 8, "one subtracter for each operator, and not for each of 21 steps"


def test_a_solver_at_a_clock_repeats_one_step_of_its_divider(tmp_path):
    options = [kernel("triangular_solve"), "--array", 2, "--target", "ice40", "-D", "N=4"]
    rows = [systole_json("map", *options, *more) for more in ([], ["--clock", 80])]
    plain, timed = (listing["stages"][0]["mappings"][0]["luts"] for listing in rows)
    assert timed < plain / 2
    result = systole_json("sim", *options, "--clock", 80, "--sim", "icarus", "--stall", 0.2)
    assert result["status"] == "pass"


def test_synthesis_keeps_a_divider_only_where_it_can_be_needed(tmp_path):
    text = """kernel k
        input A[6, 6] : u8; input Z[6] : u8; output Y[6, 6] : u8
        Y[i,j] = if i == j then A[i,j] // Z[i] else A[i,j]"""
    path = write_kernel(tmp_path, text)

    def gates(*options):
        emit(path, tmp_path / "d", *options)
        return int(
            re.findall(r"\$xor +(\d+)", yosys_stat(tmp_path / "d", "proc; flatten; opt"))[-1]
        )

    options = ["--array", "3x3", "--space", "i,j"]
    rows = systole_json("map", path, *options)["stages"][0]["mappings"]
    options += ["--mapping", 1 + ["LPGS" in str(row) for row in rows].index(False)]
    assert gates(*options) == 3 * gates("--array", 1)
    assert systole_json("sim", path, *options, *ICARUS)["status"] == "pass"
