"""Batches of every size through dense_layer.ure, with held weights, against a model in Python."""

# mypy: allow-untyped-decorators

import json
import os
import random
from pathlib import Path
from typing import Any

import cocotb
from cocotb.triggers import ClockCycles
from ports import Ports, Rows

DESIGN = json.loads(Path(os.environ["DESIGN_JSON"]).read_text())
MAX_M, N, K, SHIFT = (DESIGN["params"][name] for name in ("M", "N", "K", "SHIFT"))


def matrix(rows: int, columns: int, least: int, most: int) -> Rows:
    return [[random.randint(least, most) for _ in range(columns)] for _ in range(rows)]


class Layer:
    """One copy of the weights and biases, which it sends."""

    def __init__(self, ports: Ports, serves: int) -> None:
        self.ports = ports
        self.weights = matrix(N, K, -128, 127)
        self.biases = matrix(1, N, 0, 200 << SHIFT)[0]
        ports.send("W", self.weights, serves)
        ports.send("bias", [self.biases], serves)

    def model(self, x: list[int]) -> list[int]:
        sums = [
            bias + sum(a * b for a, b in zip(x, row, strict=True))
            for row, bias in zip(self.weights, self.biases, strict=True)
        ]
        return [min(max((total + 2 ** (SHIFT - 1)) >> SHIFT, 0), 255) for total in sums]

    def start(self, rows: int) -> Rows:
        """Send a random batch, and return the result to expect."""
        batch = matrix(rows, K, 0, 255)
        self.ports.send("params", [[rows]])
        self.ports.send("X", batch)
        return [self.model(x) for x in batch]


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(pause=[0, 0.3, 0.8])
async def counted_copies_serve_every_size(dut: Any, pause: float) -> None:
    ports = Ports(dut, DESIGN, pause)
    await ports.reset()
    expected = []
    for serves in (MAX_M, 1, 3):
        layer = Layer(ports, serves)
        expected += [layer.start(rows) for rows in random.sample(range(1, MAX_M + 1), serves)]
    for result in expected:
        assert await ports.receive("Y", N) == result
    assert dut.error.value == 0


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_count_of_zero_lasts_until_the_next_copy(dut: Any) -> None:
    ports = Ports(dut, DESIGN, 0.3)
    await ports.reset()
    for _ in range(3):
        layer = Layer(ports, 0)
        await ports.ends["W"].wait()
        await ports.ends["bias"].wait()
        await ClockCycles(dut.aclk, 48)
        for result in [layer.start(2) for _ in range(4)]:
            assert await ports.receive("Y", N) == result


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def an_illegal_size_raises_error_until_a_reset(dut: Any) -> None:
    ports = Ports(dut, DESIGN, 0.3)
    await ports.reset()
    ports.send("params", [[MAX_M + 1]])
    result = Layer(ports, 1).start(MAX_M)
    assert await ports.receive("Y", N) == result
    assert dut.error.value == 1
    await ports.reset()
    assert dut.error.value == 0
