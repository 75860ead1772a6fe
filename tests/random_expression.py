"""Random expressions of the kernel language, with every operator and function.

Each carries a bound on its magnitude, so that it provably fits the language's 128 bits.
"""

from typing import NamedTuple

ROOMY = 112
COMPARISONS = ["<", "<=", "==", "!=", ">", ">="]


class Value(NamedTuple):
    """An expression whose magnitude is at most 2**bits."""

    text: str
    bits: int

    def __str__(self):
        return self.text


def constant(rng):
    value = rng.choice([0, 1, 1, 2, 3, 4, 5, 7, 8, -1, -2, -3, 100, 255, -128])
    if rng.random() < 0.1:
        value = rng.getrandbits(rng.randint(1, 64)) * rng.choice([1, -1])
    return Value(f"({value})" if value < 0 else str(value), abs(value).bit_length())


def narrowed(value, bits):
    return value if value.bits <= bits else Value(f"({value} >> {value.bits - bits})", bits)


def widest(*values):
    return max(value.bits for value in values)


class Expressions:
    """Makes expressions over what `leaf`, `guard` and `table` return.

    `guard` gives a condition on indices, and `table` looks a value up.
    """

    def __init__(self, rng, leaf, guard, table):
        self.rng, self.leaf, self.guard, self.table = rng, leaf, guard, table

    def any(self, depth):
        if depth <= 0 or self.rng.random() < 0.2:
            return self.leaf()
        return self.of(self.any(depth - 1), depth)

    def operand(self, depth):
        return constant(self.rng) if self.rng.random() < 0.3 else self.any(depth - 1)

    def of(self, a, depth):
        """Return an operation on `a`."""
        operations = [self.add, self.multiply, self.bitwise, self.extreme, self.choose] * 2
        operations += [
            self.divide,
            self.shift,
            self.unary,
            self.condition,
            self.clamp,
            self.look_up,
        ]
        return narrowed(self.rng.choice(operations)(a, depth), ROOMY)

    def mix(self, terms):
        """Join terms so that each has a say in the result's low bits."""
        total, *rest = terms
        for term in rest:
            total = Value(f"({total} {self.rng.choice('++-^')} {term})", widest(total, term) + 1)
        return narrowed(total, ROOMY)

    def add(self, a, depth):
        b = self.operand(depth)
        a, b = self.rng.sample([a, b], 2)
        return Value(f"({a} {self.rng.choice('+-')} {b})", widest(a, b) + 1)

    def multiply(self, a, depth):
        a = narrowed(a, 65)
        b = narrowed(self.operand(depth), 120 - a.bits)
        return Value(f"({a} * {b})", a.bits + b.bits)

    def bitwise(self, a, depth):
        b = self.operand(depth)
        return Value(f"({a} {self.rng.choice('&|^')} {b})", widest(a, b) + 1)

    def divide(self, a, depth):
        b = self.operand(depth)
        a, b = narrowed(a, 65), narrowed(b, 65)
        return Value(f"({a} {self.rng.choice(['//', '%'])} {b})", widest(a, b) + 1)

    def shift(self, a, depth):
        count = self.rng.choice([0, 1, 1, 2, 3, 5, 9])
        if self.rng.random() < 0.4:
            form = self.rng.choice(["({} & 7)", "({} % 5)", "clamp({}, 0, 9)"])
            count = form.format(self.any(depth - 1))
        form = self.rng.choice(["({} << {})", "({} >> {})", "round_shift({}, {})"])
        return Value(form.format(a, count), a.bits + 9 if "<<" in form else max(a.bits, 9) + 1)

    def unary(self, a, _depth):
        form = self.rng.choice(["(-{})", "(~{})", "abs({})", "abs({})", "(+{})"])
        return Value(form.format(a), a.bits + 1)

    def extreme(self, a, depth):
        values = [a] + [self.operand(depth) for _ in range(self.rng.choice([1, 1, 2]))]
        listed = ", ".join(map(str, values))
        return Value(f"{self.rng.choice(['min', 'max'])}({listed})", widest(*values))

    def clamp(self, a, depth):
        low, high = Value("-20", 5), Value("100", 7)
        if self.rng.random() < 0.4:
            low, high = self.operand(depth), self.operand(depth)
        return Value(f"clamp({a}, {low}, {high})", widest(a, low, high))

    def condition(self, a, depth):
        rng, b = self.rng, self.operand(depth)
        text = f"{a} {rng.choice(COMPARISONS)} {b}"
        match rng.randrange(7):
            case 0:
                text += f" {rng.choice(COMPARISONS)} {self.operand(depth)}"
            case 1:
                text = f"{a} {rng.choice(['and', 'or'])} {b}"
            case 2:
                text = f"not {rng.choice([text, a])}"
        return Value(f"({text})", 1)

    def choose(self, a, depth):
        b = self.operand(depth)
        test = self.rng.choice([self.guard, self.leaf, lambda: self.condition(self.leaf(), 1)])()
        a, b = self.rng.sample([a, b], 2)
        return Value(f"(if {test} then {a} else {b})", widest(a, b))

    def look_up(self, a, _depth):
        return self.table(a)
