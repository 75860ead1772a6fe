"""The script that fits the area prices."""

import random
import re
import sys

import pytest
from support import ROOT, SYSTOLE

sys.path.insert(0, str(ROOT / "bench"))
import fit_prices  # noqa: E402


def test_the_fit_recovers_prices_and_none_is_negative():
    rng, true = random.Random(1), {"adder": 0.8, "gate": 2.5, "carry": 0}
    amounts = [{name: rng.uniform(1, 500) for name in true} for _ in range(12)]
    samples = [
        fit_prices.Sample(pieces, {"luts": sum(true[name] * pieces[name] for name in true)})
        for pieces in amounts
    ]
    assert fit_prices.fit(samples, "luts", list(true)) == pytest.approx(true, abs=0.001)
    for sample in samples:
        sample.pieces["carry"] = 1e6 / sample.found["luts"]
        sample.found["luts"] -= 0.01 * sample.pieces["carry"]
    assert fit_prices.fit(samples, "luts", list(true))["carry"] == 0


def test_the_table_has_a_row_for_each_price_in_the_source(tmp_path, monkeypatch):
    monkeypatch.setattr(fit_prices, "SWEEPS", 10)
    tools = fit_prices.Tools(str(SYSTOLE), "", tmp_path)
    sample = fit_prices.measure(tools, "segmented_scan --array 1 --target ice40")
    rows = fit_prices.table(dict.fromkeys(fit_prices.TARGETS, [sample]))
    source = "".join(path.read_text() for path in ROOT.glob("src/*/usage.c"))
    pattern = r'\[PIECE_\w+\] = \{"\w+"'
    assert re.findall(pattern, rows) == re.findall(pattern, source) != []
