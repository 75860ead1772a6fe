"""The interpreter on whole kernels: results, orders that no loop nest gives, and limits."""

import itertools

import numpy as np
import pytest
from support import defines, evaluate, kernel, systole, write_kernel

RNG = np.random.default_rng(1)


def draw(bits, *shape):
    return RNG.integers(-(1 << bits - 1), 1 << bits - 1, shape)


def run(path, folder, inputs, name, shape=-1, **params):
    return evaluate("run", path, folder, inputs, {name: shape}, *defines(**params))[name].tolist()


@pytest.mark.parametrize("name", ["matmul", "gemm"])
@pytest.mark.parametrize("m, n, k", [(1, 1, 1), (7, 5, 9), (2, 600, 500)])
def test_product(tmp_path, name, m, n, k):
    a, b = draw(8, m, k), draw(8, k, n)
    got = run(kernel(name), tmp_path, {"A": a, "B": b}, "C", (m, n), M=m, N=n, K=k)
    assert got == (a @ b).tolist()


def test_batch_starts_afresh(tmp_path):
    h, x = draw(16, 3, 16), draw(16, 3, 256)
    expected = [np.convolve(h[p], x[p])[:256].tolist() for p in range(3)]
    assert run(kernel("fir"), tmp_path, {"H": h, "X": x}, "Y", (3, 256)) == expected


def test_triangle(tmp_path):
    x = draw(16, 100)
    assert run(kernel("sort"), tmp_path, {"X": x}, "Y", N=100) == sorted(x)


def test_feedback(tmp_path):
    a, x, y = draw(12, 4), draw(16, 64), []
    for sample in x:
        total = (sample << 14) + sum(c * past for c, past in zip(a, y[::-1], strict=False))
        y.append(np.clip((total + 8192) >> 14, -32768, 32767))
    assert run(kernel("iir"), tmp_path, {"A": a, "X": x}, "Y") == y


def test_shortest_paths(tmp_path):
    lengths = RNG.integers(1, 1000, (8, 8))
    best = lengths * (1 - np.eye(8, dtype=int))
    for k in range(8):
        best = np.minimum(best, best[:, [k]] + best[[k], :])
    assert run(kernel("shortest_paths"), tmp_path, {"D": lengths}, "P", (8, 8)) == best.tolist()


def system(folder, domain, body):
    head = "kernel k; param N = 1; input X[N] : i8; output Y[N] : i32\n"
    return write_kernel(folder, f"{head}system {domain} {{\nvar a, b : i32\n{body}\n}}")


def test_there_and_back_without_recursion(tmp_path):
    """The first value of b needs a chain of 200,000 others."""
    body = "a[-1] = 0; a[i] = a[i-1] + X[i]; b[N-1] = a[i]; b[i] = b[i+1] + X[i]; Y[i] = b[i]"
    x = draw(8, 100000)
    got = run(system(tmp_path, "i in 0..N-1", body), tmp_path, {"X": x}, "Y", N=len(x))
    assert got == (x.sum() - x[-1] + np.cumsum(x[::-1])[::-1]).tolist()


def test_snake_has_no_linear_schedule(tmp_path):
    body = """
        a[-1,j] = 0
        a[i,0] = a[i-1,j] when i % 2 == 0
        a[i,N-1] = a[i-1,j] when i % 2 == 1
        a[i,j] = (3 * (if i % 2 == 0 then a[i,j-1] else a[i,j+1]) + X[j]) % 1009
        Y[i] = a[i,1]"""
    x, value, expected = draw(8, 40), 0, []
    for i in range(40):
        for j in range(38, -1, -1) if i % 2 else range(1, 40):
            value = (3 * value + x[j]) % 1009
            expected += [value] * (j == 1)
    path = system(tmp_path, "i in 0..N-1, j in 0..N-1", body)
    assert run(path, tmp_path, {"X": x}, "Y", N=40) == expected
    systole("check", path, *defines(N=10**9))


def test_thin_domain_in_a_vast_box(tmp_path):
    domain = "i in 0..N-1, j in 0..N, k in 0..N+1 where i <= j <= i + 1 and j <= k <= j + 1"
    body = "a[-1,j,k] = 0; a[i,j,k] = a[i-1,j-1,k-1] + X[i]; Y[i] = a[i,i+1,i+2]"
    x = draw(8, 50000)
    got = run(system(tmp_path, domain, body), tmp_path, {"X": x}, "Y", N=len(x))
    assert got == list(itertools.accumulate(x))


@pytest.mark.parametrize(
    "sizes, message",
    [
        ((10**6, 10**6, 10**6), "1000000000000000000 points, too many to evaluate"),
        ((10**5, 10**5, 1), "would take 76296 MiB; the limit is 2048 MiB"),
    ],
)
def test_limit(sizes, message):
    params = defines(**dict(zip("MNK", sizes, strict=True)))
    assert message in systole("run", kernel("gemm"), *params, status=1, timeout=10).stderr


def test_box_too_wide(tmp_path):
    body = "a[i,j,k,l] = X[i]; Y[i] = a[i,j,k,l]"
    path = system(tmp_path, "i in 0..N-1, j in i..i, k in i..i, l in i..i", body)
    said = systole("run", path, *defines(N=10**6), status=1).stderr
    assert "this system is too wide to run" in said
