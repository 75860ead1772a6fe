"""Designs that work from memory, with small tiles, little RAM and narrow buses."""

import json
import re

from hardware import is_near, make

SHARE = 0.12
EXCLUDES = "check_tlast endless hold lanes pack thrifty unpartitioned video whole".split()


def pin_tiles(case, rng):
    """Return a --tile for most of the loops of one row of each stage, if they can be cut."""
    listing = case.systole("map", *case.options, "--json", status=None)
    if listing.returncode:
        return []
    pins = [
        f"{stage['name']}:{loop}={rng.randint(1, max(2, min(size, 6)))}"
        for stage in json.loads(listing.stdout)["stages"]
        for loop, size in rng.choice(stage["mappings"])["tile"].items()
        if rng.random() < 0.8
    ]
    for _ in range(3):
        tile = ["--tile", ",".join(pins)] if pins else []
        if not case.systole("map", *case.options, *tile, status=None).returncode:
            return tile
        pins = rng.sample(pins, len(pins) // 2)
    return []


def choose(case, rng):
    case.streamed = case.timed = False
    case.options += ["--interface", "memory", "--bus-bits", rng.choice([32, 32, 64, 128, 256])]
    case.options += ["--address-bits", rng.choice([32, 32, 40, 64])]
    case.options += ["--memory-latency", rng.choice([1, 5, 20])]


def settle(case, rng):
    if rng.random() < 0.6:
        case.options += pin_tiles(case, rng)
        return
    refusal = case.systole("map", *case.options, "--max-ram", 1, status=1).stderr
    if least := re.search(r"--max-ram (\d+)", refusal):
        case.options += ["--max-ram", int(int(least[1]) * rng.uniform(1.1, 1.6))]


def check(case, _rng):
    """The first problem is the largest, with dense arrays."""
    predicted = json.loads((case.design / "design.json").read_text())["memory"]
    found = re.search(
        r"cycles=(\d+) read=(\d+) written=(\d+)", make(case.design, case.simulator, "+problems=1")
    )
    cycles, read, written = map(int, found.groups())
    assert (read, written) == (predicted["read_bytes"], predicted["write_bytes"])
    assert is_near(predicted["cycles"], cycles), f"{cycles} cycles, not {predicted['cycles']}"
