"""Ligature against Label Studio over HTTP, each on its default set-up. With --scale: Ligature alone, much larger."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import web_label_studio, web_ligature, web_scale
from benchmarks.web_workload import SUBMIT, Workload


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, help="the project's size (default: 10,000, or 100,000 with --scale)")
    parser.add_argument("--submissions", type=int, default=100, help="how many pairs are submitted (default: 100)")
    parser.add_argument("--label-studio", type=Path, help="a virtual environment that has it (default: make one)")
    parser.add_argument("--scale", action="store_true", help="time every route, import, export and the commands")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.scale:
            web_scale.report(Path(scratch), options.pairs or 100_000)
        else:
            compare(Path(scratch), Workload(options.pairs or 10_000, options.submissions), options.label_studio)


def compare(folder: Path, workload: Workload, environment: Path | None) -> None:
    theirs = web_label_studio.measure(folder / "label-studio", workload, environment)
    ours = web_ligature.measure(folder / "ligature", workload)
    print(f"{workload.pairs:,} pairs with suggestions, {workload.annotated:,} of them annotated\n")
    print(f"{'':58}{'Label Studio ' + web_label_studio.VERSION:>20}{'Ligature':>12}{'Ratio':>8}")
    for row in {**theirs, **ours}:
        cells = [f"{side[row] * 1000:,.1f} ms" if row in side else "-" for side in (theirs, ours)]
        ratio = f"{theirs[row] / ours[row]:.1f}" if row in theirs and row in ours else "-"
        print(f"{row:58}{cells[0]:>20}{cells[1]:>12}{ratio:>8}")
    print(f"\nTimes faster than Label Studio to submit and get the next pair: {theirs[SUBMIT] / ours[SUBMIT]:.1f}")


if __name__ == "__main__":
    main()
