"""How long `try` takes to decide, beside `judge --runs 1` on a source that is as fresh."""

import os
import time
from pathlib import Path
from typing import Any

from common import POND, heading, library_checker_problem, pond, row, run, scratch_workspace

REAL_PROBLEM = "zalgorithm"

# It spins before the program starts, which is timed. Its mark makes each source new to the cache.
SPIN = """
[[gnu::used]] long mark_of_this_source = {mark};
extern "C" [[gnu::constructor]] void spin() {{
  for (unsigned long step = 0, x = 1; step < {steps}ul; ++step) asm volatile("imul %0, %0" : "+r"(x));
}}
"""

# A source that runs `main` from .preinit_array ends before any constructor, so the spin must come first there.
SPIN_EARLY = r"""
asm(".pushsection .preinit_array, \"aw\"; .quad spin; .popsection");
"""

NAIVE_PRODUCT = """
void matrix_multiply(int n, const double* a, const double* b, double* c) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < n; ++k) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
"""


def _timed(*arguments: str | Path) -> tuple[Any, float]:
    start = time.perf_counter()
    result = pond(*arguments)
    return result, time.perf_counter() - start


def _fresh(text: str, steps: int = 0) -> Path:
    source = Path("main.cpp")
    early = SPIN_EARLY if ".preinit_array" in text else ""
    source.write_text(early + text + SPIN.format(mark=time.time_ns(), steps=steps))
    return source


def _steps_a_nanosecond() -> float:
    steps = 50_000_000
    Path("empty").mkdir()
    for name in ("1.in", "1.out"):
        Path("empty", name).touch()
    nanoseconds: int = pond("judge", _fresh("int main() {}", steps), "-p", "empty")["time_ns"]
    return steps / nanoseconds


def _decision_row(title: str, problem: str | Path, holder: tuple[str, int], text: str, allowance: float) -> None:
    with scratch_workspace():
        pond("try", _fresh(*holder), "-p", problem)
        tried, seconds = _timed("try", _fresh(text), "-p", problem)
        source = Path("main.cpp")
        source.write_text("// A new comment.\n" + source.read_text())
        comment_seconds = _timed("try", source)[1]
        judging = _timed("judge", _fresh(text), "-p", problem, "--runs", "1")[1]
    found = f"{tried['decision']}, {tried['ratio']:.3f} in {tried['pairs']} pairs"
    row(title, found, f"{seconds:.1f} s", f"{judging:.1f} s", f"{1.5 * judging + allowance:.1f} s", f"{comment_seconds:.2f} s")


def deciding() -> None:
    """The holder is the same source with a planted delay. The real problem needs $POND_LIBRARY_CHECKER."""
    speed = _steps_a_nanosecond()
    problems: dict[str | Path, str] = {name: run([POND, "gen", name]) for name in ("convolution_mod", "many_aplusb", "mmmd1k")}
    if "POND_LIBRARY_CHECKER" in os.environ:
        real = library_checker_problem(REAL_PROBLEM)
        problems[real] = run([POND, "gen", real / "sol/correct.cpp", "-p", real, "-I", real.parent.parent / "common"])
    heading("Problem and gap", "Decision", "`try`", "`judge --runs 1`", "Target", "An edited comment")
    for problem, text in problems.items():
        usual_ns = pond("judge", _fresh(text), "-p", problem, "--runs", "3")["time_ns"]
        for gap, allowance in ((0.3, 1), (0.05, 6)):
            holder = text, round(usual_ns * gap / (1 - gap) * speed)
            _decision_row(f"`{Path(problem).name}`, {gap:.0%}", problem, holder, text, allowance)
    _decision_row("`mmmd1k`, against three plain loops", "mmmd1k", (NAIVE_PRODUCT, 0), problems["mmmd1k"], 1)
