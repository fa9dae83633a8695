"""Holds the local judge against plain runs, a busy machine and duck.ac's own figures."""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import POND, heading, pond, row, run

# floor.cpp takes the size of its output as an argument, and a solution gets none.
ECHO_INTERACTOR = """#include <stdio.h>
int main() {
  for (int i = 100000, reply; i-- > 0;)
    if (printf("%d\\n", i), fflush(stdout), scanf("%d", &reply) != 1 || reply != i) return 1;
  return 0;
}
"""

ECHO_SOLUTION = """#include <stdio.h>
int main() {
  for (int n = 1; n != 0 && scanf("%d", &n) == 1; fflush(stdout)) printf("%d\\n", n);
}
"""


def shared_file(name: str) -> Path:
    path = Path(os.environ.get("POND_SHARED", "/nonexistent"), name)
    if not path.exists():
        sys.exit(f"set POND_SHARED to the absolute path of a folder that holds {name}")
    return path


def keep_to_one_core() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def write_problem(name: str, given: str, answer: str) -> None:
    Path(name).mkdir()
    Path(name, "1.in").write_text(given)
    Path(name, "1.out").write_text(answer)


def random_lines(count: int, width: int, bound: int) -> str:
    return "".join(" ".join(str(random.randrange(bound)) for _ in range(width)) + "\n" for _ in range(count))


def plain_run_ms(program: str, given: Path, output: Path) -> float:
    output.unlink(missing_ok=True)
    with given.open() as stdin, output.open("w") as stdout:
        actions = [(os.POSIX_SPAWN_DUP2, stdin.fileno(), 0), (os.POSIX_SPAWN_DUP2, stdout.fileno(), 1)]
        start = time.perf_counter()
        os.waitpid(os.posix_spawn(program, [program], {"LC_ALL": "C"}, file_actions=actions), 0)
        return 1e3 * (time.perf_counter() - start)


def plain_row(title: str, source: Path, given: Path, rounds: int = 15) -> None:
    run([POND, "run", source, "--profile", "yosupo", "--input", given, "--keep", "plain", "--json"])
    output = given.with_name("output")
    plain_run_ms("./plain", given, output)
    problem = given.parent / f"{given.stem}-{source.stem}"
    problem.mkdir()
    os.link(given, problem / "1.in")
    os.link(output, problem / "1.out")
    ours, plain = [], []
    for _ in range(rounds):
        ours.append(pond("judge", source, "-p", problem, "--profile", "yosupo", "--runs", "1")["time_ns"] / 1e6)
        plain.append(plain_run_ms("./plain", given, output))
    ratio = statistics.median(a / b for a, b in zip(ours, plain))
    row(title, f"{statistics.median(ours):.1f} ms", f"{statistics.median(plain):.1f} ms", f"{ratio:.3f}")


def plain() -> None:
    """pond's time on the profile yosupo beside a plain run, on random inputs of the largest size."""
    keep_to_one_core()
    random.seed(1)
    prime = 998244353
    inputs = {
        "convolution_mod": "524288 524288\n" + random_lines(2, 524288, prime),
        "matrix_product": "1024 1024 1024\n" + random_lines(2048, 1024, prime),
        "many_aplusb": "1000000\n" + random_lines(1000000, 2, 10**18),
    }
    heading("Program", "pond", "Plain run", "Median ratio")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        for name, text in inputs.items():
            given = Path(folder, name + ".in")
            given.write_text(text)
            source = Path(f"{name}.cpp")
            run([POND, "gen", name, "-o", source])
            plain_row(f"`{name}`", source, given)


def piped_ms() -> float:
    start = time.perf_counter()
    questions, to_interactor = os.pipe()
    with subprocess.Popen(["./interactor"], stdin=questions, stdout=subprocess.PIPE) as interactor:
        subprocess.run(["./solution"], stdin=interactor.stdout, stdout=to_interactor, check=True)
    os.close(questions)
    os.close(to_interactor)
    return 1e3 * (time.perf_counter() - start)


def dialogue() -> None:
    """All of `pond judge --runs 1` on 100,000 exchanges, beside the two programs joined by pipes."""
    write_problem("echo", "", "")
    Path("echo/problem.toml").write_text('profile = "local"\ntime_limit = "10s"\ninteractor = "../interactor.c"\n')
    for name, text in {"interactor": ECHO_INTERACTOR, "solution": ECHO_SOLUTION}.items():
        Path(f"{name}.c").write_text(text)
        run(["gcc", "-O2", f"{name}.c", "-o", name])
    heading("Cores", "pond", "Plain pipes", "Median ratio")
    for cores in ("all", "one"):
        if cores == "one":
            keep_to_one_core()
        ours, piped = [], []
        for _ in range(6):
            start = time.perf_counter()
            run([POND, "judge", "solution.c", "-p", "echo", "--runs", "1"])
            ours.append(1e3 * (time.perf_counter() - start))
            piped.append(piped_ms())
        del ours[0], piped[0]  # that round compiles
        ratio = statistics.median(a / b for a, b in zip(ours, piped))
        row(cores, f"{statistics.median(ours):.0f} ms", f"{statistics.median(piped):.0f} ms", f"{ratio:.2f}")


def busy() -> None:
    """Twenty runs of a solution that needs half its time limit, among eight busy loops."""
    write_problem("empty", "", "")
    Path("half.c").write_text('int main() { for (long i = 0; i < 200000000; ++i) __asm__ volatile("" : "+r"(i)); }\n')
    heading("Profile", "Time limit", "Results of 20 runs")
    for profile in ("duck", "local"):
        judge = ["judge", "half.c", "-p", "empty", "--profile", profile]
        limit = f"{2 * pond(*judge)['time_ns'] // 10**6}ms"
        loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(8)]
        try:
            replies = [run([POND, *judge, "--runs", "1", "--time-limit", limit, "--json"], (0, 1, 3)) for _ in range(20)]
        finally:
            for loop in loops:
                loop.kill()
                loop.wait()
        results = Counter(json.loads(reply).get("verdict", "no verdict") for reply in replies)
        row(profile, limit, ", ".join(f"{count} {result}" for result, count in results.items()))


def record() -> None:
    """The memory of the mmmf4k record beside its result on duck.ac, and a probe under JudgeDuck's calls."""
    page = shared_file("record/mmmf4k-record.txt").read_text()
    source, _, results = page.rpartition("| Compilation")
    Path("record.cpp").write_text(source)
    judged = pond("judge", "record.cpp", "-p", "mmmf4k", "--runs", "1")
    megabytes, kilobytes = re.findall(r"(\d+)\sMB\s\+\s(\d+)\sKB", results)[-1]
    heading("Verdict", "Memory", "On duck.ac", "Page faults")
    row(judged["verdict"], f"{judged['memory_kb']} KB", f"{int(megabytes) * 1024 + int(kilobytes)} KB", judged["cases"][0]["page_faults"])

    run([POND, "probe", "mmmf4k", "--case", "n1024", "-o", "probe.cpp"])
    print("\nA probe on the profile duck:", pond("run", "probe.cpp", "--profile", "duck")["stdout"], end="")
    print(f"`pond judge` on the same case: {pond('judge', 'mmmf4k', '--case', 'n1024')['time_ns'] / 1e6:.3f} ms")


PARTS = (plain, dialogue, busy, record)
