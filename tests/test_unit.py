"""Runs the cmocka programs, which the build puts beside the program under test."""

import pytest
from support import ROOT, SYSTOLE, run

PROGRAMS = sorted(path.stem for path in (ROOT / "tests" / "unit").glob("test_*.c"))


@pytest.mark.parametrize("name", PROGRAMS)
def test_unit(name):
    run(SYSTOLE.parent / "unit" / name, cwd=ROOT)
