"""The manual's kernels check, its commands print what it shows, and its links lead somewhere."""

import os
import re
import shutil
import sys

import pytest
from support import ROOT, SYSTOLE, blocks, kernel, run, systole, write_kernel

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/*.md"))]


def exchanges(page):
    """Yield each command after a `$`, with a pattern for its output; `...` stands for any lines."""
    for block in blocks(page, "console"):
        for exchange in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
            command, *lines = exchange.splitlines()
            parts = (r"(.*\n)*" if line == "..." else re.escape(line) + r" *\n" for line in lines)
            yield command, "".join(parts)


@pytest.fixture
def checkout(tmp_path):
    """A folder that looks like a built checkout, for as much as the manual uses."""
    (tmp_path / "build").mkdir()
    shutil.copy(SYSTOLE, tmp_path / "build" / "systole")
    (tmp_path / "recurrences").symlink_to(ROOT / "recurrences")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    return tmp_path


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "docs/tutorial.md",
        "docs/driver.md",
        "docs/loops.md",
        "docs/cluster.md",
        "docs/memory.md",
        "docs/streams.md",
        "docs/buffers.md",
        "docs/numbers.md",
    ],
)
def test_commands_print_what_is_shown(name, checkout):
    page = ROOT / name
    path = {"PATH": f"{checkout / 'build'}{os.pathsep}{os.environ['PATH']}"}
    for text in blocks(page, "ure"):
        write_kernel(checkout, text, re.match(r"# (\S+\.ure)\n", text)[1])
    shown = list(exchanges(page))
    assert shown
    for command, pattern in shown:
        output = run("bash", "-c", command, cwd=checkout, env=path).stdout
        assert re.fullmatch(pattern, output), f"{command}\n{output}"


def typed_commands():
    """Yield the manual's commands that show no output. Simulation and synthesis are slow."""
    for page in PAGES:
        lines = re.findall(r"`(systole \w+ (?:recurrences|examples)/[a-z].*?)`", page.read_text())
        for block in blocks(page, "sh"):
            lines += re.findall(r"^systole [a-z].*", block.replace("\\\n", ""), re.M)
        for line in lines:
            slow = [pytest.mark.slow] if line.split()[1] in ("sim", "synth") else []
            yield pytest.param(page, line, marks=slow, id=f"{page.stem}-{line.split()[1]}")


@pytest.mark.parametrize(("page", "command"), typed_commands())
def test_commands_without_output_succeed(page, command, checkout):
    for source in page.parent.glob("*.c"):
        shutil.copy(source, checkout)
    systole("run", kernel("fir"), "--out", "H=taps.coe", "--out", "X=speech.wav", cwd=checkout)
    run("bash", "-c", f"build/{command}", cwd=checkout)


def test_make_demo_prints_its_cycles(checkout):
    build = checkout / "build"
    output = run("make", f"BUILD={build}", "-o", build / "systole", "demo", cwd=ROOT).stdout
    assert re.search(r"interval +4096 +4096", output)


def test_kernels_in_the_manual_check(tmp_path):
    whole = [t for page in PAGES for t in blocks(page, "ure") if re.search(r"^kernel ", t, re.M)]
    assert len(whole) >= 4
    for text in whole:
        assert systole("check", write_kernel(tmp_path, text)).stderr == ""


def anchors(page):
    titles = re.findall(r"^#+ (.*)$", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text(), flags=re.S | re.M)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize(
    ("section", "page"),
    [
        ("sums", "numbers"),
        pytest.param("ram", "buffers", marks=pytest.mark.slow),
        pytest.param("busy", "kernels", marks=pytest.mark.slow),
        pytest.param("transforms", "kernels", marks=pytest.mark.slow),
        pytest.param("memory", "memory", marks=pytest.mark.slow),
    ],
)
def test_tables_are_what_the_bench_prints(section, page, tmp_path):
    options = ["--systole", SYSTOLE, "--scalesim-python", "none", "--work", tmp_path]
    printed = run(sys.executable, ROOT / "bench" / "bench.py", *options, section, timeout=1800)
    assert printed.stdout.split("\n\n")[1] in (ROOT / "docs" / f"{page}.md").read_text()


def test_every_library_kernel_is_over_85_percent_busy():
    manual = (ROOT / "docs" / "kernels.md").read_text()
    busy = dict(re.findall(r"^\| `(\w+)` \| `.*--array.* (\d+)% \|", manual, re.M))
    assert set(busy) == {path.stem for path in ROOT.glob("recurrences/*.ure")}
    assert min(map(int, busy.values())) > 85
