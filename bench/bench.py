"""Measures systole and prints the Markdown tables of the manual. `make bench` runs it."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from arithmetic import asked, floats, library_clock, sums
from costs import estimates, ranking
from library import busy, loops, quoted, transforms
from products import area, clock, cycles, times
from signals import feedback, pixel_clock, streams
from storage import interface, memory, memory_clock, ram
from tools import Row, ToolError, Tools, markdown

SECTIONS: dict[str, Callable[[Tools], Iterator[Row]]] = {
    section.__name__: section
    for section in (
        *(cycles, area, ranking, estimates, clock, times),
        *(ram, memory, interface, memory_clock),
        *(feedback, streams, pixel_clock),
        *(sums, floats, asked, library_clock),
        *(busy, transforms, loops, quoted),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--systole", required=True, help="the program to measure")
    parser.add_argument("--scalesim-python", required=True, help="a Python that has SCALE-Sim")
    parser.add_argument("--work", type=Path, required=True, help="a folder for its files")
    parser.add_argument("sections", nargs="*", help=f"some of {', '.join(SECTIONS)}; default: all")
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name}; choose from {', '.join(SECTIONS)}")

    arguments.work.mkdir(parents=True, exist_ok=True)
    tools = Tools(arguments.systole, arguments.scalesim_python, arguments.work)
    for name in arguments.sections or SECTIONS:
        try:
            table = markdown(list(SECTIONS[name](tools)))
        except (ToolError, OSError) as error:
            sys.exit(f"bench: {name}: {error}")
        print(f"## {name.capitalize().replace('_', ' ')}\n\n{table}\n", flush=True)


if __name__ == "__main__":
    main()
