"""Textbook models of the library's kernels, in Python's exact integers.

Each takes the parameters and then the inputs by name, and returns the outputs in a dict.
"""

import math
from itertools import product

import numpy as np


def wrap(value, bits, signed=True):
    half = signed << (bits - 1)
    return (value + half) % (1 << bits) - half


def rescale(value, shift):
    """Divide by 2**shift, to the nearest integer with halves going up."""
    return (2 * value + 2**shift) // 2 ** (shift + 1)


def divide(a, b):
    return a // b if b else 0


def triple_loop(a, b):
    c = np.zeros((len(a), len(b[0])), dtype=object)
    for i, j, k in product(range(len(a)), range(len(b[0])), range(len(b))):
        c[i, j] += a[i][k] * b[k][j]
    return c


def convolve(taps, signal):
    return np.convolve(taps, signal)[: len(signal)]


def banded_matvec(p, A, x):
    full = np.zeros((p.N, p.N + p.BELOW + p.ABOVE), dtype=object)
    for i, row in enumerate(A):
        full[i, i : i + len(row)] = row
    return {"y": full[:, p.BELOW : p.BELOW + p.N] @ x}


def contraction(_, T, V):
    return {"R": np.einsum("nikjcd,kcadb->nijab", T.astype(np.int64), V.astype(np.int64))}


def conv2d(p, F, X):
    padded = np.zeros((p.H + p.R, p.W + p.R, p.CIN), dtype=object)
    padded[p.R // 2 :, p.R // 2 :][: p.H, : p.W] = X
    Y = np.zeros((p.H, p.W, p.COUT), dtype=object)
    for y, x, o in np.ndindex(Y.shape):
        Y[y, x, o] = (padded[y : y + p.R, x : x + p.R] * F[o]).sum()
    return {"Y": Y}


def dense_layer(p, X, W, bias):
    return {"Y": np.clip(rescale(X @ W.T + bias, p.SHIFT), 0, 255)}


def distance(p, X):
    Y, marked = np.zeros_like(X), np.argwhere(X)
    for y, x in np.ndindex(X.shape):
        Y[y, x] = min([p.FAR, *(abs(y - v) + abs(x - u) for v, u in marked)])
    return {"Y": Y}


def fir(_, H, X):
    return {"Y": convolve(H, X)}


def iir(_, A, X):
    Y = []
    for sample in X:
        feedback = sum(a * y for a, y in zip(A, reversed(Y), strict=False))
        Y.append(max(-32768, min(32767, sample + rescale(feedback, 14))))
    return {"Y": Y}


def jacobi1d(p, X):
    for _ in range(p.STEPS):
        X = rescale(np.convolve(X, [1, 2, 1])[1:-1], 2)
    return {"Y": X}


def lu(p, A):
    L, U = np.zeros_like(A), A.copy()
    for k in range(p.N):
        for i in range(k + 1, p.N):
            L[i, k] = wrap(divide(U[i, k] << 16, U[k, k]), 32)
            U[i] = wrap(U[i] - rescale(L[i, k] * U[k], 16), 32)
    return {"L": L, "U": np.triu(U)}


def matvec(_, A, x):
    return {"y": A @ x}


def max_pool(p, X):
    windows = np.lib.stride_tricks.sliding_window_view(X.astype(int), (p.R, p.R), axis=(0, 1))
    return {"Y": windows[:: p.STRIDE, :: p.STRIDE].max(axis=(3, 4))}


def pattern_match(p, pattern, wild, text):
    known = [k for k in range(p.LENGTH) if not wild[k]]
    hit = [int(list(text[n:][known]) == list(pattern[known])) for n in range(p.N - p.LENGTH + 1)]
    return {"hit": hit, "found": max(hit)}


def residual_fir(_, H, X):
    return {"Y": X + rescale(convolve(H, X), 7)}


def segmented_scan(p, X, head):
    Y = X.copy()
    for n, c in product(range(1, p.N), range(p.COLUMNS)):
        if not head[n, c]:
            Y[n, c] += Y[n - 1, c]
    return {"Y": Y}


def shortest_paths(p, D):
    P = D.copy()
    np.fill_diagonal(P, 0)
    for k, i, j in product(range(p.N), repeat=3):
        P[i, j] = min(P[i, j], P[i, k] + P[k, j])
    return {"P": P}


def sigmoid_layer(p, W, x):
    steps = np.clip(rescale(W @ x, p.SHIFT), -32, 31)
    return {"y": [math.floor(255 / (1 + math.exp(-step / 8)) + 0.5) for step in steps]}


def smith_waterman(p, Q, R):
    best, above = 0, [0] * (len(R) + 1)
    for q in Q:
        row = [0]
        for j, r in enumerate(R):
            aligned = above[j] + (p.MATCH if q == r else p.MISMATCH)
            row.append(max(0, aligned, above[j + 1] - p.GAP, row[j] - p.GAP))
        best, above = max(best, *row), row
    return {"score": best}


def sort(_, X):
    return {"Y": sorted(X)}


def symmetrise(_, X):
    return {"Y": X + X.T}


def triangular_solve(p, L, b):
    x = []
    for i in range(p.N):
        rest = (b[i] << 8) - sum(L[i, j] * x[j] for j in range(i))
        x.append(wrap(divide(rest, L[i, i]), 16))
    return {"x": x}
