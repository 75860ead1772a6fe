"""The least limit on RAM that works, or a little more. Any saving is then worth its logic."""

import re

SHARE = 0.03


def settle(case, rng):
    refusal = case.systole("map", *case.options, "--max-ram", 1, status=None).stderr
    least = re.search(r"the least that works is --max-ram (\d+)", refusal)
    if not least or "--interface" in case.options:
        return False
    case.options += ["--max-ram", int(int(least.group(1)) * rng.choice([1, 1.1, 1.5]))]
