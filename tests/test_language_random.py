"""Random systems, judged and evaluated by a model that follows the rules point by point.

$SYSTOLE_SEEDS sets how many are tried.
"""

import itertools
import json
import os
import random
from dataclasses import dataclass

import pytest
from support import systole, systole_json, write_csv, write_kernel

SEEDS = range(int(os.environ.get("SYSTOLE_SEEDS", 120)))
INPUT = [3, -7, 11, 50, -128, 127]
SIDE = 7


@dataclass
class Equation:
    """A value is ("int", text), ("X", text), ("var", name, distance), or an operator's tuple."""

    var: str
    fixed: dict
    when: str | None
    value: tuple


def holds_var(value):
    return value[0] == "var" or any(holds_var(v) for v in value[1:] if isinstance(v, tuple))


class System:
    def __init__(self, rng):
        self.rng = rng
        self.indices = "ijk"[: rng.choice([1, 2, 2, 3])]
        self.bounds = [self.make_bounds(self.indices[:n]) for n in range(len(self.indices))]
        self.where = f"{self.affine()} <= {rng.randint(2, 6)}" if rng.random() < 0.2 else "1"
        self.vars = "abc"[: rng.randint(1, 3)]
        self.flow = [rng.choice([1, 1, -1]) for _ in self.indices]
        self.equations = [e for var in self.vars for e in self.make_equations(var)]

    def make_bounds(self, outer):
        if not outer or self.rng.random() < 0.5:
            return self.rng.choice("001"), self.rng.choice("1346")
        o = self.rng.choice(outer)
        return self.rng.choice(
            [("0", o), (o, "6"), (f"max(0, {o} - 1)", f"min(5, {o} + 1)"), (f"{o} // 2", "4")]
        )

    def affine(self):
        factors = [self.rng.choice([-1, 0, 1, 1, 2]) for _ in self.indices]
        return " + ".join(f"{f} * {i}" for f, i in zip(factors, self.indices, strict=True))

    def condition(self):
        rng = self.rng
        kind = rng.random()
        if kind < 0.2:
            return f"({self.condition()}) {rng.choice(['and', 'or'])} not ({self.condition()})"
        if kind < 0.45:
            return f"({self.affine()}) % {rng.choice([2, 3, -2])} == 0"
        return f"{self.affine()} {rng.choice(['<', '>=', '==', '!='])} {rng.randint(0, 4)}"

    def value(self, depth, reads_vars):
        rng = self.rng
        kind = rng.random()
        if depth and kind < 0.6:
            a, b = self.value(depth - 1, reads_vars), self.value(depth - 1, reads_vars)
            if kind < 0.3:
                return rng.choice("+-^"), a, b
            product = f"{rng.choice(self.indices)} * {rng.choice(self.indices)} > 3"
            return "if", product if reads_vars and kind < 0.36 else self.condition(), a, b
        if reads_vars and rng.random() < 0.8:
            distance = [f * rng.choice([0, 0, 1, 1, 1, 2, -1]) for f in self.flow]
            return "var", rng.choice(self.vars), distance
        if rng.random() < 0.5:
            return "int", self.affine()
        return "X", f"({self.affine()}) % 6" if reads_vars else rng.choice(self.indices)

    def make_equations(self, var):
        rng = self.rng
        for _ in range(rng.randint(0, 2)):
            position = rng.randrange(len(self.indices))
            others = [i for i in self.indices if i != self.indices[position]]
            fixed = {position: rng.choice(["-1", "0", "2", *others])} if rng.random() < 0.6 else {}
            when = self.condition() if not fixed or rng.random() < 0.2 else None
            yield Equation(var, fixed, when, self.value(1, rng.random() < 0.6))
        yield Equation(var, {}, None, self.value(2, True))
        if rng.random() < 0.9:
            yield Equation(var, {}, f"not ({self.inside_text()})", ("int", self.affine()))

    def inside_text(self):
        """Return the domain as a condition, with max and min spelt out."""
        parts = [self.where]
        for index, (lo, hi) in zip(self.indices, self.bounds, strict=True):
            parts += [f"{b} <= {index}" for b in lo.removeprefix("max(").rstrip(")").split(",")]
            parts += [f"{index} <= {b}" for b in hi.removeprefix("min(").rstrip(")").split(",")]
        return " and ".join(parts)

    def value_text(self, value):
        match value:
            case "int", text:
                return f"({text})"
            case "X", text:
                return f"X[{text}]"
            case "var", name, distance:
                pairs = zip(self.indices, distance, strict=True)
                return f"{name}[{', '.join(f'{i} - {d}' for i, d in pairs)}]"
            case "if", condition, a, b:
                return f"(if {condition} then {self.value_text(a)} else {self.value_text(b)})"
            case operator, a, b:
                return f"({self.value_text(a)} {operator} {self.value_text(b)})"

    def text(self):
        point, shape = ",".join(self.indices), ",".join(str(SIDE) for _ in self.indices)
        pairs = zip(self.indices, self.bounds, strict=True)
        domain = ", ".join(f"{i} in {lo}..{hi}" for i, (lo, hi) in pairs)
        lines = ["kernel k", "input X[6] : i8", f"output Y[{shape}] : i16 default 999"]
        lines += [f"system {domain} where {self.where} {{", f"var {', '.join(self.vars)} : i8"]
        for e in self.equations:
            left = ",".join(e.fixed.get(n, i) for n, i in enumerate(self.indices))
            when = f" when {e.when}" if e.when else ""
            lines.append(f"{e.var}[{left}] = {self.value_text(e.value)}{when}")
        total = " + ".join(f"{var}[{point}]" for var in self.vars)
        return "\n".join([*lines, f"Y[{point}] = {total}", "}"])


class Model:
    def __init__(self, system):
        self.system = system
        self.inside = compile(system.inside_text(), "domain", "eval")
        self.values = {}
        self.faults = set()

    def at(self, code, point):
        return eval(code, dict(zip(self.system.indices, point, strict=True)))

    def compute(self, value, point):
        match value:
            case "int", text:
                return self.at(text, point)
            case "X", text:
                if not 0 <= self.at(text, point) < len(INPUT):
                    raise IndexError
                return INPUT[self.at(text, point)]
            case "var", name, distance:
                return self.read(name, tuple(p - d for p, d in zip(point, distance, strict=True)))
            case "if", condition, a, b:
                return self.compute(a if self.at(condition, point) else b, point)
            case operator, a, b:
                return eval(f"{self.compute(a, point)} {operator} {self.compute(b, point)}")

    def define(self, var, point):
        inside = self.at(self.inside, point)
        own = [e for e in self.system.equations if e.var == var]
        for e in sorted(own, key=lambda e: not (e.fixed or e.when)):
            if any(self.at(text, point) != point[n] for n, text in e.fixed.items()):
                continue
            if e.when and not self.at(e.when, point):
                continue
            if not inside and (not (e.fixed or e.when) or holds_var(e.value)):
                continue
            try:
                return (self.compute(e.value, point) + 128) % 256 - 128
            except IndexError:
                if inside:
                    self.faults.add("is out of bounds")
                    return 0
        self.faults.add("nothing defines")
        return 0

    def read(self, var, point):
        if (var, point) not in self.values:
            self.values[var, point] = None
            self.values[var, point] = self.define(var, point)
        if self.values[var, point] is None:
            self.faults.add("depends on itself")
        return self.values[var, point] or 0

    def output(self):
        """Return the elements of Y, noting each kind of fault on the way."""
        box = list(itertools.product(range(SIDE), repeat=len(self.system.indices)))
        domain = {point for point in box if self.at(self.inside, point)}
        if not domain:
            self.faults.add("is empty")
        return [sum(self.read(v, p) for v in self.system.vars) if p in domain else 999 for p in box]


def flatten(nested):
    return [x for item in nested for x in flatten(item)] if isinstance(nested, list) else [nested]


@pytest.mark.parametrize("seed", SEEDS)
def test_system(tmp_path, seed):
    """Even seeds look for a legal system, which chance alone seldom gives."""
    rng = random.Random(seed)
    while True:
        system = System(rng)
        model = Model(system)
        expected = model.output()
        if seed % 2 or not model.faults:
            break
    path, data = write_kernel(tmp_path, system.text()), write_csv(tmp_path / "x.csv", INPUT)
    result = systole("run", path, "--in", f"X={data}", "--json", status=None)
    if model.faults:
        error = next((line for line in result.stderr.splitlines() if ": error: " in line), "")
        assert any(fault in error for fault in model.faults), system.text() + result.stderr
    else:
        assert result.returncode == 0, system.text() + result.stderr
        assert flatten(json.loads(result.stdout)["outputs"]["Y"]) == expected, system.text()


def random_bound(rng, outer, combine):
    def term():
        if not outer or rng.random() < 0.25:
            return str(rng.randint(-3, 2) if combine == "max" else rng.randint(3, 9))
        parts = [f"{rng.choice([-2, -1, 1, 1, 1, 3])} * {rng.choice(outer)}" for _ in "ab"]
        offset = rng.randint(-6, 1) if combine == "max" else rng.randint(0, 7)
        return f"({' + '.join(parts[: rng.randint(1, 2)])} + {offset}) // {rng.choice('11237')}"

    return f"{combine}({term()}, {term()})" if rng.random() < 0.4 else term()


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_points(tmp_path, seed):
    rng = random.Random(seed)
    names = "ijkl"[: rng.randint(2, 4)]
    loops = [
        (name, random_bound(rng, names[:n], "max"), random_bound(rng, names[:n], "min"))
        for n, name in enumerate(names)
    ]
    ours = ", ".join(f"{name} in {lo}..{hi}" for name, lo, hi in loops)
    theirs = " ".join(f"for {name} in range({lo}, {hi} + 1)" for name, lo, hi in loops)
    path = write_kernel(tmp_path, f"kernel k; input X : i8; output Y : i64; Y = sum(X for {ours})")
    assert systole_json("check", path)["stages"][0]["points"] == eval(f"sum(1 {theirs})"), ours
