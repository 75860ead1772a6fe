"""Puts random kernels on random arrays, and checks the Verilog against the interpreter.

A case passes if the design is right under random stalls, keeps its predicted cycles without them,
and is silent under Verilator's lint. $SYSTOLE names the program. A case depends on its seed alone,
so machines can share a run by taking different seeds. fuzz_features/ has the options that it draws.
"""

import argparse
import collections
import functools
import json
import multiprocessing
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from fuzz_features import FEATURES
from hardware import check_lint, is_near, make
from random_kernel import Kernel
from support import systole

# A late output that is barely faster than the slowest one takes very long to get out of its way.
TIMED_PROBLEMS = [6, 60, 1000]
# Where results come in bursts, that many more problems may take so many cycles more or fewer.
MOST_DRIFT = 50
# The other cases take the rows that systole chooses, as most users do. Listing all the rows is slow
# with several stages, so this is divided by their number.
PINNED_SHARE = 0.6
VERILATOR_SHARE = 0.005
# Past this product of cells and cycles, Verilator builds a design sooner than Icarus runs it.
MOST_FOR_ICARUS = 40_000_000
# A run proves little if it refuses more than these shares of all cases, or of one feature's.
MOST_REFUSED, MOST_REFUSED_OF_A_FEATURE = 0.3, 0.8
ENOUGH_CASES = 10
# Equations that never apply are common here, and their warnings would bury the error.
WARNING = re.compile(r".*: warning: .*\n.*\n.*\n(note: .*\n)*")


class Refused(Exception):
    """systole found no mapping for a legal kernel."""


def draw_features(seed, forced, barred):
    """Return the features of a case by name, each with its generator."""
    rngs = {name: random.Random(f"{seed} {name}") for name in FEATURES if name not in barred}
    drawn = [name for name, rng in rngs.items() if rng.random() < FEATURES[name].SHARE]
    chosen = set()
    for name in [*forced, *random.Random(seed).sample(drawn, len(drawn))]:
        together = {*chosen, name, *getattr(FEATURES[name], "NEEDS", ())}
        excluded = {other for each in together for other in getattr(FEATURES[each], "EXCLUDES", ())}
        if not together & {*excluded, *barred}:
            chosen = together
    return {name: rngs[name] for name in sorted(chosen)}


def work(row):
    """Return the cells of a row of `map`, times the cycles of a few problems."""
    cycles = 4 * row.get("cycles", 0) or row.get("latency", 0) + 4 * row.get("interval", 0)
    return (row.get("luts", 0) + row.get("ffs", 0)) * cycles


class Case:
    """One kernel with its options, all drawn from `seed`."""

    def __init__(self, seed, folder, forced=(), barred=()):
        self.rng, self.features = random.Random(seed), draw_features(seed, forced, barred)
        self.folder, self.path = folder, folder / f"kernel{seed}.ure"
        self.design = folder / "design"
        self.runtime, self.timed, self.bound = False, True, set()
        self.streamed, self.takes_any = True, seed % 4 == 0
        self.wanted, self.rows = set(), []  # words that mark the rows to prefer; those taken
        self.make_kernel = lambda rng: Kernel(rng, self.runtime)
        self.kernel_options, self.options, self.sim_options, self.command = [], [], [], []

    def call(self, step):
        """Let each feature take a step, and drop those that do not apply."""
        for name, rng in list(self.features.items()):
            if getattr(FEATURES[name], step, lambda *_: None)(self, rng) is False:
                del self.features[name]

    def streams(self, *kinds):
        return [array for array in self.kernel.of_kind(*kinds) if array.name not in self.bound]

    def systole(self, command, *options, **settings):
        self.command = ["systole", command, self.path.name, *self.kernel_options, *options]
        self.command = list(map(str, self.command))
        return systole(*self.command[1:], cwd=self.folder, **settings)

    def attempt(self, command, *options):
        """Return the JSON of a command that may refuse the case, but only by naming a cause."""
        result = self.systole(command, *options, "--json", status=None)
        if not result.returncode:
            return json.loads(result.stdout)
        errors = [line for line in result.stderr.splitlines() if "error: " in line]
        assert result.returncode == 1 and errors, result.stderr
        assert not re.search("internal|simulation failed", errors[0]), result.stderr
        raise Refused(errors[0].split("error: ", 1)[1])

    def draw_kernel(self):
        """Draw kernels until one has outputs that all depend on the data, unless any will do."""
        self.call("draw")
        features = self.features
        while True:
            self.kernel, self.features = self.make_kernel(self.rng), dict(features)
            self.call("edit")
            self.path.write_text(str(self.kernel))
            outputs = self.attempt("run", "--repeat", 8)["outputs"]
            if self.takes_any or all(len(set(map(str, each))) > 1 for each in outputs.values()):
                return

    def draw_options(self):
        rng = self.rng
        planar = f"{rng.randint(1, 5)}x{rng.randint(1, 5)}"
        self.array = planar if rng.random() < 0.6 else rng.randint(1, 8)
        self.call("choose")
        self.options += ["--array", self.array]
        self.call("settle")
        stages = len(self.kernel.of_kind("local", "output"))
        if self.streamed and not self.wanted and rng.random() * stages > PINNED_SHARE:
            return
        for stage in self.attempt("map", *self.options)["stages"]:
            rows = stage["mappings"]
            rows = [r for r in rows if self.wanted & set(r["transformations"].split())] or rows
            self.rows.append(rng.choice(rows))
            self.options += ["--mapping", f"{stage['name']}={self.rows[-1]['mapping']}"]

    def simulate(self):
        rng = self.rng
        options = [*self.options, *self.sim_options, "-o", self.design.name, "--repeat", 4]
        large = any(work(row) > MOST_FOR_ICARUS for row in self.rows)
        compiled = rng.random() < VERILATOR_SHARE or large
        self.simulator = "verilator" if compiled else "icarus"
        options += ["--sim", self.simulator]
        options += ["--stall", rng.choice([0.1, 0.3, 0.6]), "--seed", rng.randint(1, 999)]
        if rng.random() < 0.15 and self.streamed:
            options += ["--reset-at", rng.randint(1, 150)]
        if rng.random() < 0.15 and self.streamed:
            options += ["--partial", rng.choice([0.2, 0.5, 0.9])]
        # Where map has listed rows, sim may not refuse them.
        (self.systole if self.rows else self.attempt)("sim", *options)

    def time(self, problems):
        verdict = make(self.design, self.simulator, f"+problems={problems}")
        return {key: int(value) for key, value in re.findall(r"(\w+)=(\d+)", verdict)}

    def check_cycles(self):
        """Run the built testbench without stalls, and for longer if it may not have warmed up."""
        design = json.loads((self.design / "design.json").read_text())
        for problems in TIMED_PROBLEMS:
            timed = self.time(problems)
            if timed["interval"] == design["interval"]:
                break
        else:
            more = self.time(2 * problems)["cycles"] - timed["cycles"]
            assert (
                abs(more - problems * design["interval"]) <= MOST_DRIFT
            ), f"the interval is {more / problems}, not {design['interval']}"
        assert is_near(
            design["latency"], timed["latency"]
        ), f"the latency is {timed['latency']}, not {design['latency']}"

    def check(self, lint=True):
        """Raise AssertionError if the case fails, or Refused."""
        self.draw_kernel()
        self.draw_options()
        self.simulate()
        if self.timed:
            self.check_cycles()
        if lint:
            check_lint(self.design)
        self.call("check")

    def describe(self):
        return f"# {self.path.name}\n{self.path.read_text()}\n{shlex.join(self.command)}"


class Outcome(NamedTuple):
    verdict: str  # passed, refused or failed
    features: list
    cause: str = ""
    report: str = ""


def keep(case, folder):
    shutil.copytree(case.folder, folder, ignore=lambda *_: ["design"], dirs_exist_ok=True)
    (folder / "command").write_text(shlex.join(case.command) + "\n")


def try_seed(args, seed):
    with tempfile.TemporaryDirectory() as folder:
        case = Case(seed, Path(folder), args.forced, args.barred)
        try:
            case.check(lint=seed % args.lint_every == 0)
            return Outcome("passed", list(case.features))
        except Refused as refusal:
            verdict, cause = "refused", str(refusal)
        except (AssertionError, subprocess.TimeoutExpired) as failure:
            verdict, cause = "failed", WARNING.sub("", str(failure))
        if args.keep:
            keep(case, args.keep / f"{verdict}-{seed}")
        report = f"== seed {seed} FAILS: {cause}\n{case.describe()}\n"
        kind = re.sub(r"\b[A-Z]?\d+(x\d+)?\b|\(.*?\)", "_", cause)
        return Outcome(verdict, list(case.features), kind, report)


def summarise(outcomes):
    """Print the counts, by feature and by cause, and return whether the run passes."""
    counts = collections.defaultdict(collections.Counter)
    for outcome in outcomes:
        for name in ["all", *outcome.features]:
            counts[name][outcome.verdict] += 1
    print(f"{'':16}{'passed':>8}{'refused':>8}{'failed':>8}")
    for name in ["all", *FEATURES]:
        row = counts[name]
        print(f"{name:16}{row['passed']:8}{row['refused']:8}{row['failed']:8}")
    causes = collections.Counter(each.cause for each in outcomes if each.verdict == "refused")
    for cause, count in causes.most_common():
        print(f"{count / len(outcomes):7.2%} refused: {cause}")
    idle = [] if counts["all"]["passed"] else ["all"]
    for name, row in counts.items():
        most = MOST_REFUSED if name == "all" else MOST_REFUSED_OF_A_FEATURE
        if row.total() >= ENOUGH_CASES and row["refused"] > most * row.total():
            idle.append(name)
    if idle:
        print(f"too few cases reached hardware: {', '.join(dict.fromkeys(idle))}")
    return not idle and not counts["all"]["failed"]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    features = {"nargs": "+", "default": [], "choices": FEATURES, "metavar": "FEATURE"}
    option("--count", type=int, default=100, help="how many cases to run")
    option("--seed", type=int, default=1, help="the first case's seed")
    option("--jobs", type=int, default=os.cpu_count(), help="how many cases run at once")
    option("--keep", type=Path, help="a folder for the cases that fail or are refused")
    option("--with", dest="forced", help="draw these features in every case", **features)
    option("--without", dest="barred", help="never draw these", **features)
    option("--lint-every", type=int, default=10, metavar="N", help="lint one design in N")
    return parser.parse_args()


def main():
    args, outcomes = parse_arguments(), []
    with multiprocessing.Pool(args.jobs) as pool:
        seeds = range(args.seed, args.seed + args.count)
        for outcome in pool.imap_unordered(functools.partial(try_seed, args), seeds):
            if outcome.verdict == "failed":
                print(outcome.report, flush=True)
            outcomes.append(outcome._replace(report=""))
    return 0 if summarise(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
