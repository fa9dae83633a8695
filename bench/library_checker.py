"""Times the Library Checker solutions as that judge does: whole processes, with their files on a tmpfs."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import POND, ROOT, TOOLCHAINS, heading, pond, row, run

PROBLEMS = ["convolution_mod", "matrix_product", "many_aplusb"]
COMPILER = TOOLCHAINS / "gcc-15.2.0/bin/x86_64-conda-linux-gnu-g++"
FLAGS = ["-O2", "-std=c++23", "-DEVAL", "-DONLINE_JUDGE", "-march=znver3"]
SLOWEST_CASES = 3  # one run cannot tell which of them is the slowest
TURNS = 21
ECHO = """#include <unistd.h>
char buffer[1 << 16];
int main() { for (long size; (size = read(0, buffer, sizeof buffer)) > 0;) if (write(1, buffer, size) < 0) return 1; }
"""


def build(source: Path, program: str) -> None:
    run([COMPILER, *FLAGS, source, "-o", program])


def slowest_cases(problem: str) -> list[str]:
    judged = pond("judge", problem, "--runs", "1")
    if judged["verdict"] != "Accepted":
        sys.exit(f"{problem}: {judged['verdict']}")
    cases = sorted(judged["cases"], key=lambda case: case["time_ns"] or 0, reverse=True)
    return [case["name"] for case in cases[:SLOWEST_CASES]]


def save_input(problem: str, case: str, file: Path) -> None:
    Path("echo.cpp").write_text(ECHO)
    file.write_text(run([POND, "run", "echo.cpp", "-p", problem, "--case", case], (0, 1)))


def milliseconds(command: list[str], given: Path, written: Path) -> float:
    written.unlink(missing_ok=True)
    with given.open("rb") as stdin, written.open("wb") as stdout:
        start = time.perf_counter()
        subprocess.run(command, stdin=stdin, stdout=stdout, check=True)
        return 1e3 * (time.perf_counter() - start)


def time_case(problem: str, case: str, has_rival: bool) -> dict[str, list[float]]:
    """Each program's time in each turn."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        given, written = Path(folder, "input"), Path(folder, "output")
        save_input(problem, case, given)

        def answer_of(program: str) -> bytes:
            milliseconds([program], given, written)
            return b" ".join(written.read_bytes().split()) + b"\n"

        answer = answer_of("./ours")
        commands = {"ours": ["./ours"], "floor": ["./floor", str(len(answer))]}
        if has_rival:
            commands["rival"] = ["./rival"]
            if answer_of("./rival") != answer:
                sys.exit(f"{problem} and its rival disagree on {case}")
        times: dict[str, list[float]] = {name: [] for name in commands}
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {max(cores)})
        for turn in range(TURNS):
            for name in sorted(commands, reverse=turn % 2 == 1):
                times[name].append(milliseconds(commands[name], given, written))
        os.sched_setaffinity(0, cores)
        return times


def ratio(above: list[float], below: list[float]) -> str:
    ratios = [a / b for a, b in zip(above, below)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def print_table(problems: list[str], clone: Path | None, rivals: Path | None) -> None:
    """In a scratch workspace. Without a clone, the cases are the bundled ones."""
    if clone:
        Path("pond.toml").write_text(f"problems = [{json.dumps(str(clone), ensure_ascii=False)}]\n")
    build(ROOT / "bench/floor.cpp", "floor")
    heading("Problem", "Slowest case", "Time", "Floor", "Ours over the floor", "Rival", "Rival over ours")
    for problem in problems:
        pond("gen", problem, "-o", "ours.cpp")
        build(Path("ours.cpp"), "ours")
        if rivals:
            build(rivals / f"{problem}.cpp", "rival")
        timed = {case: time_case(problem, case, rivals is not None) for case in slowest_cases(problem)}
        case, times = max(timed.items(), key=lambda each: statistics.median(each[1]["ours"]))
        shown = {name: f"{statistics.median(turns):.1f} ms" for name, turns in times.items()}
        of_rival = [shown["rival"], ratio(times["rival"], times["ours"])] if rivals else ["", ""]
        row(f"`{problem}`", f"`{case}`", shown["ours"], shown["floor"], ratio(times["ours"], times["floor"]), *of_rival)
