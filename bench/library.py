"""The kernel library and the loops in C: docs/kernels.md and docs/loops.md."""

import json
import os
import re
from collections.abc import Iterator

from tools import ROOT, Row, Tools, systole, timed, yosys

TRANSFORMS = [
    "dct8x8 --array 4",
    "dct8x8 --array 8x4",
    "idct8x8 --array 2",
    "idct8x8 --array 4x4",
    "hevc_dct8 --array 8",
    "hevc_dct8 --array 8x8",
    "hevc_dct -D N=4 --array 2",
    "hevc_dct -D N=32 --array 16",
    "hevc_idct -D N=4 --array 1",
    "hevc_idct -D N=32 --array 8",
    "dct_recursive -D N=16 --array 8",
    "dct_prime_factor -D N1=3 -D N2=5 --array 5",
    "dct_prime_factor -D N1=3 -D N2=5 --array 3x5",
    "dct_prime_factor -D N1=7 -D N2=9 --array 9",
    "dst -D N=16 --array 16",
]
QUOTED = [
    "qr -D N=128 --array 4",
    "dense_layer -D M=1 --array 16 --hold W",
    "blur --array 5x10",
    "blur --array 4x4",
    "matvec_f32 -D M=64 --array 8 --space i",
    "matvec_f32 -D M=64 --array 8 --space j",
]


def quoted(tools: Tools) -> Iterator[Row]:
    """The designs whose figures stand in the manual's text, and in none of its tables."""
    yield ["Design", "Busy", "RAM bits"]
    for design in QUOTED:
        (stage,) = systole(tools, "map", design).report["stages"]
        row = stage["mappings"][0]
        yield [f"`{design}`", f"{row['utilization']:.0%}", f"{row['ram_bits']:,}"]


def busy(tools: Tools) -> Iterator[Row]:
    """The manual's own table names the designs."""
    manual = (ROOT / "docs" / "kernels.md").read_text()
    yield ["Kernel", "Options", "PEs", "Interval", "Busy", "By"]
    for name, options in re.findall(r"^\| `(\w+)` \| `(.*--array.*?)` \|", manual, re.M):
        stages = systole(tools, "map", f"{name} {options}").report["stages"]
        rows = [stage["mappings"][0] for stage in stages]
        pes = sum(row["pes"] for row in rows)
        share = sum(row["utilization"] * row["pes"] for row in rows) / pes
        by = " ".join(sorted({word for row in rows for word in row["transformations"].split()}))
        yield [f"`{name}`", f"`{options}`", pes, f"{rows[0]['interval']:,}", f"{share:.0%}", by]


def transforms(tools: Tools) -> Iterator[Row]:
    yield ["Design", "Cycles per block", "Multipliers"]
    for design in TRANSFORMS:
        interval = systole(tools, "sim", design, "--sim", "icarus").report["interval"]
        cells = yosys(tools, design, "hierarchy -top TOP; proc; flatten; opt_expr -fine; opt_clean")
        yield [f"`{design}`", interval, sum(map(int, re.findall(r"\$mul +(\d+)", cells)))]


def loops(tools: Tools) -> Iterator[Row]:
    functions = [
        ("sequences", "floyd_warshall", "n=32", "4x4"),
        ("sequences", "lcs", "m=32 n=32", "4"),
        ("stencils", "jacobi_2d", "steps=16 n=34", "4x4"),
        ("solvers", "lu", "n=32", "4x4"),
        ("solvers", "cholesky", "n=32", "4x4"),
        ("filters", "lms", "n=256 taps=16", "16"),
    ]
    yield ["Function", "Sizes", "`--array`", "Interval", "Utilisation", "`import`"]
    for file, name, sizes, array in functions:
        words = [os.path.relpath(ROOT / "examples" / "loops" / f"{file}.c"), "--function", name]
        words += [word for size in sizes.split() for word in ("-D", size)]
        listing, _ = timed([tools.systole, "map", *words, "--array", array, "--json"])
        row = json.loads(listing)["stages"][0]["mappings"][0]
        _, seconds = timed([tools.systole, "import", *words])
        figures = row["interval"], f"{row['utilization']:.1%}", f"{seconds:.2f} s"
        yield [f"`{name}`", sizes, array, *figures]
