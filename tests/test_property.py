"""A seeded sample of what `make fuzz-hardware` runs."""

import pytest
from fuzz_hardware import Case


@pytest.mark.parametrize("seed", range(1, 41))
def test_random_kernel(tmp_path, seed):
    case = Case(seed, tmp_path)
    try:
        case.check()
    finally:
        print(case.describe())
