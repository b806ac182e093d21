#!/usr/bin/env bash
# Builds everything and runs the unit tests. With the argument `sanitize`, they run under ASan and UBSan.
set -euo pipefail
cd "$(dirname "$0")/.."
export DETPORT_PRESET=${1:-release}
scripts/build.sh
# Test programs run side by side, so a thread that waits must not spin.
OMP_WAIT_POLICY=passive ctest --preset "$DETPORT_PRESET" --parallel "$(nproc)"
