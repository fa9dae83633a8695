"""How often `compare` is right, with hyperfine beside it. Each public function is a part of scripts/bench-tool."""

import json
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import ROOT, heading, pond, row, run

PLANTED = ROOT / "bench/planted.cpp"
PADDED = ROOT / "bench/padded.cpp"


def _write_problem(name: str, input_sizes: list[int]) -> str:
    Path(name).mkdir()
    for number, size in enumerate(input_sizes):
        Path(name, f"{number}.in").write_text("x" * size)
        Path(name, f"{number}.out").write_text("\n")
    return name


def _spec(kernel: Path, **knobs: int) -> str:
    return f"{kernel}:" + ",".join(f"{name}={value}" for name, value in knobs.items())


def _executable(spec: str) -> str:
    kernel, knobs = spec.rsplit(":", 1)
    file = f"./{Path(kernel).stem}-{knobs}"
    if not Path(file).exists():
        run(["g++", "-O2", "-static", *(f"-D{knob}" for knob in knobs.split(",")), kernel, "-o", file])
    return file


def _hyperfine(a: str, b: str, runs: int, stdin: str = "") -> tuple[float, str]:
    """hyperfine prints the ratio of the means. This reads a claim where its 99% interval excludes 1."""
    commands = [f"{_executable(spec)} < {stdin}" if stdin else _executable(spec) for spec in (a, b)]
    shell = "sh" if stdin else "none"
    run(["hyperfine", "--shell", shell, "--warmup", "2", "--runs", str(runs), "--export-json", "times.json", *commands])
    first, second = json.loads(Path("times.json").read_text())["results"]
    difference = second["mean"] - first["mean"]
    is_claim = abs(difference) > 2.576 * ((first["stddev"] ** 2 + second["stddev"] ** 2) / runs) ** 0.5
    return second["mean"] / first["mean"], ("slower" if difference > 0 else "faster") if is_claim else "inconclusive"


def _timed_compare(*arguments: str) -> tuple[Any, float]:
    start = time.perf_counter()
    compared = pond("compare", *arguments)
    return compared, time.perf_counter() - start


def _ratio_text(compared: Any) -> str:
    interval = f" ({compared['low']:.3f} to {compared['high']:.3f})" if compared["low"] else ""
    return f"{compared['ratio']:.3f}{interval}" if compared["ratio"] else "none"


def _claims_heading() -> None:
    heading("Tool", "Trials", "Median pairs", "Trials without an interval", "Said slower", "Said faster")


def _claims_row(tool: str, trials: list[Any]) -> int:
    """Returns the median number of pairs."""
    pairs: int = round(statistics.median(trial["pairs"] for trial in trials))
    results = [trial["result"] for trial in trials]
    row(tool, len(trials), pairs, sum(trial["low"] is None for trial in trials), results.count("slower"), results.count("faster"))
    return pairs


def _hyperfine_row(pairs: list[tuple[str, str]], runs: int) -> None:
    results = [_hyperfine(a, b, max(runs, 10))[1] for a, b in pairs]
    row("hyperfine", len(pairs), max(runs, 10), 0, results.count("slower"), results.count("faster"))


def _count_claims(pairs: list[tuple[str, str]], budget: str) -> None:
    problem = _write_problem("empty", [0])
    _claims_heading()
    trials = [pond("compare", a, b, "-p", problem, "--budget", budget) for a, b in pairs]
    _hyperfine_row(pairs, _claims_row(f"`compare --budget {budget}`", trials))


def ranking() -> None:
    """B is faster on 50 tiny cases, and A on the one large case."""
    problem = _write_problem("mixed", [1] * 50 + [1000])
    a, b = _spec(PLANTED, STEPS=200_000, STEPS_PER_BYTE=4000), _spec(PLANTED, STEPS=0, STEPS_PER_BYTE=10_000)
    heading("Tool", "B's time over A's", "Says that B is", "Took")
    first, second = (pond("judge", spec, "-p", problem, "--runs", "1")["time_ns"] for spec in (a, b))
    row("`judge`", f"{second / first:.3f}", "slower" if second > first else "faster", "")
    for options in (["--budget", "10s"], ["--budget", "10s", "--objective", "geomean"]):
        compared, seconds = _timed_compare(a, b, "-p", problem, *options)
        row(f"`compare {' '.join(options)}`", _ratio_text(compared), compared["result"], f"{seconds:.1f} s")
    ratio, result = _hyperfine(a, b, 20, f"{problem}/50.in")
    row("hyperfine, on the large case", f"{ratio:.3f}", result, "")


def _padded_pairs() -> list[tuple[str, str]]:
    return [(_spec(PADDED, PADDING=0), _spec(PADDED, PADDING=16 * step)) for step in range(1, 41)]


def layout() -> None:
    """40 sources differ from their parent only by code that never runs."""
    _count_claims(_padded_pairs(), "1500ms")


def as_linked() -> None:
    """The same 40 in one layout each."""
    options = ["-p", _write_problem("empty", [0]), "--as-linked", "--budget", "1s"]
    _claims_heading()
    _claims_row("`compare --as-linked --budget 1s`", [pond("compare", a, b, *options) for a, b in _padded_pairs()])


def slowdown() -> None:
    """B takes 1% more steps than a kernel of 20 ms."""
    probe = pond("judge", _spec(PLANTED, STEPS=1_000_000), "-p", _write_problem("probe", [0]))
    steps = int(round(1e6 * 20e6 / probe["time_ns"], -4))
    _count_claims([(_spec(PLANTED, STEPS=steps), _spec(PLANTED, STEPS=steps * 101 // 100))] * 20, "10s")


def itself() -> None:
    """A source meets itself."""
    _count_claims([(_spec(PLANTED, STEPS=200_000),) * 2] * 200, "500ms")


def coverage() -> None:
    """The real stopping rule on simulated timings, which hyperfine has no way to take."""
    os.environ["POND_SIMULATED_TRIALS"] = "4000"
    heading("Timings", "Trials", "The interval covers the truth")
    print(run([ROOT / "build/pond_tests", "--minimal", "--test-case=the interval covers the truth*"]), end="")


def ssh() -> None:
    """`compare --on` over loopback, in turns with a local one, on a problem with a test of 32 MB."""
    problem = _write_problem("large", [32 << 20])
    sources = [_spec(PLANTED, STEPS=1_000_000), _spec(PLANTED, STEPS=1_100_000), "-p", problem]
    places: dict[str, list[str]] = {"here": [], "`--on quiet`": ["--on", "quiet"]}
    answers = {place: pond("compare", *sources, "--budget", "4s", *options) for place, options in places.items()}
    seconds: dict[str, list[float]] = {place: [] for place in places}
    logins = []
    for _ in range(7):
        start = time.perf_counter()
        run(["ssh", "quiet", "true"])
        logins.append(time.perf_counter() - start)
        for place, options in places.items():
            seconds[place].append(_timed_compare(*sources, "--budget", "1ms", *options)[1])
    heading("Where", "Ratio, for 10% more steps", "With no time for a round")
    for place in places:
        row(place, _ratio_text(answers[place]), f"{statistics.median(seconds[place]):.2f} s")
    print(f"\nA bare `ssh quiet true` takes {statistics.median(logins):.2f} s.")


PARTS: list[Callable[[], None]] = [ranking, layout, as_linked, slowdown, itself, coverage, ssh]
