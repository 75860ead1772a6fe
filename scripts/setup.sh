#!/bin/sh
# Usage: setup.sh GROUP...   installs what is missing of the groups use, test, lint, fuzz,
#                            prove, interop, examples, view and bench
#        setup.sh --python   prints a Python that has the modules that the tests need
set -eu

missing=

# need PACKAGE COMMAND...: note the Debian package as missing unless the command succeeds.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

# shellcheck disable=SC2086 # CC may hold options
has_header() {
    printf '#include <%s>\n' "$1" | ${CC:-cc} ${CPPFLAGS:-} -E -
}

test_python() {
    for python in python3 /usr/bin/python3; do
        if "$python" -c 'import gmpy2, numpy, pytest, scipy, xdist' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "No Python here has pytest, pytest-xdist, NumPy, SciPy and gmpy2: run 'make setup'." >&2
    return 1
}

has_venv() {
    "$(test_python)" -c 'import ensurepip'
}

has_libpython() {
    "$(test_python)" -c 'import ctypes, sysconfig; ctypes.CDLL(sysconfig.get_config_var("INSTSONAME"))'
}

has_libfuzzer() {
    ls "$(clang -print-resource-dir)"/lib/*/libclang_rt.fuzzer*
}

need_use() {
    need gcc command -v cc
    need g++ command -v c++
    need libc6-dev has_header stdio.h
    need libisl-dev has_header isl/ctx.h
    need libjansson-dev has_header jansson.h
    need libpng-dev has_header png.h
    need libsndfile1-dev has_header sndfile.h
    need clang command -v clang
    need verilator command -v verilator
    need iverilog command -v iverilog
    need yosys command -v yosys
    need nextpnr-ice40 command -v nextpnr-ice40
}

need_test() {
    need libcmocka-dev has_header cmocka.h
    need ccache command -v ccache
    need fpga-icestorm command -v icepack
    need 'python3 python3-pytest python3-pytest-xdist python3-scipy python3-gmpy2' test_python
    need cadical command -v cadical
    need 'mpich libmpich-dev' command -v mpicc
    need libclang-rt-dev has_libfuzzer
}

need_lint() {
    need clang-format command -v clang-format
    need clang-tidy command -v clang-tidy
    need shellcheck command -v shellcheck
    need python3-venv has_venv
}

need_fuzz() {
    need libclang-rt-dev has_libfuzzer
}

# yosys-smtbmc and yosys-abc come with Yosys.
need_prove() {
    need z3 command -v z3
}

need_examples() {
    need python3-venv has_venv
    need lld command -v ld.lld
    need alsa-utils test -e /usr/share/sounds/alsa/Front_Center.wav
    need python3-skimage test -e /usr/lib/python3/dist-packages/skimage/data/camera.png
}

need_bench() {
    need libsimgrid-dev command -v smpirun
    need libopenblas-dev pkg-config --exists openblas
}

need_interop() {
    need python3-venv has_venv
    need python3-dev has_libpython
}

need_view() {
    need chromium command -v chromium
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

if [ "${1:-}" = --python ]; then
    test_python
    exit
fi

for group; do
    "need_$group"
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Install your system's counterparts of these Debian packages:$missing" >&2
    exit 1
fi
echo "Installing:$missing"
as_root apt-get update -qq
# shellcheck disable=SC2086 # a list of words
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
