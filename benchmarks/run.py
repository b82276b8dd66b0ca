"""Times Headwright through its properties, operators, API and command line, with each case's peak memory.

    python benchmarks/run.py [--only TEXT] [--skip TEXT] [--cpu-time] [--photo FILE...] [--texture FILE] [--clip FILE]

Run it on a quiet machine, with bpy and Headwright installed. It exits with 1 when a budget is missed.
"""

import argparse
import math
import os
import platform
import statistics
import sys
import time
from pathlib import Path

import bpy
import heads
import many
import maps
import photos
import textures
from memory import peak_memory

from headwright.inference.sessions import device_in_use

CASES = (*heads.CASES, *maps.CASES, *textures.CASES, *photos.CASES, *many.CASES, *heads.CROWDED)


def main() -> int:
    parser = argparse.ArgumentParser(description="Times Headwright against its budgets.")
    parser.add_argument("--only", nargs="+", default=[""], help="run the cases whose name holds one of these texts")
    parser.add_argument("--skip", nargs="+", default=[], help="and leave these out")
    parser.add_argument("--cpu-time", action="store_true", help="CPU time of all threads, for a busy machine")
    parser.add_argument("--photo", nargs="+", type=Path, default=[], help="up to three photos, in place of renders")
    parser.add_argument("--texture", nargs=1, type=Path, default=[], help="an albedo, in place of a generated one")
    parser.add_argument("--clip", nargs=1, type=Path, default=[], help="a video, in place of a rendered one")
    options = parser.parse_args()
    textures.given_textures.extend(options.texture)
    photos.given_photos.extend(options.photo)
    many.given_clips.extend(options.clip)
    rows, missed = [], False
    for case in CASES:
        wanted, skipped = (any(t.lower() in case.name.lower() for t in texts) for texts in (options.only, options.skip))
        if wanted and not skipped:
            with peak_memory() as peak:
                times = [1000 * s for s in case.measure(time.process_time if options.cpu_time else time.perf_counter)]
            median, worst = statistics.median(times), max(times)
            over = median > case.median_ms or worst > case.worst_ms
            limits = {"": case.median_ms, "worst ": case.worst_ms}
            budget = ", ".join(f"{word}{ms:g}" for word, ms in limits.items() if ms < math.inf) + " (missed)" * over
            digits = int(median < 100)
            rows.append(f"| {case.name} | {median:.{digits}f} | {worst:.{digits}f} | {budget} | {peak.megabytes:.0f} |")
            print(rows[-1], file=sys.stderr, flush=True)
            missed |= over
    print(f"{platform.machine()}, {os.cpu_count()} cores, Blender {bpy.app.version_string}, device {device_in_use()}\n")
    print("| Case | Median, ms | Worst, ms | Budget, ms | Peak, MB |", "|---|---|---|---|---|", *rows, sep="\n")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
