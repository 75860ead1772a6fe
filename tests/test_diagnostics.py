"""The form of a diagnostic, and the reader of the tables that pin each one's text."""

import os
import pty
import subprocess

import pytest
from support import SYSTOLE, kernel, systole, write_csv, write_kernel

PRELUDE = "kernel k; param N = 4; input X[N] : i8; output Y[N] : i16\n"


def cases(table):
    """Return a test for each paragraph: a kernel, then after `> ` each line that it draws.

    A kernel follows PRELUDE, unless it starts with `kernel`, or with a `!` that is dropped.
    """
    params = []
    for paragraph in table.strip().split("\n\n"):
        lines = paragraph.splitlines()
        source = "".join(line + "\n" for line in lines if not line.startswith("> "))
        expected = [line[2:] for line in lines if line.startswith("> ")]
        whole = source.startswith(("kernel", "!"))
        source = source.removeprefix("!") if whole else PRELUDE + source
        params.append(pytest.param(source, expected, id=expected[0][:60]))
    return params


def messages(folder, source, *args, status=1):
    """Return what `check` says about the kernel, without file names and excerpts."""
    write_kernel(folder, source, "k.ure")
    stderr = systole("check", "k.ure", *args, cwd=folder, status=status).stderr
    kept = (line for line in stderr.splitlines() if line.startswith(("k.ure:", "note:", "systole")))
    return [line.removeprefix("k.ure:") for line in kept]


def check_case(folder, source, expected):
    status = int(any(": error: " in line for line in expected))
    assert messages(folder, source, status=status) == expected


def test_place_excerpt_and_note(tmp_path):
    write_kernel(tmp_path, kernel("fir").read_text().replace("  x[-1,k] = 0\n", ""), "fir.ure")
    result = systole("check", "fir.ure", cwd=tmp_path, status=1)
    assert result.stdout == ""
    assert result.stderr == (
        "fir.ure:18:12: error: nothing defines x[-1,0], which is read at n=0, k=1\n"
        "  x[n,k] = x[n-1,k-1]\n"
        "           ^~~~~~~~~~\n"
        "note: an equation matches it, but is skipped outside the domain, as it reads out of "
        "bounds\n"
        "note: add a boundary equation, such as x[-1,k] = 0\n"
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_caret_after_tabs_and_wide_characters(tmp_path, newline):
    text = "\ufeff" + PRELUDE + "\tY[i]\u00a0=\tX[i] \u2212 1\n"
    (tmp_path / "k.ure").write_bytes(text.replace("\n", newline).encode())
    lines = systole("check", "k.ure", cwd=tmp_path, status=1).stderr.splitlines()
    assert lines[0].startswith("k.ure:2:14: error: ")
    assert lines[1:3] == ["\tY[i]\u00a0=\tX[i] \u2212 1", "\t      \t     ^"]


def test_long_line_is_cut(tmp_path):
    path = write_kernel(tmp_path, PRELUDE + "Y[i] = " + "1 + " * 200 + "oops" + " + 1" * 200)
    _, excerpt, caret = systole("check", path, status=1).stderr.splitlines()
    assert excerpt.startswith("...") and excerpt.endswith("...") and len(excerpt) < 250
    assert caret == " " * excerpt.index("oops") + "^~~~"


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_on_a_terminal(tmp_path, no_color):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([SYSTOLE, "check", write_kernel(tmp_path, "x")], stderr=theirs, env=environment)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"error:" in shown and (b"\x1b[" in shown) == (not no_color)


@pytest.mark.parametrize(
    "data, message",
    [
        (b"", "k.ure:1:1: error: a file must start with 'kernel NAME'"),
        ("kernel k".encode("utf-16"), "error: k.ure is UTF-16 text\nnote: save it as UTF-8"),
        (b"kernel k\n\xe9", "k.ure:2:1: error: unexpected byte 0xe9"),
        (b"kernel k\n\0", "k.ure:2:1: error: unexpected byte 0x00"),
        (b"#" * (8 * 2**20 + 1), "k.ure"),
    ],
    ids=["empty", "utf16", "latin1", "nul", "huge"],
)
def test_not_a_kernel(tmp_path, data, message):
    (tmp_path / "k.ure").write_bytes(data)
    assert message in systole("check", "k.ure", cwd=tmp_path, status=1).stderr


def test_options_that_name_nothing(tmp_path):
    fir = kernel("fir").read_text()
    assert messages(tmp_path, fir, "-D", "TAP=4", status=2) == [
        "systole: error: -D: the kernel has no parameter 'TAP'",
        "note: did you mean 'TAPS'?",
    ]
    assert messages(tmp_path, fir, "--bind", "Y=y.csv", status=2) == [
        "systole: error: --bind: the kernel has no input 'Y'"
    ]
    write_csv(tmp_path / "x.csv", [1, 2, 3, 4])
    assert messages(tmp_path, PRELUDE + "Y[i] = X[i]", "--bind", "X=x.csv", status=2) == [
        "systole: error: --bind leaves the kernel without an input"
    ]


def system(body):
    return "system i in 0..N-1 {\n" + body + "}"


DEEP = "this expression is more than 1000 levels deep"
LIMITS = [
    ("Y[i] = " + "(" * 5000 + "1" + ")" * 5000, DEEP),
    ("Y[i] = " + "-" * 5000 + "1", DEEP),
    ("Y[i] = X[i]" + " + X[i]" * 5000, DEEP),
    ("Y[i] = min(1" + ", X[i]" * 5000 + ")", DEEP),
    ("Y[i] = " + "if i == 0 then 1 else " * 5000 + "0", DEEP),
    ("Y[i] = " + "(0 < " * 40 + "i" + " < 9)" * 40, "has more than 100000 operations"),
    ("param " + "n" * 129 + " = 1", "a name has at most 128 characters"),
    ("".join(f"param P{n} = 1\n" for n in range(5000)), "at most 4096 names in scope"),
    (("require " + "~" * 900 + "N\n") * 1200, "a kernel has at most 1000000 operations"),
    ("".join(f"local T{n} : i8; T{n} = 0\n" for n in range(300)), "at most 256 stages"),
    (system("var a : i8\n" + "a[0] = 0\n" * 1025), "a system has at most 1024 equations"),
]


@pytest.mark.parametrize("text, message", LIMITS, ids=range(len(LIMITS)))
def test_limit(tmp_path, text, message):
    assert message in messages(tmp_path, PRELUDE + text)[0]


def test_too_intricate(tmp_path):
    body = "var a : i8\na[i] = 0\nY[i] = a[i] when "
    body += " and ".join(f"{p // 2} * i % {p} != i % 7" for p in range(101, 141, 2))
    said = messages(tmp_path, PRELUDE + system(body), "-D", "N=1000000000")
    assert said[0].endswith("error: this is too intricate to check")
