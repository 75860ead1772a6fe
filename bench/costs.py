"""How near `map`'s estimates are to synthesis: docs/performance.md."""

import functools
import hashlib
import json
import statistics
import sys
from collections.abc import Iterator
from typing import Any

from tools import Row, Tools, kernel_path, systole, timed

TARGETS = ["xc7", "ecp5", "ice40"]
LIBRARY = {
    "2": "idct8x8 hevc_idct",
    "4": "banded_matvec dct8x8 dct_image distance fir hevc_dct iir jacobi1d max_pool shortest_paths"
    " sigmoid_layer sort symmetrise triangular_solve",
    "5": "dct_prime_factor",
    "8": "dct_recursive hevc_dct8 matvec pattern_match residual_fir segmented_scan smith_waterman",
    "16": "dst",
    "3x3": "lu",
    "4x4": "contraction dense_layer matmul",
    "8x8": "conv2d gemm",
}
RANKED = {
    "gemm": "4x4",
    "conv2d": "3x3",
    "fir": "4",
    "matvec": "4",
    "smith_waterman": "4",
    "jacobi1d": "4",
    "shortest_paths": "2x2",
    "dense_layer": "2x2",
    "banded_matvec": "4",
    "sort": "4",
}
K325T = {"luts": 203800, "ffs": 407600, "dsps": 840, "brams": 890}


def spread(errors: list[float]) -> str:
    return f"{min(errors):+.0%} to {max(errors):+.0%}"


def ranking(tools: Tools) -> Iterator[Row]:
    """How the first row compares, once synthesised, with the next three at its interval."""

    def share(report: dict[str, Any]) -> float:
        cells = report | {"luts": report["luts"] + 4 * report["lutrams"]}
        return float(sum(cells[key] / most for key, most in K325T.items()))

    yield ["Kernel", "Array", "Rows", "First over cheapest", "Error in LUTs", "In flip-flops"]
    for name, array in RANKED.items():
        design = f"{name} --array {array} --target xc7"
        (stage,) = systole(tools, "map", design).report["stages"]
        rows = stage["mappings"][:4]
        found = [systole(tools, "synth", design, f"--mapping={k + 1}").report for k in range(4)]
        pairs = list(zip(rows, found, strict=True))
        shares = [share(cells) for row, cells in pairs if row["interval"] == rows[0]["interval"]]
        errors = [
            spread([r[key] / cells[key] - 1 for r, cells in pairs]) for key in ("luts", "ffs")
        ]
        yield [f"`{name}`", array, len(shares), f"{shares[0] / min(shares) - 1:+.0%}", *errors]


def synthesised(tools: Tools, design: str) -> dict[str, Any]:
    """Return `synth`'s report, which is kept for as long as the Verilog and Yosys stay the same."""
    folder = tools.work / "kept"
    name, *settings = design.split()
    timed([tools.systole, "emit", kernel_path(name), *settings, "-o", str(folder / "design")])
    texts = [path.read_text() for path in sorted(folder.glob("design/rtl/*.v"))]
    digest = hashlib.sha256("".join([yosys_version(), *texts]).encode()).hexdigest()
    kept = folder / f"{name}-{digest[:16]}.json"
    if not kept.exists():
        kept.write_text(json.dumps(systole(tools, "synth", design).report))
    return dict(json.loads(kept.read_text()))


@functools.cache
def yosys_version() -> str:
    return timed(["yosys", "-V"])[0]


def library_designs(target: str) -> list[str]:
    return [
        f"{name} --array {array} --target {target}"
        for array, names in LIBRARY.items()
        for name in names.split()
    ]


def estimates(tools: Tools) -> Iterator[Row]:
    def compare(design: str) -> dict[str, float]:
        row = systole(tools, "map", design).report["stages"][0]["mappings"][0]
        found = synthesised(tools, design)
        pairs = (f"{row[key]} {key} for {found[key]}" for key in ("luts", "ffs"))
        print(f"{design}: {', '.join(pairs)}", file=sys.stderr)
        return {key: row[key] / found[key] - 1 for key in ("luts", "ffs")} | {
            "dsps": row["dsps"] - found["dsps"]
        }

    def summary(errors: list[float]) -> list[str]:
        return [f"{statistics.median(map(abs, errors)):.0%}", spread(errors)]

    yield ["Family", "Kernels", "DSPs exact", "LUTs: median error", "Range", "Flip-flops", "Range"]
    for target in TARGETS:
        errors = [compare(design) for design in library_designs(target)]
        exact = sum(error["dsps"] == 0 for error in errors)
        luts, ffs = ([error[key] for error in errors] for key in ("luts", "ffs"))
        yield [target, len(errors), exact, *summary(luts), *summary(ffs)]
