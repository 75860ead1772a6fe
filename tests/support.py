"""Running the program under test, which $SYSTOLE names, and handling its files."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
SYSTOLE = Path(os.environ.get("SYSTOLE", ROOT / "build" / "systole")).resolve()
SIMULATORS = ["verilator", "icarus"]

# A sanitizer's report gets a status that the program never uses.
SANITIZER_STATUS = 99
ENVIRONMENT = {
    "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:quarantine_size_mb=16:malloc_context_size=8",
    "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:print_stacktrace=1",
    # Verilator's run-time library is then compiled once, and not for each design.
    "OBJCACHE": "ccache" if shutil.which("ccache") else "",
}


def run(*command, status=0, cwd=None, env=None, stdin=None, timeout=300):
    """Run a command and return its CompletedProcess, with text output.

    Fail unless it exits with `status`; None accepts any status but a crash's or a sanitizer's.
    """
    words = [str(word) for word in command]
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
    result = subprocess.run(
        words,
        cwd=cwd,
        env={**inherited, **ENVIRONMENT, **(env or {})},
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )
    report = f"{' '.join(words)}\nexit status {result.returncode}\n{result.stdout}{result.stderr}"
    assert result.returncode >= 0 and result.returncode != SANITIZER_STATUS, report
    assert status is None or result.returncode == status, report
    return result


def systole(*args, **options):
    """Run systole, as `run` does."""
    return run(SYSTOLE, *args, **options)


def systole_json(*args, **options):
    """Run systole with --json and return the object that it prints."""
    return json.loads(systole(*args, "--json", **options).stdout)


def kernel(name):
    """Return the path of a kernel in the library."""
    return ROOT / "recurrences" / f"{name}.ure"


def write_kernel(folder, text, name="kernel.ure"):
    path = Path(folder) / name
    path.write_text(text, encoding="utf-8")
    return path


def blocks(page, language):
    """Return the text of each block of code in a page of Markdown."""
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.S | re.M)


def defines(**params):
    """Return the -D options that set these parameters."""
    return [word for name, value in params.items() for word in ("-D", f"{name}={value}")]


def write_csv(path, array):
    """Write integers of any size, a line for each run of the last subscript; return the path."""
    rows = np.atleast_2d(np.array(array, dtype=object))
    lines = (",".join(str(int(v)) for v in row) for row in rows.reshape(-1, rows.shape[-1]))
    Path(path).write_text("".join(line + "\n" for line in lines))
    return path


def parse_csv(text, shape=None):
    """Return CSV text as an array of Python integers, which never wrap."""
    rows = np.array([[int(v) for v in line.split(",")] for line in text.split()], dtype=object)
    return rows if shape is None else rows.reshape(shape)


def read_csv(path, shape=None):
    return parse_csv(Path(path).read_text(), shape)


def evaluate(command, path, folder, inputs, outputs, *args):
    """Give `run` or `sim` the arrays in the dict `inputs`, through files in `folder`.

    `outputs` maps names to shapes. Return those arrays in a dict.
    """
    files = []
    for name, array in inputs.items():
        files += ["--in", f"{name}={write_csv(Path(folder) / f'{name}.csv', array)}"]
    for name in outputs:
        files += ["--out", f"{name}={Path(folder) / f'{name}.csv'}"]
    systole(command, path, *files, *args)
    return {name: read_csv(Path(folder) / f"{name}.csv", shape) for name, shape in outputs.items()}
