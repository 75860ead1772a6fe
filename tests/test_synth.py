"""The FPGA flow, on designs small enough for every run."""

import os

import pytest
from support import defines, kernel, systole, systole_json, write_kernel

RESOURCES = ["luts", "ffs", "dsps", "brams", "lutrams", "carries"]
DSP_SIZED = [kernel("gemm"), *defines(M=2, N=2, K=4), "--array", "2"]
TINY = [kernel("gemm"), *defines(M=2, N=2, K=2, BITS=2, ACC=5), "--array", "2"]


def test_area_is_split_and_the_netlist_passes():
    report = systole_json("synth", *DSP_SIZED, "--target", "xc7", "--verify", "--stall", 0.3)
    parts = report["parts"]
    assert report["verify"]["status"] == "pass" and report["fmax_mhz"] is None
    assert report["dsps"] == parts["array"]["dsps"] == report["cells"]["DSP48E1"] == 2
    assert parts["control"]["ffs"] > 0 and parts["buffers"]["ffs"] > 0
    for resource in RESOURCES:
        assert report[resource] == sum(part[resource] for part in parts.values())


@pytest.mark.parametrize(
    ("name", "array", "target"),
    [
        ("sort", 4, "ice40"),
        ("fir", 4, "xc7"),
        pytest.param("iir", 4, "xc7", marks=pytest.mark.slow),
        pytest.param("hevc_dct8", 8, "xc7", marks=pytest.mark.slow),
        pytest.param("shortest_paths", 4, "ecp5", marks=pytest.mark.slow),
    ],
)
def test_map_estimates_what_synthesis_finds(name, array, target):
    args = [kernel(name), "--array", array, "--target", target]
    estimate = systole_json("map", *args)["stages"][0]["mappings"][0]
    found = systole_json("synth", *args)
    assert estimate["dsps"] == found["dsps"]
    assert estimate["luts"] == pytest.approx(found["luts"], rel=0.25)
    assert estimate["ffs"] == pytest.approx(found["ffs"], rel=0.25)


def test_a_product_inside_a_sum_stays_signed(tmp_path):
    text = """kernel dut
        input X[8] : i18; output Y[8] : i18
        system n in 0..7 {
          var y : i18
          y[-1] = 1
          y[n] = (y[n-1] * X[n] + 77) >> 17
          Y[n] = y[n]
        }
        """
    args = [write_kernel(tmp_path, text), "--array", 1, "--target", "ecp5", "--core"]
    assert systole_json("synth", *args)["dsps"] == 1


def test_place_and_route_gives_a_clock_and_a_path():
    report = systole_json("synth", *TINY, "--target", "ice40", "--pnr", "--device", "hx1k")
    assert report["device"] == "hx1k" and 20 < report["fmax_mhz"] < 700
    assert report["critical_path"] and not any("SB_" in net for net in report["critical_path"])


def test_a_core_alone_has_no_buffers(tmp_path):
    table = systole("synth", *TINY, "--target", "ecp5", "--core", "-o", tmp_path / "a b").stdout
    assert "only the module gemm_C_core" in table and "\ncontrol " in table
    assert "buffers" not in table
    assert "module gemm_C_core" in (tmp_path / "a b" / "obj" / "netlist.v").read_text()


def test_a_core_among_several_needs_its_stage():
    args = ["synth", kernel("idct8x8"), "--array", "2", "--target", "xc7", "--core"]
    assert "--core needs --stage with one of: T, X" in systole(*args, status=2).stderr


@pytest.mark.parametrize("used, status", [(1500, 1), (100, 3)])
def test_a_design_that_does_not_fit_says_what_ran_out(tmp_path, used, status):
    tool = tmp_path / "nextpnr-ice40"
    log = f"Info: \\t         ICESTORM_LC:  {used}/ 1280   117%%\\nERROR: Unable to place cell\\n"
    tool.write_text(f"#!/bin/sh\nprintf '{log}'\nexit 255\n")
    tool.chmod(0o755)
    args = ["synth", *TINY, "--target", "ice40", "--pnr", "--core", "--device", "hx1k"]
    result = systole(*args, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"}, status=status)
    expected = "needs 1500 logic cells (ICESTORM_LC), and the part has 1280"
    assert (expected if status == 1 else "Unable to place cell") in result.stderr
