"""Models of the transforms that share nothing with the kernels, and the IEEE 1180 procedure."""

import numpy as np


def cosines(n):
    """The unscaled DCT-II: row k holds cos((2x + 1) k pi / 2n)."""
    k, x = np.ogrid[:n, :n]
    return np.cos((2 * x + 1) * k * np.pi / (2 * n))


def orthonormal(n):
    rows = cosines(n)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def dct(x):
    return x @ cosines(x.shape[-1]).T


def dst(x):
    n = x.shape[-1]
    k, i = np.ogrid[:n, :n]
    return x @ np.sin((2 * i + 1) * (k + 1) * np.pi / (2 * n)).T


def dct2d(blocks):
    return orthonormal(8) @ blocks @ orthonormal(8).T


def idct2d(blocks):
    return orthonormal(8).T @ blocks @ orthonormal(8)


def clipped_idct2d(blocks):
    return np.clip(idct2d(blocks), -256, 255)


def blocks_of(images):
    """Cut images into 8x8 blocks, in raster order of the blocks."""
    count, height, width = images.shape
    cut = images.reshape(count, height // 8, 8, width // 8, 8)
    return cut.swapaxes(2, 3).reshape(count, -1, 8, 8)


# The magnitudes in the odd rows of HEVC's matrix of each size.
HEVC_ODD_ROWS = {
    2: [64],
    4: [83, 36],
    8: [89, 75, 50, 18],
    16: [90, 87, 80, 70, 57, 43, 25, 9],
    32: [90, 90, 88, 85, 82, 78, 73, 67, 61, 54, 46, 38, 31, 22, 13, 4],
}


def hevc_matrix(n):
    """Even rows mirror the matrix of half the size; odd rows have a DCT's signs and ranking."""
    if n == 1:
        return np.array([[64]])
    half = hevc_matrix(n // 2)
    real = cosines(n)[1::2, : n // 2]
    rank = np.argsort(np.argsort(-abs(real)))
    odd = np.sign(real).astype(int) * np.array(HEVC_ODD_ROWS[n])[rank]
    matrix = np.empty((n, n), dtype=np.int64)
    matrix[0::2] = np.hstack([half, half[:, ::-1]])
    matrix[1::2] = np.hstack([odd, -odd[:, ::-1]])
    return matrix


def descale(x, shift):
    return (x + (1 << (shift - 1))) >> shift


def hevc_forward(blocks):
    """The reference encoder's transform at a bit depth of 8: rows, then columns."""
    n = blocks.shape[-1]
    matrix, log = hevc_matrix(n), n.bit_length() - 1
    return descale(matrix @ descale(blocks @ matrix.T, log - 1), log + 6)


def hevc_inverse(blocks):
    """The standard's process at a bit depth of 8: columns, a clip to 16 bits, then rows."""
    matrix = hevc_matrix(blocks.shape[-1])
    return descale(np.clip(descale(matrix.T @ blocks, 7), -32768, 32767) @ matrix, 20 - 8)


IEEE1180_RUNS = [
    (low, high, sign) for low, high in [(256, 255), (5, 5), (300, 300)] for sign in (1, -1)
]
IEEE1180_LIMITS = {
    "peak error": 1,
    "mean square error of a pixel": 0.06,
    "mean square error overall": 0.02,
    "mean error of a pixel": 0.015,
    "mean error overall": 0.0015,
}


def ieee1180_pixels(low, high, blocks):
    """The standard's random blocks, with values from -low to high."""
    state, states = 1, []
    for _ in range(64 * blocks):
        state = (1103515245 * state + 12345) & 0xFFFFFFFF
        states.append(state & 0x7FFFFFFE)
    scaled = np.floor(np.array(states) / 0x7FFFFFFF * (low + high + 1))
    return scaled.astype(np.int64).reshape(blocks, 8, 8) - low


def nearest(x):
    """Round half away from zero, where a half may be off by a double's rounding errors."""
    return (np.sign(x) * np.floor(abs(x) + 0.5 + 1e-9)).astype(np.int64)


def ieee1180_coefficients(blocks=10_000):
    """The inputs of the six runs, as an array of shape (6, blocks, 8, 8)."""
    pixels = [sign * ieee1180_pixels(low, high, blocks) for low, high, sign in IEEE1180_RUNS]
    return np.clip(nearest(dct2d(np.array(pixels))), -2048, 2047)


def ieee1180_figures(coefficients, results):
    """The worst of each figure over the runs, with the keys of IEEE1180_LIMITS."""
    error = results - nearest(clipped_idct2d(coefficients))
    figures = [
        error,
        (error**2).mean(axis=1),
        (error**2).mean(axis=(1, 2, 3)),
        error.mean(axis=1),
        error.mean(axis=(1, 2, 3)),
    ]
    return {name: abs(x).max() for name, x in zip(IEEE1180_LIMITS, figures, strict=True)}
