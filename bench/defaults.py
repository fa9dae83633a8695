"""Checks that no variant of a bundled problem is faster than its default."""

import sys
from typing import Any

from common import heading, pond, row

MARGIN = 0.98  # a variant that shares the default's code can differ by this much through its layout alone
LONGER_BUDGETS = ("30s", "2min")  # for a variant so slow that no round fits
LESS_EXACT = {"mmmf4k/aggregated"}  # these buy their speed with a greater chance of a wrong answer


def faults_in(compared: Any) -> list[str]:
    return [side["verdict"] for side in (compared["a"], compared["b"]) if side["verdict"] not in ("Accepted", None)]


def timed_comparison(default: str, variant: str, budget: str) -> Any:
    """One that has a ratio, unless a side fails."""
    for each in (budget, *LONGER_BUDGETS):
        compared = pond("compare", default, variant, "--budget", each)
        if compared["ratio"] is not None or faults_in(compared):
            return compared
    sys.exit(f"no round of {variant} fits in {LONGER_BUDGETS[-1]}")


def faster_variants(problems: set[str], budget: str) -> list[str]:
    """In a scratch workspace. It prints a row for each variant of these problems, or of all if none is named."""
    heading("Variant", "Its time over the default's", "99% interval", "Result")
    faster = []
    for problem in pond("problems"):
        if problems and problem["id"] not in problems:
            continue
        for variant in problem["variants"]:
            if variant["name"] == problem["default_variant"]:
                continue
            source = f"{problem['id']}/{variant['name']}"
            compared = timed_comparison(problem["id"], source, budget)
            if compared["ratio"] is None:
                row(f"`{source}`", "", "", f"not timed: {', '.join(faults_in(compared))}")
                continue
            interval = "" if compared["low"] is None else f"{compared['low']:.3f} to {compared['high']:.3f}"
            row(f"`{source}`", f"{compared['ratio']:.3f}", interval, compared["result"])
            if compared["result"] == "faster" and compared["high"] < MARGIN and source not in LESS_EXACT:
                faster.append(source)
    return faster
