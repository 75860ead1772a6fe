"""One design's Verilog, kept so that a review shows how a change reads. It proves nothing right.

To accept a change, copy the files that the failure names over those in tests/golden/.
"""

from hardware import emit
from support import ROOT, kernel


def test_the_verilog_reads_as_before(tmp_path):
    emit(kernel("gemm"), tmp_path, "--array", "4x4")
    kept = sorted((ROOT / "tests" / "golden").glob("*.v"))
    assert kept
    for path in kept:
        fresh = tmp_path / "rtl" / path.name
        assert fresh.read_text() == path.read_text(), fresh
