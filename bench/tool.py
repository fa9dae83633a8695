"""Measures pond itself: its speed, the error rates of `compare`, and the quality of `tune`."""

import argparse
import os
import random
import statistics
import time
from pathlib import Path
from typing import Any

import comparing
import inspecting
import judging
import loop
from common import POND, Command, heading, pond, row, run, scratch_workspace
from deciding import deciding
from generating import generating


def medians_ms(*commands: Command, rounds: int = 9) -> list[float]:
    """From start to exit, taking turns, after one untimed round."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds + 1):
        for command, own in zip(commands, times):
            start = time.perf_counter()
            run([POND, *command], (0, 1))
            own.append(1e3 * (time.perf_counter() - start))
    return [statistics.median(own[1:]) for own in times]


def timing_row(what: str, command: Command, against: str, baseline: Command) -> list[float]:
    own, other = medians_ms(command, baseline)
    row(what, f"{own:.1f} ms", against, f"{other:.1f} ms", f"{own / other:.1f}")
    return [own, other]


def made_up_source(seed: int, size: int) -> str:
    chance = random.Random(seed)
    text = ""
    while len(text) < size:
        steps = "".join(f"  x = x {chance.choice('+-*^')} (y >> {chance.randrange(31)}) + {chance.randrange(999)};\n" for _ in range(8))
        text += f"// Mixes.\nint mix_{seed}_{len(text)}(int x, int y) {{\n{steps}  return x;\n}}\n"
    return text


def write_library(headers: int) -> Command:
    for i in range(headers):
        Path(f"h{i}.hpp").write_text(f'#pragma once\n#include "h{i // 2}.hpp"\n' + made_up_source(i, 10_000))
    Path(f"main{headers}.cpp").write_text("".join(f'#include "h{i}.hpp"\n' for i in range(headers)))
    return ["gen", f"main{headers}.cpp", "--profile", "local"]


def speed() -> None:
    heading("Command", "Time", "Beside", "Its time", "Ratio")
    variants: list[Command] = [["gen", f"{problem['id']}/{variant['name']}"] for problem in pond("problems") for variant in problem["variants"]]
    slowest = max(zip(medians_ms(*variants), variants))[1]
    timing_row(f"`gen {slowest[1]}`, the slowest variant", slowest, "`--version`", ["--version"])
    timing_row("`gen` of 1,000 headers, 10 MB", write_library(1000), "100 headers", write_library(100))

    text = made_up_source(0, 100_000)
    for name, source in {"a": text, "b": text.replace("(y >> 7)", "(y << 7)"), "c": made_up_source(1, 100_000)}.items():
        Path(f"{name}.cpp").write_text(source)
    timing_row("`diff` of two related 100 KB sources", ["diff", "a.cpp", "b.cpp"], "`--version`", ["--version"])
    timing_row("`diff` of two unrelated ones", ["diff", "a.cpp", "c.cpp"], "`--version`", ["--version"])

    timing_row("`judge mmmf4k --runs 1`", ["judge", "mmmf4k", "--runs", "1"], "`--runs 2`", ["judge", "mmmf4k", "--runs", "2"])
    pond("new", "prefix")
    trivial: Command = ["judge", "prefix", "--case", "one", "--runs"]
    many, one = timing_row("`judge` of a trivial solution, `--runs 101`", [*trivial, "101"], "`--runs 1`", [*trivial, "1"])
    print(f"\nA run adds {(many - one) / 100:.1f} ms, evicting the caches included.")


def spec_of(knobs: dict[str, str]) -> str:
    return "mmmf4k/ring16:" + ",".join(f"{name}={value}" for name, value in knobs.items())


def timed_tune(*options: str) -> Any:
    start = time.perf_counter()
    tuned = pond("tune", "mmmf4k/ring16", *options)
    statuses = [variant["status"] for variant in tuned["variants"]]
    counts = ", ".join(f"{statuses.count(status)} {status}" for status in sorted(set(statuses)))
    print(f"tune {' '.join(options)}: {len(statuses)} of {tuned['space']:.0f} variants ({counts}) in {time.perf_counter() - start:.0f} s")
    print(f"  its winner: {spec_of(tuned['best']['knobs'])}", flush=True)
    return tuned


def sweep() -> None:
    os.environ["XDG_CACHE_HOME"] = str(Path("cache").resolve())  # so that the compiling counts
    timed_tune()

    # An exhaustive sweep gives every variant the same time, and drops none. At n = 4096 it would take hours.
    small = ("--case", "n1024")
    tuned = timed_tune(*small, "--budget", "90s")
    specs = [spec_of(variant["knobs"]) for variant in tuned["variants"] if variant["status"] == "accepted"]
    ratios: dict[str, float] = {spec: pond("compare", "mmmf4k/ring16", spec, *small, "--budget", "3s")["ratio"] for spec in specs}
    best = min(ratios, key=lambda spec: ratios[spec])
    final = pond("compare", best, spec_of(tuned["best"]["knobs"]), *small)
    print(f"  the exhaustive sweep's: {best}, at {ratios[best]:.3f} of the default")
    print(f"  the first over the second, on fresh runs: {final['ratio']:.3f} ({final['low']:.3f} to {final['high']:.3f})")


def main() -> None:
    parts = {part.__name__.replace("_", "-"): part for part in (speed, sweep, deciding, generating, *comparing.PARTS, *judging.PARTS, *loop.PARTS, *inspecting.PARTS)}
    parser = argparse.ArgumentParser(prog="scripts/bench-tool", description=__doc__)
    parser.add_argument("part", choices=parts)
    with scratch_workspace():
        parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
