"""Checks that no variant of a bundled problem is faster than its default."""

from common import heading, pond, row

MARGIN = 0.98  # a variant that shares the default's code can differ by this much through its layout alone
LESS_EXACT = {"mmmf4k/aggregated"}  # these buy their speed with a greater chance of a wrong answer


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
            compared = pond("compare", problem["id"], source, "--budget", budget)
            if compared["ratio"] is None:
                faults = [side["verdict"] for side in (compared["a"], compared["b"]) if side["verdict"] != "Accepted"]
                row(f"`{source}`", "", "", f"not timed: {', '.join(faults) or 'no round fitted the budget'}")
                continue
            interval = "" if compared["low"] is None else f"{compared['low']:.3f} to {compared['high']:.3f}"
            row(f"`{source}`", f"{compared['ratio']:.3f}", interval, compared["result"])
            if compared["result"] == "faster" and compared["high"] < MARGIN and source not in LESS_EXACT:
                faster.append(source)
    return faster
