"""Fits the area prices of src/hw/usage.c to what Yosys makes of the library, and prints its table.

A design's LUTs are taken to be a sum of price times amount, over the pieces in the last line
of `--dump plan`, and so are its flip-flops. The prices are those, not below zero, with the least
squares of the relative errors.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from costs import TARGETS, library_designs, synthesised
from tools import Tools, kernel_path

# Registers cost no LUTs, and only these pieces have flip-flops.
CLOCKED = ["register", "counter", "credit", "base", "pointer", "skid"]
SWEEPS = 5000

Prices = dict[str, float]


class Sample(NamedTuple):
    pieces: dict[str, float]
    found: dict[str, float]  # luts and ffs


def measure(tools: Tools, design: str) -> Sample:
    name, *settings = design.split()
    words = [tools.systole, "emit", kernel_path(name), *settings, "--dump", "plan"]
    dump = subprocess.run(
        [*words, "-o", str(tools.work / "design")], capture_output=True, text=True, check=True
    ).stderr
    (resources,) = re.findall(r"^resources:(.*)", dump, re.MULTILINE)
    pieces = {piece: float(amount) for piece, amount in re.findall(r"(\w+)=(\S+)", resources)}
    return Sample(pieces, synthesised(tools, design))


def fit(samples: list[Sample], resource: str, names: list[str]) -> Prices:
    """Solve the non-negative least squares by descent along one price at a time."""
    columns = {name: [s.pieces[name] / s.found[resource] for s in samples] for name in names}
    prices, errors = dict.fromkeys(names, 0.0), [-1.0] * len(samples)
    for _ in range(SWEEPS):
        for name, column in columns.items():
            slope = sum(x * error for x, error in zip(column, errors, strict=True))
            step = max(-prices[name], -slope / (sum(x * x for x in column) or 1))
            prices[name] += step
            errors = [error + step * x for x, error in zip(column, errors, strict=True)]
    print(f"{resource}: errors from {min(errors):+.0%} to {max(errors):+.0%}", file=sys.stderr)
    return prices


def table(samples: dict[str, list[Sample]]) -> str:
    names = list(samples[TARGETS[0]][0].pieces)
    priced = {"luts": [name for name in names if name != "register"], "ffs": CLOCKED}
    fits = [[fit(samples[target], key, priced[key]) for target in TARGETS] for key in priced]
    lines = []
    for name in names:
        luts, ffs = (", ".join(f"{round(p.get(name, 0), 2):g}" for p in row) for row in fits)
        lines.append(f'    [PIECE_{name.upper()}] = {{"{name}", {{{luts}}}, {{{ffs}}}}},')
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--systole", required=True, help="the program to fit")
    parser.add_argument("--work", type=Path, required=True, help="a folder for its files")
    arguments = parser.parse_args()
    tools = Tools(arguments.systole, "", arguments.work)
    samples = {
        target: [measure(tools, design) for design in library_designs(target)] for target in TARGETS
    }
    print(table(samples))


if __name__ == "__main__":
    main()
