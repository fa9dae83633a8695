"""Holds `pond judge` on a Library Checker folder against compiling and running the same programs by hand."""

import os
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

from common import POND, Command, heading, library_checker_problem, pond, row, run

BY_HAND = Path("by-hand")


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def pipe(command: Command, source: Path, target: Path) -> None:
    with source.open("rb") as reading, target.open("wb") as writing:
        subprocess.run(command, stdin=reading, stdout=writing, check=True)


def generate_by_hand(problem: Path, solution: Path) -> None:
    shutil.copytree(problem, BY_HAND, copy_function=shutil.copyfile)
    for folder in (BY_HAND, BY_HAND / "gen", BY_HAND / "sol"):
        folder.chmod(0o755)
    info = tomllib.loads((problem / "info.toml").read_text())
    (BY_HAND / "params.h").write_text("".join(f"#define {name} (long long){value}\n" for name, value in info["params"].items()))

    def built(name: str) -> Path:
        program = (BY_HAND / name).with_suffix("")
        run(["g++", "-O2", "-std=c++17", "-I", problem.parent.parent / "common", BY_HAND / name, "-o", program])
        return program

    built("checker.cpp")
    reference = built("sol/correct.cpp")
    run(["g++", "-O2", "-std=c++23", "-march=native", solution, "-o", BY_HAND / "solution"])
    for test in info["tests"]:
        generator = built(f"gen/{test['name']}") if test["name"].endswith(".cpp") else None
        for index in range(test["number"]):
            case = BY_HAND / f"{Path(test['name']).stem}_{index:02}.in"
            pipe([generator, str(index)] if generator else ["cat", BY_HAND / "gen" / case.name], Path(os.devnull), case)
            pipe([reference], case, case.with_suffix(".out"))


def judge_by_hand() -> None:
    for case in sorted(BY_HAND.glob("*.in")):
        pipe([BY_HAND / "solution"], case, BY_HAND / "output")
        run([BY_HAND / "checker", case, BY_HAND / "output", case.with_suffix(".out")])


def generating() -> None:
    problem = library_checker_problem("convolution_mod")
    solution = Path("solution.cpp")
    run([POND, "gen", "convolution_mod", "-o", solution])
    os.environ["XDG_CACHE_HOME"] = str(Path("cache").resolve())

    def judge(*options: str) -> None:
        if (verdict := pond("judge", solution, "-p", problem, *options)["verdict"]) != "Accepted":
            sys.exit(f"{solution} got {verdict}")

    heading("`pond judge`", "Time", "By hand, one run a case", "Ratio")

    def timed_row(what: str, by_hand: float, *options: str) -> None:
        ours = seconds_for(lambda: judge(*options))
        row(what, f"{ours:.1f} s", f"{by_hand:.1f} s", f"{ours / by_hand:.2f}")

    timed_row("the first", seconds_for(lambda: generate_by_hand(problem, solution)) + seconds_for(judge_by_hand))
    timed_row("a later one, with `--runs 1`", seconds_for(judge_by_hand), "--runs", "1")
    timed_row("a later one", seconds_for(judge_by_hand))
