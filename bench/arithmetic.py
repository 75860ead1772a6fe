"""Floats, dividers and `--clock`: docs/numbers.md."""

from collections.abc import Iterator

from tools import ROOT, Row, ToolError, Tools, emit, has_ecp5, systole

CLOCKED = "triangular_solve iir smith_waterman sort viterbi jacobi1d"
HX8K = {"luts": 7680, "ffs": 7680, "block_rams": 32}
SUMS = [
    "matvec_f32 -D M=64 --array 8 --space i",
    "matvec_f32 -D M=64 --array 8 --space j",
    "matvec_f32 -D M=88 --array 8 --space i",
    "fir_f32 --array 16 --endless N --hold H",
    "fir_f32 --array 4 --endless N --hold H",
    "fir_f32 -D CHANNELS=44 --array 4 --endless N --hold H",
]


def sums(tools: Tools) -> Iterator[Row]:
    yield ["Design", "`util`"]
    for design in SUMS:
        (stage,) = systole(tools, "map", design).report["stages"]
        yield [f"`{design}`", f"{stage['mappings'][0]['utilization']:.0%}"]


def floats(tools: Tools) -> Iterator[Row]:
    kernels = {"f32": "gemm_f32", "bf16": "gemm_bf16"}
    yield ["Operands", "Array", "Subnormals", "LUTs per PE", "Of those in the PE", "DSPs per PE"]
    for side, flush in [(4, ""), (2, " --flush-subnormals")]:
        for operands, name in kernels.items():
            design = f"{name} --array {side}x{side} --target xc7 --core{flush}"
            report = systole(tools, "synth", design).report
            counts = report["luts"], report["parts"]["array"]["luts"], report["dsps"]
            each = [round(count / side**2) for count in counts]
            yield [f"`{operands}`", f"{side}x{side}", "flushed" if flush else "kept", *each]


def asked(tools: Tools) -> Iterator[Row]:
    """The clocks that --clock reaches."""
    designs = [("divide", "1", "ice40", 80)]
    designs += [(name, "2", "ice40", 80) for name in CLOCKED.split()]
    if has_ecp5():
        designs += [("gemm_f32 -D M=32 -D N=32 -D K=32", "2x2", "ecp5", 100)]
    yield ["Kernel", "Array", "Target", "Asked", "Interval", "LUTs", "MHz"]
    for name, array, target, mhz in designs:
        design = f"{name} --array {array} --target {target} --clock {mhz}"
        report = systole(tools, "synth", design, "--pnr").report
        figures = emit(tools, design).report["interval"], report["luts"]
        label = f"`{name.split()[0]}`"
        yield [label, array, target, mhz, *figures, f"{report['fmax_mhz']:.1f}"]


def library_clock(tools: Tools) -> Iterator[Row]:
    def clock(name: str) -> float | None:
        """Return the MHz of a kernel that fits the part."""
        design = f"{name} --array 2 --device hx8k --clock 80"
        cost = emit(tools, design).report["cost"]
        if any(cost[key] > most for key, most in HX8K.items()):
            return None
        try:
            return float(systole(tools, "synth", design, "--pnr").report["fmax_mhz"])
        except ToolError as error:
            if "does not fit" not in str(error):
                raise
            return None

    clocks = {path.stem: clock(path.stem) for path in sorted(ROOT.glob("recurrences/*.ure"))}
    yield ["Kernel", "MHz"]
    for name, mhz in sorted(clocks.items(), key=lambda item: item[1] or 0):
        yield [f"`{name}`", f"{mhz:.1f}" if mhz else "Too large"]
