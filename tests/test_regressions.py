"""Small kernels on which the hardware was once wrong, slower than predicted or untidy."""

from itertools import product

import pytest
from hardware import check_lint, check_prediction
from support import systole_json, write_kernel

CASES = {
    "commit_in_the_last_cycle_before_a_stall": (
        "--target ecp5 --array 4x3 --mapping Y=2 --mapping Z=2 --lanes Y=2",
        """
        input A[19, 19] : u16; output Y[19, 3] : i40; output Z[19, 3] : u15
        const B[19, 3] : i12
        B[j,d] = 37*j - 101*d*d + 11
        Y[i,d] = sum(A[i,j] * B[j,d] for j in 0..i)
        Z[a,b] = 1 + Y[a,b]
        """,
    ),
    "no_stage_is_left": (
        "--array 2",
        """
        input X[4] : i8; output Y[4] : i8 default 7
        system i in 0..3 {
          var a : i8
          a[i] = X[i]
          Y[i] = a[i] when i > 5
        }
        """,
    ),
    "line_without_a_tap": (
        "--array 4 --lanes X=4",
        """
        input X[9, 256] : i8 default 0; output Y[9, 256] : i16
        Y[y,x] = X[y-2,x] + X[y-1,x] + X[y+1,x] + X[y+3,x]
        """,
    ),
    "union_with_a_modulus_that_isl_merges_wrongly": (
        "--array 2 --runtime N --size N=4",
        """
        param N = 4
        input X[N, 3] : i8; output Y[N, 3] : i8
        system i in -5..N-6, j in 0..2 {
          var a : i8
          a[i,j] = 100 when i > N-6 or j < 0
          a[i,j] = a[i+1,j-1] when i <= -4 or i % 2 == 1
          a[i,j] = X[i+5,j]
          Y[i+5,j] = a[i,j]
        }
        """,
    ),
    "reset_in_a_pe_that_has_no_template": (
        "--array linear",
        """
        input S : u7; input X[4] : u11; output Y[4, 6] : ufixed(-1, 5) even saturate
        system i in 0..3, j in 0..5 {
          var a : u13 saturate
          a[i,j] = isqrt(S) when i < 0 or j < 0
          a[i,j] = a[i,j-1] + X[i]
          Y[i,j] = a[i,j]
        }
        """,
    ),
    "reader_whose_pipeline_is_deeper_than_its_ring": (
        "--array 1x2 --target ecp5",
        """
        input X[3, 6, 5] : u64 default 0; output Y[3, 5] : u16
        const C[5] : u16 = {46036, 46759, 49099, 42626, 29851}
        const D[3] : i33 = {-4104984847, 2357442962, 996953108}
        Y[i,j] = sum(X[i + 2, k + 1, k] // (C[j] * D[i]) for k in 1..4)
        """,
    ),
    "outline_of_a_sheared_triangle": (
        "--array planar",
        """
        input X[3] : i8; output Y[3, 6] : i8 default 5
        system i in 0..2, j in 0..min(2, i), k in 0..3, l in j - 1..j + 1 {
          var a : i8
          a[i,j,k,l] = X[l - j + 1]
          Y[l - j + 1, 2*i] = a[i,2,3,l]
          Y[l - j + 1, 2*i + 1] = a[i,2,3,l]
        }
        """,
    ),
    "boundary_read_through_a_modulus_that_no_lane_changes": (
        "--array 5",
        """
        input X[2, 6] : i16; output Y[6, 2] : u12
        const T[8] : u8 = {122, 212, 177, 41, 132, 5, 52, 243}
        system i in 0..3, j in -2..3, k in 0..1 {
          var a : i36
          a[i,j,-1] = X[i % 2, j + 2]
          a[i,j,k] = a[i,j,k-1] + 1
          Y[j + 2, k] = T[a[3,j,k] % 8]
        }
        """,
    ),
    "slowest_stage_is_read_only_out_of_bounds": (
        "--array 1",
        """
        input X[2, 5] : i8; local T[2] : i16 default 7; output Y[2] : i16
        T[i] = sum(X[i,k] for k in 0..4)
        input Z[2] : i8
        Y[i] = Z[i] + T[i - 2]
        """,
    ),
    "local_that_holds_a_constant": (
        "--array 4x5",
        """
        input X[3] : i8; local T[3, 3] : u4; output Y[3, 2] : i9
        T[i,j] = 1
        Y[i,j] = T[j,i] + X[i]
        """,
    ),
    "constant_local_beside_a_default": (
        "--array 1x4",
        """
        input X[4] : u8; local T[7, 4] : u4 default 15; output Y : i8
        system i in 0..6, j in 0..3, k in 0..(i + 2) // 2 {
          var b : i16
          b[i,j,k] = 1
          T[i,j] = b[i,j,0]
        }
        Y = sum(T[2*j, i] for i in 0..3, j in 0..1)
        """,
    ),
    "opposite_scans_in_one_system": (
        "--array 2",
        """
        input X[6] : i8; output Y[6] : i16
        system i in 0..5 {
          var right, left : i16
          right[-1] = 0; right[i] = right[i-1] + X[i]
          left[6] = 0; left[i] = left[i+1] + right[i]
          Y[i] = left[i]
        }
        """,
    ),
    "scalar_between_stages_keeps_a_steady_interval": (
        "--array 3x2 --mapping S=7 --mapping Y=4",
        """
        input A[7, 10] : i8; input B[5] : i16; input C[2, 5, 4] : i16
        const T[5] : u16 default 57700 = {12003, 18236, 12404, 345, 54227}
        local S : i3; output Y[2] : i16
        S = min(T[A[i, 2*(j - 2*i)] - 1] - (1 ^ B[j - 2*i])
                for i in 0..6, j in 2*i..2*i + 4) < A[6,0]
        Y[i] = max(S - (if C[i,j,0] <= 5 then C[i,j,3-k] else -3)
                   for j in 0..(i + 2) // 2, k in 0..(i + 2) // 3)
        """,
    ),
    "minimum_with_an_index_that_is_zero_on_one_pe": (
        "--array 5x4 --mapping T=3 --mapping Y=5",
        """
        input F[3] : i32 default 804023067; input X[2] : u32
        local T[2, 3, 2] : i32 default 0; output Y[2] : i4
        system i in 0..2, j in -5..-4, k in 0..1 where j + 5 + k <= 1 {
          var a : u63
          a[i,j,k] = 1
          T[j+5, i, k] = a[i,j,k] when k < 1
          T[j+5, i, k] = if F[i+2] then min(X[-4 - j], k) else a[i,j,k] when k >= 1
        }
        Y[i] = any(T[k + j, j - i, i] % 7 == 1 for j in i..i+2, k in -j..1-j)
        """,
    ),
    "transposed_table_in_a_backward_scan": (
        "--array 4 --mapping 3",
        """
        input X[11, 4] : i4 default 0; output Y[4, 11] : i32
        const T[11, 4] : i1 = {0, -1, -1, -1, 0, -1, -1, 0, 0, -1, 0, 0, 0, -1, -1, -1, -1, 0, 0,
            -1, 0, 0, -1, -1, 0, 0, -1, -1, 0, -1, 0, 0, -1, -1, 0, -1, 0, 0, 0, -1, 0, 0, -1, 0}
        system i in -1..2, j in -5..5 {
          var b : u3; var c : u12
          c[i,6] = 4
          b[i,j] = T[j+5, i+1]
          c[i,j] = c[i,j+1] + b[i,j]
          Y[i+1, j+5] = c[i,j] + X[j+5, 2-i]
        }
        """,
    ),
    "look_up_that_is_always_out_of_bounds": (
        "--array 2x2 --mapping 6",
        """
        input X[4] : i1 default 0; output Y[2, 2, 2, 2] : i16 default 0
        const T[2] : i9 default 0 = {200, 162}
        system i in 0..1, j in max(0, i-1)..min(1, i+1), k in 1..min(2, 1 + (j+2) // 3),
               l in -1..0, m in 0..1, n in 0..0 {
          var a : i63
          a[i,j,k,l,m,-1] = T[j | 3]
          a[i,j,k,l,m,n] = a[i-1,j,k-1,l,m,n-1] + X[k]
          Y[j, -l, i, k-1] = a[i,j,k,l,1,0]
        }
        """,
    ),
    "magnitude_of_the_least_value_is_unsigned": (
        "--array 1 --target xc7",
        """
        input A[40] : i3; input B[40] : i3; output less[40] : u1; output ratio[40] : u3
        less[i] = abs(A[i]) < abs(B[i])
        ratio[i] = abs(A[i]) // (abs(B[i]) | 1)
        """,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_kernel(tmp_path, name):
    options, text = CASES[name]
    command = ["sim", write_kernel(tmp_path, f"kernel dut{text}"), *options.split()]
    assert systole_json(*command, "--sim", "icarus", "--stall", 0.3)["status"] == "pass"
    steady = ["--sim", "icarus", "--repeat", 13, "-o", tmp_path / "design"]
    check_prediction(systole_json(*command, *steady))
    check_lint(tmp_path / "design")


@pytest.mark.parametrize(
    ("top", "bottom"), [("i5", "i3"), ("u5", "u3"), ("u2", "i4"), ("i4", "u1")]
)
def test_every_quotient_and_remainder(tmp_path, top, bottom):
    def values(kind):
        size = 1 << int(kind[1:])
        return range(-size // 2, size // 2) if kind[0] == "i" else range(size)

    pairs = list(product(values(top), values(bottom)))
    text = f"""kernel dut
        input A[{len(pairs)}] : {top}; input B[{len(pairs)}] : {bottom}
        output Q[{len(pairs)}] : i8; output R[{len(pairs)}] : i8
        Q[i] = A[i] // B[i]
        R[i] = A[i] % B[i]
        """
    files = [f"--out={name}={tmp_path / name}" for name in "QR"]
    for name, column in zip("AB", zip(*pairs, strict=True), strict=True):
        (tmp_path / name).write_text(" ".join(map(str, column)))
        files.append(f"--in={name}={tmp_path / name}")
    systole_json("sim", write_kernel(tmp_path, text), "--array=1", "--sim=icarus", *files)
    results = [map(int, (tmp_path / name).read_text().split()) for name in "QR"]
    assert list(zip(*results, strict=True)) == [divmod(a, b) if b else (0, 0) for a, b in pairs]


def test_a_divider_whose_turn_moves_with_the_size(tmp_path):
    """i counts down from its maximum, so a long problem divides soon after a short one."""
    path = write_kernel(
        tmp_path,
        """kernel dut
        param N = 7
        input A[N] : i32; input B[2, 5] : u25; output Y[5] : u8
        system i in 0..N-1, j in 0..4 {
          var b : u16
          b[i,j] = 0 when i >= N or j < 0
          b[i,j] = b[i+2,j-1] ^ 1
          Y[j] = b[N-1,j] ^ (A[i] // B[1,j])
        }
        """,
    )
    sizes = [f"--size=N={size}" for size in (1, 7, 4, 7, 5, 4)]
    options = ["--array=7", "--space=j", "--runtime=N", "--sim=icarus", *sizes]
    assert systole_json("sim", path, *options)["status"] == "pass"


def test_a_sliding_read_keeps_its_cycles(tmp_path):
    path = write_kernel(
        tmp_path,
        """kernel dut
        input H[16] : i16; input X[64] : i16 default 0; output Y[64] : i40
        Y[n] = sum(H[k] * X[n-k] for k in 0..15)
        """,
    )
    check_prediction(systole_json("sim", path, "--array", 16, "--sim", "icarus"))
