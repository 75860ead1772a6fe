#!/bin/sh
# Usage: compare.sh KERNEL [OPTION]...   with SYSTOLE, SIM and OUT set, as the Makefile does
# Simulates one product on each array below, and prints their cycles side by side.
set -eu

row() {
    printf '%-6s %-6s %-6s %4s %8s %9s %12s\n' "$@"
}

# A number from the top level of sim's JSON, which comes before the predicted ones.
measured() {
    printf '%s\n' "$report" | sed "s/\"predicted\".*//; s/.*\"$1\": \([^,}]*\).*/\1/"
}

"$SYSTOLE" run "$@" --out "A=$OUT/A.csv" --out "B=$OUT/B.csv" --out "C=$OUT/C.csv" >/dev/null

row array space stays PEs latency interval utilization
while read -r array space stays; do
    report=$("$SYSTOLE" sim "$@" --array "$array" --space "$space" --sim "$SIM" --json \
        --out "C=$OUT/hardware.csv" </dev/null)
    cmp "$OUT/C.csv" "$OUT/hardware.csv"
    row "$array" "$space" "$stays" "$(measured pes)" "$(measured latency)" "$(measured interval)" \
        "$(measured utilization | awk '{ printf "%.1f%%", 100 * $1 }')"
done <<END
8   j   B,C
8   k   A,B
4x4 i,j C
4x4 i,k A
4x4 j,k B
3x5 i,j C
8x8 i,j C
END
echo "Every array gave the product in $OUT/C.csv."
