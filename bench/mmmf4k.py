"""The measurements of mmmf4k, for scripts/bench."""

import sys
from collections.abc import Callable
from pathlib import Path

from common import POND, ROOT, TOOLCHAINS, heading, pond, row, run

VARIANTS = "rival,aggregated38,aggregated,ring16,paired,paired_wide,widening,fp32"
SEEDS = 100
SEEDS_FOR_TAIL = 10
COMPILER = TOOLCHAINS / "gcc-9.3.0/bin/x86_64-conda-linux-gnu-g++"


def rival_table(rival: Path, variants: list[str], budget: str) -> None:
    """Cold calls, as the judge makes them."""
    node = f"@{pond('import', rival, '-p', 'mmmf4k')['node']}"
    heading("Variant", "Time", "The rival's", "Its time over ours", "99% interval", "rms error", "Memory")
    for variant in variants:
        source = node if variant == "rival" else f"mmmf4k/{variant}"
        judged = pond("judge", source, "--runs", "1")
        compared = pond("compare", source, node, "--budget", budget)
        if compared["ratio"] is None:
            row(f"`{variant}`", judged["verdict"], "", "no pairs, or a failure", "", "", "")
            continue
        row(
            "the rival" if variant == "rival" else f"`{variant}`",
            *(f"{compared['cases'][0][side] / 1e6:.0f} ms" for side in ("a_ns", "b_ns")),
            f"{compared['ratio']:.3f}",
            f"{compared['low']:.3f} to {compared['high']:.3f}" if compared["low"] else "too few pairs",
            f"{judged['cases'][0]['rms_error']:.3f}",
            f"{judged['memory_kb'] / 1024:.1f} MB",
        )


def output() -> None:
    """Fails unless the default passes every seed and every extra case, and needs its audit."""
    seeds = pond("judge", "mmmf4k", "--seeds", str(SEEDS))["cases"]
    passed = sum(seed["verdict"] == "Accepted" for seed in seeds)
    extras = [case["name"] for case in pond("problems", "mmmf4k")["cases"] if case["role"] == "extra"]
    accepted = sum(pond("judge", "mmmf4k", "--case", name, "--runs", "1")["verdict"] == "Accepted" for name in extras)
    unaudited = pond("judge", "mmmf4k:audit=false", "--case", "wraps", "--runs", "1")["verdict"]
    rms = [seed["rms_error"] for seed in seeds]

    heading("Check of the default", "Result")
    row("Seeds at n = 4096 that are Accepted", f"{passed} of {SEEDS}")
    row("Their rms error", f"{min(rms):.4f} to {max(rms):.4f}")
    row("Their largest error", f"{max(seed['max_abs_error'] for seed in seeds):.2f}")
    row("Extra cases that are Accepted", f"{accepted} of {len(extras)}")
    row("The case `wraps` with `audit=false`", unaudited)
    if (passed, accepted, unaudited) != (SEEDS, len(extras), "Wrong Answer"):
        sys.exit("mmmf4k's default failed a check")


def run_program(name: str, levels: int, *arguments: str) -> None:
    """Builds a program of this folder as the judge would, and prints its tables."""
    run([POND, "gen", ROOT / "bench" / name, "-I", ROOT / "judge_sim/harness", "-D", f"levels={levels}", "-o", name])
    run([COMPILER if COMPILER.exists() else "g++", "-std=c++17", "-O2", "-static", name, "-o", "program"])
    print(run(["./program", *arguments]), end="")


def errors() -> None:
    """The default's repairs, and the tail of its error."""
    run_program("mmmf4k_errors.cpp", 38, str(SEEDS), str(SEEDS_FOR_TAIL))


def kernels() -> None:
    """Each micro-kernel alone, and each stage of the default."""
    run_program("mmmf4k_kernels.cpp", 38)


def model() -> None:
    """llvm-mca and cachegrind for the judge's CPU. The loops differ in length, so cycles are per multiplication."""
    heading("Variant", "Main loop: cycles", "Instructions", "`vpmaddubsw`", "Cycles for each", "L1 misses", "L2 misses", "L3 misses")
    for variant in ("aggregated38", "aggregated", "ring16"):
        inspected = pond("inspect", f"mmmf4k/{variant}", "--cache", "--full")
        loop = inspected["loops"][0]
        cycles = loop["model"]["cycles"]
        multiplications = sum(line["text"].startswith("vpmaddubsw") for line in loop["assembly"])
        misses = [f"{count / 1e6:.1f} million" for count in inspected["cache"]["misses"]]
        row(f"`{variant}`", f"{cycles:.1f}", loop["instructions"], multiplications, f"{cycles / multiplications:.3f}", *misses)


PARTS: dict[str, Callable[[], None]] = {
    "mmmf4k-output": output,
    "mmmf4k-errors": errors,
    "mmmf4k-kernels": kernels,
    "mmmf4k-model": model,
}
