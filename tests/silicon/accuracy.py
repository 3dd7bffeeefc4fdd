#!/usr/bin/env python3
"""Prints the engine's error on the timed loops, and draws docs/accuracy.svg."""

import argparse
import csv
import json
import math
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE: Path = Path(__file__).resolve().parent
ROOT: Path = HERE.parent.parent
COLOURS: dict[str, str] = {"Reference": "#0072b2", "Real work, tuned on": "#009e73", "Real work, held out": "#d55e00"}
UNPLOTTED: tuple[str, str] = ("Real work that branches on data", "Probes")
SIDE: int = 340
TOP: int = 74
LEAST_CYCLES: int = 20
MOST_CYCLES: int = 6000
MOST_ERROR: int = 20


@dataclass
class Case:
    group: str
    kernel: str
    warps: int
    measured: float
    predicted: float
    states: dict[str, float]

    @property
    def error(self) -> float:
        return 100 * (self.predicted / self.measured - 1)


def rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def predict(program: Path) -> list[Case]:
    reference, tuned, held_out = COLOURS
    branching, probes = UNPLOTTED
    lists = {"held_out.txt": held_out, "branching.txt": branching}
    listed = {kernel: group for name, group in lists.items() for kernel in (HERE / "work" / name).read_text().split()}
    cases: list[Case] = []
    for folder, usual in (("reference", reference), ("work", tuned), ("probes", probes)):
        for row in rows(HERE / folder / "timings.csv"):
            kernel = row["kernel"]
            listing = HERE / folder / "sass" / f"{kernel}.sass"
            command = [str(program), "simulate", "--sass", str(listing), "--warps", row["warps"], "--json"]
            answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
            group = listed.get(kernel, usual)
            measured, predicted = float(row["cycles_per_iteration"]), answer["cycles_per_iteration"]
            cases.append(Case(group, kernel, int(row["warps"]), measured, predicted, answer["warp_states"]))
    return cases


def report(cases: list[Case]) -> None:
    for group in (*COLOURS, *UNPLOTTED):
        own = [case for case in cases if case.group == group]
        errors = [abs(case.error) for case in own]
        worst = max(own, key=lambda case: abs(case.error))
        print(
            f"{group}: {len(own)} cases, mean {statistics.mean(errors):.2f}%, median {statistics.median(errors):.2f}%, "
            f"{sum(error > 5 for error in errors)} over 5%, worst {worst.error:+.1f}% ({worst.kernel}, {worst.warps} warps)"
        )
    predicted = {case.kernel: case.states for case in cases if case.warps == 16}
    misnamed: dict[str, float] = {}
    for row in rows(HERE / "reference" / "warp_states.csv"):
        kernel = row.pop("kernel")
        misnamed[kernel] = 50 * sum(abs(share - float(row.get(state, 0))) for state, share in predicted[kernel].items())
    print(f"Warp time under another name: mean {statistics.mean(misnamed.values()):.1f}%, worst {max(misnamed.values()):.1f}%")


def along(cycles: float) -> float:
    return math.log(cycles / LEAST_CYCLES) / math.log(MOST_CYCLES / LEAST_CYCLES)


def text(x: float, y: float, words: object, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{more}>{words}</text>'


def panel(left: int, label: str, ticks: dict[str, float], exact: tuple[float, float], points: list[tuple[Case, float]]) -> list[str]:
    """Heights run from 0 to 1. `exact` gives those of the line of no error at the two ends."""
    bottom = TOP + SIDE
    parts: list[str] = []
    for cycles in (30, 100, 300, 1000, 3000):
        x = left + SIDE * along(cycles)
        parts += [f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="#e4e4e4"/>', text(x, bottom + 17, f"{cycles:,}")]
    for name, height in ticks.items():
        y = bottom - SIDE * height
        parts += [f'<path d="M{left} {y:.0f}h{SIDE}" stroke="#e4e4e4"/>', text(left - 6, y + 4, name, "end")]
    parts.append(f'<rect x="{left}" y="{TOP}" width="{SIDE}" height="{SIDE}" fill="none" stroke="#888"/>')
    parts.append(f'<path d="M{left} {bottom - SIDE * exact[0]}L{left + SIDE} {bottom - SIDE * exact[1]}" stroke="#444"/>')
    for group, colour in COLOURS.items():
        own = (point for point in points if point[0].group == group)
        dots = "".join(f"M{left + SIDE * along(case.measured):.1f} {bottom - SIDE * height:.1f}h.01" for case, height in own)
        parts.append(f'<path d="{dots}" stroke="{colour}" stroke-width="3.5" stroke-linecap="round"/>')
    parts.append(text(left + SIDE / 2, bottom + 38, "Measured cycles per iteration"))
    parts.append(text(-TOP - SIDE / 2, left - 48, label, more=' transform="rotate(-90)"'))
    return parts


def plot(cases: list[Case]) -> str:
    parts = ['<svg xmlns="http://www.w3.org/2000/svg" width="860" height="470" font-family="sans-serif" font-size="13">']
    parts.append('<rect width="860" height="470" fill="#fff"/>')
    parts.append(text(70, 26, "Predicted against measured on an H100", "start", ' font-size="16" font-weight="bold"'))
    for place, (group, colour) in enumerate(COLOURS.items()):
        mean = statistics.mean(abs(case.error) for case in cases if case.group == group)
        left = (76, 286, 566)[place]
        parts += [f'<circle cx="{left}" cy="50" r="5" fill="{colour}"/>', text(left + 11, 55, f"{group}: mean {mean:.2f}%", "start")]
    cycles = {f"{count:,}": along(count) for count in (30, 100, 300, 1000, 3000)}
    parts += panel(70, "Predicted cycles per iteration", cycles, (0, 1), [(case, along(case.predicted)) for case in cases])
    percents = {f"{error:+}" if error else "0": 0.5 + error / MOST_ERROR / 2 for error in range(-MOST_ERROR, MOST_ERROR + 1, 5)}
    parts += panel(500, "Error, %", percents, (0.5, 0.5), [(case, 0.5 + case.error / MOST_ERROR / 2) for case in cases])
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "bin" / "warpslot-cli")
    cases = predict(parser.parse_args().program)
    report(cases)
    (ROOT / "docs" / "accuracy.svg").write_text(plot(cases))


if __name__ == "__main__":
    main()
