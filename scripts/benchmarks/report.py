"""Outcomes as Markdown."""

import math
from collections.abc import Iterable

from measuring import Outcome

FLOOR, CLIFF = 2, 3
HEAD = "| name | work | size | spinnet | against | its time | ratio | notes |\n" + "|---" * 8 + "|"


def duration(seconds: float) -> str:
    if not math.isfinite(seconds):
        return "" if math.isnan(seconds) else "never"
    scales = {"s": 1, "ms": 1e-3, "µs": 1e-6}
    unit = next((unit for unit, scale in scales.items() if seconds >= scale), "ns")
    return f"{figure(seconds / scales.get(unit, 1e-9))} {unit}"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def targets(outcome: Outcome) -> dict[str, float]:
    """Each target, with the factor by which it is missed: 1 or less if met, NaN if unmeasured."""
    case, found = outcome.row.case, {}
    if case.times:
        found[f"≥ {case.times:g}×"] = case.times / outcome.ratio if outcome.ratio else math.inf
    if case.seconds:
        found[f"≤ {duration(case.seconds)}"] = outcome.seconds / case.seconds
    if case.gigabytes:
        found[f"≤ {case.gigabytes:g} GB"] = outcome.gigabytes / case.gigabytes
    return found


def shortfall(outcome: Outcome) -> float:
    return max((factor for factor in targets(outcome).values() if factor > 1), default=0)


def steepness(outcome: Outcome) -> float:
    return max(outcome.ratio, 1 / outcome.ratio) if outcome.neighbours else 0


def is_under_floor(outcome: Outcome) -> bool:
    """A row whose own target is lower is judged by that alone."""
    exempt = outcome.neighbours or (outcome.row.case.times or FLOOR) < FLOOR
    return outcome.ratio < FLOOR and not exempt


def line(outcome: Outcome) -> str:
    row, alone = outcome.row, not (outcome.rival or outcome.missing or outcome.faults)
    notes = [
        outcome.note,
        f"{outcome.gigabytes:.2f} GB at the peak" * (outcome.gigabytes > 0),
        *(
            f"target {target}" + f", **missed** by {factor:.2f}×" * (factor > 1)
            for target, factor in targets(outcome).items()
        ),
        "**cliff**" * (steepness(outcome) >= CLIFF),
        *(f"missing {name}" for name in outcome.missing),
        *(f"**failed**: {fault}" for fault in outcome.faults),
    ]
    cells = [
        f"`{row.name}`",
        row.work + f", per {outcome.unit}" * bool(outcome.unit),
        row.size,
        duration(outcome.seconds),
        "timed alone" if alone else outcome.rival,
        duration(outcome.rival_seconds),
        figure(outcome.ratio) if outcome.rival else "",
        "; ".join(filter(None, notes)),
    ]
    return f"| {' | '.join(cells)} |"


def table(title: str, outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Print each outcome as it comes."""
    print(f"\n## {title}\n")
    printed = []
    for outcome in outcomes:
        print(f"{HEAD}\n" * (not printed) + line(outcome), flush=True)
        printed.append(outcome)
    if not printed:
        print("None.")
    return printed


def summary(outcomes: list[Outcome], without_row: list[str]) -> None:
    table("Failed or missing", (each for each in outcomes if each.faults or each.missing))
    table("Targets missed", sorted(filter(shortfall, outcomes), key=shortfall, reverse=True))
    cliffs = [each for each in outcomes if steepness(each) >= CLIFF]
    table(f"Cliffs of {CLIFF}× or more", sorted(cliffs, key=steepness, reverse=True))
    table(f"Under {FLOOR}×", sorted(filter(is_under_floor, outcomes), key=lambda each: each.ratio))
    print("\n## Public names with no row\n")
    print(", ".join(f"`{name}`" for name in without_row) or "None.")
