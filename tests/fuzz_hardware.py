"""Puts random kernels on random arrays, and checks the Verilog against the interpreter.

A case passes if the design is right under random stalls, keeps its predicted cycles without them,
and is silent under Verilator's lint. $SYSTOLE names the program.
"""

import argparse
import collections
import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from hardware import check_lint, check_prediction
from random_kernel import Kernel
from support import systole

TIMED_PROBLEMS = [6, 60]
VERILATOR_SHARE = 0.01
RUNTIME_SHARE = 0.15
# Equations that never apply are common here, and their warnings would bury the error.
WARNING = re.compile(r".*: warning: .*\n.*\n.*\n(note: .*\n)*")


class Refused(Exception):
    """systole found no mapping for a legal kernel."""


class Case:
    """One kernel with its options, all drawn from `seed`."""

    def __init__(self, seed, folder, runtime_share=RUNTIME_SHARE):
        self.rng = random.Random(seed)
        self.folder, self.path = folder, folder / f"kernel{seed}.ure"
        self.runtime = self.rng.random() < runtime_share
        self.command = []

    def systole(self, command, *options, **settings):
        self.command = ["systole", command, self.path.name, *map(str, options)]
        return systole(*self.command[1:], cwd=self.folder, **settings)

    def draw_kernel(self):
        """Draw kernels until one has outputs that all depend on the data."""
        while True:
            self.kernel = Kernel(self.rng, self.runtime)
            self.path.write_text(str(self.kernel))
            outputs = json.loads(self.systole("run", "--repeat", 8, "--json").stdout)["outputs"]
            if all(len(set(map(str, problems))) > 1 for problems in outputs.values()):
                return

    def draw_options(self):
        rng = self.rng
        planar = f"{rng.randint(1, 5)}x{rng.randint(1, 5)}"
        options = ["--array", planar if rng.random() < 0.6 else rng.randint(1, 8)]
        for array in self.kernel.of_kind("input", "output"):
            if rng.random() < 0.1:
                options += ["--lanes", f"{array.name}={rng.choice([1, 2, 4, 8])}"]
            if rng.random() < 0.05:
                options += ["--buffer", f"{array.name}=whole"]
        if rng.random() < 0.25:
            options += ["--target", rng.choice(["ice40", "ecp5", "xc7"])]
        if self.kernel.varying:
            options += ["--runtime", ",".join(self.kernel.varying)]
        return options

    def draw_mappings(self, options):
        listing = self.systole("map", *options, "--json", status=None)
        if listing.returncode:
            errors = [line for line in listing.stderr.splitlines() if "error: " in line]
            assert listing.returncode == 1 and errors, listing.stderr
            assert "internal" not in errors[0], listing.stderr
            raise Refused(errors[0].split("error: ", 1)[1])
        rows = []
        for stage in json.loads(listing.stdout)["stages"]:
            rows += ["--mapping", f"{stage['name']}={self.rng.randint(1, len(stage['mappings']))}"]
        return rows

    def draw_disturbances(self):
        rng = self.rng
        options = ["--stall", rng.choice([0.1, 0.3, 0.6]), "--seed", rng.randint(1, 999)]
        if rng.random() < 0.15:
            options += ["--reset-at", rng.randint(1, 150)]
        if rng.random() < 0.15:
            options += ["--partial", rng.choice([0.2, 0.5, 0.9])]
        return options

    def steady_report(self, options):
        """Simulate without stalls, and again for longer if the design may not have warmed up."""
        options = [*options, "--sim", "icarus", "-o", "design", "--json"]
        for problems in TIMED_PROBLEMS:
            report = json.loads(self.systole("sim", *options, "--repeat", problems).stdout)
            if report["interval"] == report["predicted"]["interval"]:
                break
        return report

    def check(self, thorough=True):
        """Raise AssertionError if the case fails, or Refused."""
        self.draw_kernel()
        options = self.draw_options()
        options += self.draw_mappings(options)
        simulator = "verilator" if self.rng.random() < VERILATOR_SHARE else "icarus"
        self.systole("sim", *options, "--sim", simulator, "--repeat", 4, *self.draw_disturbances())
        if not thorough:
            return
        if self.kernel.varying:
            self.systole("emit", *options, "-o", "design")
        else:
            check_prediction(self.steady_report(options))
        check_lint(self.folder / "design")

    def describe(self):
        return f"# {self.path.name}\n{self.path.read_text()}\n{shlex.join(self.command)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="how many cases to run")
    parser.add_argument("--seed", type=int, default=1, help="the first case's seed")
    parser.add_argument("--keep", type=Path, help="a folder for kernels that fail or are refused")
    parser.add_argument(
        "--runtime",
        type=float,
        nargs="?",
        const=1.0,
        default=RUNTIME_SHARE,
        metavar="SHARE",
        help="the share of cases whose sizes are set at run time",
    )
    parser.add_argument("--quick", action="store_true", help="time and lint only every fifth case")
    args = parser.parse_args()
    failures, refusals = 0, collections.Counter()
    for seed in range(args.seed, args.seed + args.count):
        with tempfile.TemporaryDirectory() as folder:
            case = Case(seed, Path(folder), args.runtime)
            try:
                case.check(thorough=not args.quick or seed % 5 == 0)
                continue
            except Refused as refusal:
                refusals[re.sub(r"\b[A-Z]?\d+(x\d+)?\b|\(.*?\)", "_", str(refusal))] += 1
                outcome = f"is refused: {refusal}"
            except (AssertionError, subprocess.TimeoutExpired) as failure:
                failures += 1
                outcome = f"FAILS: {WARNING.sub('', str(failure))}"
            print(f"== seed {seed} {outcome}\n{case.describe()}\n", flush=True)
            if args.keep:
                args.keep.mkdir(parents=True, exist_ok=True)
                command = f"# {shlex.join(case.command)}\n"
                (args.keep / case.path.name).write_text(command + case.path.read_text())
    refused = refusals.total()
    print(
        f"{args.count} kernels: {failures} failed, {refused} refused ({refused / args.count:.1%})"
    )
    for reason, count in refusals.most_common():
        print(f"{count:6}  {reason}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
