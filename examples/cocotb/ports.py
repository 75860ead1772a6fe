"""The streams of any design, from its design.json, with cocotbext-axi at their ends."""

import logging
import random
from collections.abc import Iterator
from typing import Any

from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource

Rows = list[list[int]]


def pauses(probability: float) -> Iterator[bool]:
    while True:
        yield random.random() < probability


class Ports:
    def __init__(self, dut: Any, design: dict[str, Any], pause: float) -> None:
        self.dut = dut
        self.streams = {stream["name"]: stream for stream in design["streams"]}
        self.ends = {}
        for name, stream in self.streams.items():
            bus = AxiStreamBus.from_prefix(dut, stream["port"])
            end = AxiStreamSource if stream["direction"] == "in" else AxiStreamSink
            logging.getLogger(f"cocotb.{design['top']}.{stream['port']}").setLevel(logging.ERROR)
            # With one "byte" to a lane, a frame is a list of elements.
            self.ends[name] = end(
                bus, dut.aclk, dut.aresetn, reset_active_level=False, byte_lanes=stream["lanes"]
            )
            self.ends[name].set_pause_generator(pauses(pause))
        Clock(dut.aclk, 10, unit="ns").start(start_high=False)

    async def reset(self) -> None:
        self.dut.aresetn.value = 0
        await ClockCycles(self.dut.aclk, 4)
        self.dut.aresetn.value = 1

    def send(self, name: str, rows: Rows, serves: int = 0) -> None:
        """Queue an array. A held one `serves` so many problems, or with 0 until the next."""
        lanes, bits = self.streams[name]["lanes"], self.streams[name]["element_bits"]
        elements = [value % 2**bits for row in rows for value in row + [0] * (-len(row) % lanes)]
        self.ends[name].send_nowait(AxiStreamFrame(elements, tuser=serves))

    async def receive(self, name: str, row_length: int) -> Rows:
        """Return the next array, which ends at tlast."""
        stream = self.streams[name]
        half = stream["signed"] << (stream["element_bits"] - 1)
        frame = await self.ends[name].recv()
        elements = [(value ^ half) - half for value in frame.tdata]
        padded = row_length + -row_length % stream["lanes"]
        return [elements[at : at + row_length] for at in range(0, len(elements), padded)]
