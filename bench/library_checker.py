"""Times the Library Checker solutions as that judge does: whole processes, with their files on a tmpfs."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from common import POND, ROOT, TOOLCHAINS, heading, pond, row, run

PROBLEMS = ["convolution_mod", "matrix_product", "many_aplusb", "staticrmq", "point_add_range_sum", "lca", "associative_array"]
YARDSTICK = "convolution_mod"  # its baseline stands in for a problem that has none
COMPILER = TOOLCHAINS / "gcc-15.2.0/bin/x86_64-conda-linux-gnu-g++"
FLAGS = ["-O2", "-std=c++23", "-DEVAL", "-DONLINE_JUDGE", "-march=znver3"]
SLOWEST_CASES = 3  # one run cannot tell which of them is the slowest
TURNS = 41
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


@dataclass
class Job:
    command: list[str]
    given: Path

    def milliseconds(self, written: Path) -> float:
        written.unlink(missing_ok=True)
        with self.given.open("rb") as stdin, written.open("wb") as stdout:
            start = time.perf_counter()
            subprocess.run(self.command, stdin=stdin, stdout=stdout, check=True)
            return 1e3 * (time.perf_counter() - start)

    def answer(self, written: Path) -> bytes:
        self.milliseconds(written)
        return b" ".join(written.read_bytes().split()) + b"\n"


def take_turns(jobs: dict[str, Job], turns: int, written: Path) -> dict[str, list[float]]:
    """Each job's time in each turn, on one core."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    for turn in range(turns):
        for name in sorted(jobs, reverse=turn % 2 == 1):
            times[name].append(jobs[name].milliseconds(written))
    os.sched_setaffinity(0, cores)
    return times


def slowest_input(problem: str, program: str, folder: Path) -> Path:
    """A file that has the name of its case."""
    (folder / problem).mkdir(exist_ok=True)
    jobs = {case: Job([program], folder / problem / case) for case in slowest_cases(problem)}
    for case, job in jobs.items():
        save_input(problem, case, job.given)
    times = take_turns(jobs, TURNS // 4, folder / "output")
    return jobs[max(jobs, key=lambda case: statistics.median(times[case]))].given


def ratio(above: list[float], below: list[float]) -> str:
    low, median, high = statistics.quantiles((a / b for a, b in zip(above, below)), n=4)
    return f"{median:.2f} ({low:.2f} to {high:.2f})"


def print_row(problem: str, others: dict[str, Path], yardstick: Job | None, folder: Path) -> None:
    """`others` are sources for the same problem, by their part in the table."""
    pond("gen", problem, "-o", "ours.cpp")
    build(Path("ours.cpp"), "ours")
    given, written = slowest_input(problem, "./ours", folder), folder / "output"
    jobs = {"ours": Job(["./ours"], given)}
    answer = jobs["ours"].answer(written)
    jobs["floor"] = Job(["./floor", str(len(answer))], given)
    for name, source in others.items():
        build(source, name)
        jobs[name] = Job([f"./{name}"], given)
        if jobs[name].answer(written) != answer:
            sys.exit(f"{problem} and its {name} disagree on {given.name}")
    if yardstick:
        jobs.setdefault("baseline", yardstick)
    times = take_turns(jobs, TURNS, written)
    cells = [f"`{problem}`", f"`{given.name}`", f"{statistics.median(times['ours']):.1f} ms"]
    for name in ("floor", "baseline", "rival"):
        cells += [f"{statistics.median(times[name]):.1f} ms", ratio(times["ours"], times[name])] if name in times else ["", ""]
    row(*cells)


def print_table(problems: list[str], clone: Path | None, baselines: Path | None, rivals: Path | None) -> None:
    """In a scratch workspace. Without a clone, the cases are the bundled ones."""
    if clone:
        Path("pond.toml").write_text(f"problems = [{json.dumps(str(clone), ensure_ascii=False)}]\n")
    build(ROOT / "bench/floor.cpp", "floor")
    heading("Problem", "Slowest case", "Time", "Floor", "Over the floor", "Baseline", "Over the baseline", "Rival", "Over the rival")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yardstick = None
        if baselines and not all((baselines / f"{problem}.cpp").exists() for problem in problems):
            build(baselines / f"{YARDSTICK}.cpp", "yardstick")
            yardstick = Job(["./yardstick"], slowest_input(YARDSTICK, "./yardstick", Path(folder)))
        for problem in problems:
            sources = {name: home / f"{problem}.cpp" for name, home in (("baseline", baselines), ("rival", rivals)) if home}
            print_row(problem, {name: source for name, source in sources.items() if source.exists()}, yardstick, Path(folder))
