"""`map`, and the options that choose a mapping and shape the ports."""

import re
import shlex

import pytest
from hardware import check_against, check_lint, emit, streams
from models import triple_loop
from support import defines, kernel, run, systole, systole_json, write_kernel

GEMM = kernel("gemm")
SMALL = [GEMM, *defines(M=4, N=5, K=3), "--array", "2x2"]


def product(_, A, B):
    return {"C": triple_loop(A, B)}


def rows_of(*options):
    return systole_json("map", *options)["stages"][0]["mappings"]


def command_of(folder, design):
    """Return the arguments that the top module's header says it was made with."""
    header = (folder / design["sources"][0]).read_text()
    return shlex.split(re.search(r"systole (emit .*)", header.replace("\\\n//", ""))[1])


def test_table_has_the_rows_of_the_json():
    title, heading, *lines = systole("map", GEMM, "--array", "2x3").stdout.splitlines()
    names = re.split(r"  +", heading.strip())
    table = [dict(zip(names, re.split(r"  +", line.strip()), strict=False)) for line in lines]
    assert title == "stage C, 4096 points"
    assert {"space", "stays", "moves", "util", "registers", "RAM bits", "lanes"} <= set(names)
    for shown, row in zip(table, rows_of(GEMM, "--array", "2x3"), strict=False):
        assert (shown["#"], shown["space"]) == (str(row["mapping"]), row["allocation"])
        assert (int(shown["span"]), int(shown["interval"])) == (row["span"], row["interval"])


@pytest.mark.parametrize("name", ["gemm", "fir", "conv2d", "sort"])
def test_best_interval_is_first(name):
    rows = rows_of(kernel(name), "--array", 3)
    assert [row["mapping"] for row in rows] == list(range(1, len(rows) + 1))
    assert rows[0]["interval"] == min(row["interval"] for row in rows)


def test_each_stage_has_a_list():
    stages = systole_json("map", kernel("dct8x8"), "--array", 4)["stages"]
    assert [(stage["name"], bool(stage["mappings"])) for stage in stages] == [("T", 1), ("Y", 1)]


def test_mapping_takes_that_row(tmp_path):
    for row in rows_of(*SMALL):
        design = emit(GEMM, tmp_path, *SMALL[1:], "--mapping", row["mapping"])
        stage = design["stages"][0]
        assert (stage["space"], stage["span"]) == (row["space"], row["span"])
        assert (design["interval"], design["pes"]) == (row["interval"], row["pes"])
        assert {name: s["lanes"] for name, s in streams(design).items()} == row["lanes"]


@pytest.mark.parametrize(
    ("space", "matrix"),
    [
        ("j, i", [[0, 1, 0], [1, 0, 0]]),
        ("k, j", [[0, 0, 1], [0, 1, 0]]),
        ("i+j, k", [[1, 1, 0], [0, 0, 1]]),
        ("i-j, j", [[1, -1, 0], [0, 1, 0]]),
    ],
)
def test_space_pins_the_allocation(space, matrix):
    assert all(row["space"] == matrix for row in rows_of(*SMALL, "--space", space))
    check_against(product, *SMALL, "--space", space, stall=0.2, count=2)


def test_options_may_name_one_stage(tmp_path):
    options = ["--array", 4, "--array", "T=2x2", "--space", "T=u, y", "--space", "Y=u"]
    first, second = emit(kernel("hevc_dct8"), tmp_path, *options)["stages"]
    assert (first["pes"], first["space"]) == (4, [[0, 1, 0], [1, 0, 0]])
    assert (second["pes"], second["space"]) == (4, [[0, 1, 0]])


@pytest.mark.parametrize("lanes", [{"A": 1, "B": 1, "C": 1}, {"A": 8, "B": 2, "C": 4}])
def test_lanes_set_the_width_of_a_port(tmp_path, lanes):
    options = [word for name, count in lanes.items() for word in ("--lanes", f"{name}={count}")]
    design = emit(GEMM, tmp_path, *SMALL[1:], *options)
    top = (tmp_path / "rtl" / "gemm.v").read_text()
    for name, stream in streams(design).items():
        assert stream["lanes"] == lanes[name]
        assert re.search(rf"\[{lanes[name] * stream['element_bits'] - 1}:0\] +.*{name}_tdata", top)
    check_against(product, *SMALL, *options)


def test_default_lanes_are_the_fewest_that_keep_the_interval(tmp_path):
    design = emit(GEMM, tmp_path, "--array", "8x8")
    assert design["interval"] == 64
    for name, stream in streams(design).items():
        assert stream["lanes"] == 4
        assert emit(GEMM, tmp_path, "--array", "8x8", "--lanes", f"{name}=2")["interval"] == 128


@pytest.mark.parametrize("name", ["A", "C"])
def test_whole_buffer_holds_the_array(tmp_path, name):
    options = [*defines(M=256), "--array", "2x2"]
    window = streams(emit(GEMM, tmp_path, *options))[name]["depth"]
    whole = streams(emit(GEMM, tmp_path, *options, "--buffer", f"{name}=whole"))[name]["depth"]
    assert window < 256 * 16 <= whole


def test_two_tops_fit_in_one_project(tmp_path):
    sources = []
    for top in ("left", "right"):
        design = emit(GEMM, tmp_path / top, "--array", 2, "--top", top)
        paths = [tmp_path / top / source for source in design["sources"]]
        modules = re.findall(r"^module (\w+)", "".join(p.read_text() for p in paths), re.M)
        assert top in modules and design["stages"][0]["core"] in modules
        assert all(module.startswith(top) for module in modules)
        sources += paths
    check_lint(tmp_path / "left")
    assert run("iverilog", "-g2005", "-o", tmp_path / "both.vvp", *sources).stderr == ""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("recurrences", "total = sum("),
        ("mapping", "i = 2*(tile i) + p0"),
        ("plan", "source A:"),
        ("netlist", "module gemm_C_pe"),
    ],
)
def test_dump_goes_to_standard_error(tmp_path, name, text):
    command = ["emit", GEMM, "--array", "2x2", "-o", tmp_path, "--json"]
    dumped = systole(*command, "--dump", name)
    assert text in dumped.stderr
    assert dumped.stdout == systole(*command).stdout


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gemm", "--array 4x4"),
        ("gemm", "-D M=5 -D BITS=12 --array 3x2 --mapping 6 --top other"),
        ("matmul", "--array 8 --lanes A=8 --buffer B=whole --target ecp5"),
        ("fir", "-D TAPS=5 --array 2x2"),
        ("jacobi1d", "--array 2x3 --mapping 2"),
        ("dct8x8", "--array T=8 --array Y=2x2"),
        ("symmetrise", "--array 4"),
        ("pattern_match", "--array 4x4"),
    ],
)
def test_header_gives_a_command_that_makes_the_same_ports(tmp_path, name, options):
    def ports(folder, top):
        text = (folder / "rtl" / f"{top}.v").read_text()
        return re.search(rf"^module {top} \(.*?\);", text, re.M | re.S)[0]

    write_kernel(tmp_path, kernel(name).read_text(), f"{name}.ure")
    first = emit(kernel(name), tmp_path / "first", *options.split())
    words = command_of(tmp_path / "first", first)
    again = systole_json(*words, cwd=tmp_path)
    folder = tmp_path / words[words.index("-o") + 1]
    assert ports(folder, first["top"]) == ports(tmp_path / "first", first["top"])
    assert again["params"] == first["params"]
    assert words.count("--lanes") == len(first["streams"])
    assert [s["space"] for s in again["stages"]] == [s["space"] for s in first["stages"]]


BAND = """kernel band
input A[32, 4] : i8
input x[35] : i8
output y[32] : i24
system i in 0..31, j in i..i+3 {
  var s : i24
  s[i,j] = 0 when j < i
  s[i,j] = s[i,j-1] + A[i,j-i] * x[j]
  y[i] = s[i,j] when j == i + 3
}
"""


@pytest.mark.parametrize("array", ["4", "3x2"])
def test_header_remakes_a_running_sum_on_a_slanted_space(tmp_path, array):
    first = emit(write_kernel(tmp_path, BAND, "band.ure"), tmp_path / "first", "--array", array)
    assert [1, -1] in first["stages"][0]["space"]
    again = systole_json(*command_of(tmp_path / "first", first), cwd=tmp_path)
    assert again["sources"] == first["sources"]
    for source in first["sources"]:
        assert (tmp_path / "band" / source).read_text() == (tmp_path / "first" / source).read_text()


def test_map_says_when_no_stage_is_left(tmp_path):
    path = write_kernel(
        tmp_path,
        """kernel dut
        input X[4] : i8; output Y[4] : i8 default 7
        system i in 0..3 { var a : i8; a[i] = X[i]; Y[i] = a[i] when i > 5 }""",
    )
    assert systole("map", path, "--array", 2).stdout.startswith("There is nothing to map")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("", 2, "map needs --array"),
        ("--array 0x2", 2, "a size such as 8x8 or 16, not '0x2'"),
        ("--array 2x2x2", 2, "a size such as 8x8 or 16, not '2x2x2'"),
        ("--array 1000x1000", 2, "an array 16384 at most"),
        ("--array Q=2", 2, "--array Q=2: no stage writes Q"),
        ("--array 2x2 --space i", 2, "needs one form for each axis of --array 2x2"),
        ("--array 2x2 --space i,j,k", 2, "an array has at most two axes"),
        ("--array 2x2 --space i,q", 2, "neither an index nor a parameter"),
        ("--array 2x2 --space i*j,k", 2, "it multiplies two indices"),
        ("--array 2x2 --space 2*i,j", 1, "leave no gaps between PEs"),
        ("--array 2x2 --space i,i", 1, "its forms must be independent"),
        ("--array 2 --mapping 99", 1, "there is no mapping 99: stage C has"),
        ("--array 2 --mapping 0", 2, "--mapping takes an integer from 1"),
        ("--array 2 --mapping Z=1", 2, "--mapping Z=1: no stage writes Z"),
        ("--array 2 --lanes A=0", 2, "--lanes takes an integer from 1 to 1024, not '0'"),
        ("--array 2 --lanes A=4096", 2, "--lanes takes an integer from 1 to 1024"),
        ("--array 2 --lanes Z=2", 2, "Z is not an input or an output"),
        ("--array 2 --buffer A=half", 2, "--buffer takes NAME=whole, not 'half'"),
        ("--array 2 --buffer Z=whole", 2, "Z is not an input or an output"),
        ("--array 2 --top module", 2, "do not reserve, not 'module'"),
        ("--array 2 --top 1a", 2, "--top takes a name"),
        ("--array 2 --dump nothing", 2, "--dump takes"),
    ],
)
def test_bad_choice(options, status, message):
    result = systole("map", GEMM, *options.split(), status=status)
    assert message in result.stderr
    assert result.stdout == ""


def test_every_stage_needs_an_array():
    error = systole("map", kernel("dct8x8"), "--array", "T=2", status=2).stderr
    assert "stage Y has no array\nnote: add --array 4x4, or --array Y=4" in error


PEAK = """kernel peak
input  X[8] : i8
output Y[8] : i16
system n in 0..7 {
  var t : i16
  t[n] = X[n] when n == 0 or n == 7
  t[n] = t[n-1] + X[n] when n < 4
  t[n] = t[n+1] + X[n]
  Y[n] = t[n]
}
"""


def test_no_mapping_names_the_dependence_in_the_way(tmp_path):
    error = systole("map", write_kernel(tmp_path, PEAK), "--array", 2, status=1).stderr
    assert "kernel.ure:7:10: error: no mapping fits stage Y: " in error
    assert "no schedule computes t[n-1] in time" in error
    assert "as separate stages, if each has a variable of its own" in error


def test_no_mapping_names_an_array_that_works():
    options = ["--array", "2x2", "--space", "n+k, k"]
    error = systole("map", kernel("iir"), *options, status=1).stderr
    assert re.search(r"no schedule computes y\[n-1,\w\] in time\n  past\[n,0\] = ", error)
    assert rows_of(kernel("iir"), "--array", re.search(r"--array (\w+)", error)[1])


def test_a_stage_that_was_split_off_can_be_named(tmp_path):
    options = ["--array", 2, "--array", "Y_down=1", "--mapping", "Y=2"]
    listed = systole_json("map", kernel("distance"), *options)["stages"]
    design = systole_json("emit", kernel("distance"), *options, "-o", tmp_path)
    built = [(stage["name"], stage["pes"], stage["space"]) for stage in design["stages"]]
    assert built == [
        ("Y_down", 1, listed[0]["mappings"][0]["space"]),
        ("Y", 2, listed[1]["mappings"][1]["space"]),
    ]


def test_rows_whose_buffers_cannot_be_built_are_left_out():
    rows = rows_of(kernel("fir"), "-D", "N=2000000000", "--array", 4)
    assert rows and all(row["ram_bits"] < 10000 for row in rows)


def test_a_buffer_past_the_limit_is_refused():
    sizes = ["-D", "N=1000000", "-D", "K=1000000", "-D", "M=1000000"]
    error = systole("map", kernel("gemm"), *sizes, "--array", "4x4", status=1).stderr
    assert "takes a RAM of more than 2^30 words" in error


def test_max_dsps_takes_the_fastest_array_within_them(tmp_path):
    row = rows_of(kernel("gemm"), "--max-dsps", 40)[0]
    assert (row["dsps"], row["interval"]) == (32, 64)
    assert systole_json("emit", kernel("gemm"), "--max-dsps", 40, "-o", tmp_path)["pes"] == 64
    error = systole("map", kernel("idct8x8"), "--max-dsps", 3, status=1).stderr
    assert "no array fits in 3 DSP blocks" in error
    args = ["map", kernel("dct_prime_factor"), "--max-dsps", 9]
    stages = systole_json(*args)["stages"]
    name, row = next((s["name"], r) for s in stages for r in s["mappings"] if r["dsps"] > 9)
    error = systole(*args, "--mapping", f"{name}={row['mapping']}", status=1).stderr
    assert f"that --mapping takes {row['dsps']} DSP blocks" in error


@pytest.mark.parametrize(
    ("name", "options", "spaces"),
    [
        ("gemm", "--space i --space i,j", ["i, j"]),
        ("dct8x8", "--array T=2x2 --space T=y,u --space Y=u", ["y, u", "u"]),
        ("dct8x8", "--array T=4 --space T=u --space Y=v,u", ["u", "v, u"]),
        ("distance", "--array Y_down=2 --space Y_down=x --space Y=y,x", ["x", "y, x"]),
    ],
)
def test_max_dsps_follows_the_space_of_the_stages_that_it_sizes(name, options, spaces):
    stages = systole_json("map", kernel(name), "--max-dsps", 16, *options.split())["stages"]
    assert [stage["mappings"][0]["allocation"] for stage in stages] == spaces


BLUR = """kernel blur
input  X[1080, 1920] : u8 default 0
output Y[1080, 1920] : u8
const G[5] : u3 = {1, 4, 6, 4, 1}
Y[y,x] = round_shift(sum(G[r] * G[s] * X[y + r - 2, x + s - 2] for r in 0..4, s in 0..4), 8)
"""


def test_max_dsps_takes_more_pes_than_blocks(tmp_path):
    row = rows_of(write_kernel(tmp_path, BLUR), "--max-dsps", 9)[0]
    assert row["interval"] <= 1080 * 1920 and row["dsps"] <= 9 < row["pes"]


@pytest.mark.parametrize(("a", "b"), [("u18", "u18"), ("u18", "i18"), ("u36", "u19")])
def test_dsp_estimate_on_ecp5_is_what_yosys_builds(tmp_path, a, b):
    text = f"kernel k\ninput A : {a}\ninput B : {b}\noutput Y : i60\nY = A * B\n"
    options = [write_kernel(tmp_path, text), "--array", 1, "--target", "ecp5"]
    built = systole_json("synth", *options, "--core")["cells"]["MULT18X18D"]
    assert rows_of(*options)[0]["dsps"] == built
