#!/usr/bin/env bash
# grade.sh floor|loop|check50 CLASS, from a folder that rivals.rs has prepared.
set -euo pipefail

# The least that any grader must do: build as fast as can be, run, and compare nothing.
floor() {
  g++ -pipe -include all.h -c "$1/castle.cpp" -o "$2/castle.o"
  g++ -fuse-ld=gold "$2/castle.o" driver.o -o "$2/program"
  for board in pack/*.txt; do
    "$2/program" "$board" "$2/${board#pack/}"
  done
}

loop() {
  g++ "$1/castle.cpp" driver.o -o "$2/program"
  for board in pack/*.txt; do
    "$2/program" "$board" "$2/${board#pack/}"
    diff -wB "expected/${board#pack/}" "$2/${board#pack/}" > /dev/null || echo "$1 fails $board"
  done
}

with_check50() {
  export BENCH=$PWD
  # It exits with 1 when a check fails, so its report is what shows that it ran.
  (cd "$1" && check50 --dev "$CHECKS" --output json --output-file "$2/report.json") || true
  grep -q '"passed": true' "$2/report.json"
}

grade_one() {
  set -euo pipefail
  scratch=$(mktemp -d)
  "${1/check50/with_check50}" "$2" "$scratch"
  rm -r "$scratch"
}

CHECKS=$(cd "$(dirname "$0")/checks" && pwd)
export CHECKS PYTHONDONTWRITEBYTECODE=1
export -f floor loop with_check50 grade_one
printf '%s\0' "$2"/* | xargs -0 -n 1 -P "$(nproc)" bash -c 'grade_one "$@"' grade_one "$1"
