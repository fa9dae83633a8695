"""Times the bundled solutions beside a rival's source, their peers, and the machine's limits."""

import argparse
import math
import os
import re
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import defaults
import library_checker
import mmmf4k
from common import ROOT, TOOLCHAINS, Command, heading, pond, row, run, scratch_workspace

JUDGE_COMPILER = TOOLCHAINS / "gcc-9.3.0/bin/x86_64-conda-linux-gnu-g++"
PYTORCH = TOOLCHAINS / "pytorch/bin/python"
PEERS = ROOT / "bench/peers"

Params = dict[str, float]


@dataclass
class Contest:
    source: str
    peer: str  # its file in peers/
    libraries: str
    limit: str  # "fma" or "copy"
    work: Callable[[Params], float]  # multiply-adds on vectors, or bytes to copy
    budget: str = "400ms"  # for several calls of ours
    exact: bool = True


def padded_bytes(p: Params) -> float:
    def side(size: str, *margins: str) -> float:
        return p[size] + sum(p.get(margin, p.get("margin", 0)) for margin in margins)

    return 4 * p.get("planes", 1) * side("h", "top", "bottom") * side("w", "left", "right")


# A copy of half the bytes that a solution must read and write makes as much traffic.
CONTESTS = [
    Contest("mmmf4k/fp32", "openblas_sgemm.cpp", "-lopenblas", "fma", lambda p: p["n"] ** 3 / 8, "1ms", False),
    Contest("mmmd1k", "openblas_dgemm.cpp", "-lopenblas", "fma", lambda p: p["n"] ** 3 / 4, exact=False),
    Contest("1001", "highway_vqsort.cpp", "-lhwy_contrib -lhwy", "copy", lambda p: 4 * p["n"], "7s"),
    Contest("1001a", "highway_vqsort.cpp", "-lhwy_contrib -lhwy", "copy", lambda p: 4 * p["n"]),
    Contest("1002", "flint_nmod_poly_mul.cpp", "-lflint -lgmp", "copy", lambda p: 4 * (p["n"] + p["m"]), "1500ms"),
    Contest("grid_sample", "pytorch_grid_sample.py", "", "copy", lambda p: 4 * p["h"] * p["w"] * (p["c"] + 1), "800ms", False),
    Contest("pad2d", "opencv_copy_make_border.cpp", "-lopencv_core", "copy", padded_bytes),
    Contest("transpose", "openblas_somatcopy.cpp", "-lopenblas", "copy", lambda p: 4 * p["rows"] * p["columns"]),
    Contest("broadcast_to", "tensors_broadcast_to.py", "", "copy", lambda p: 2 * (p["from"] + p["to"]), exact=False),
    Contest("pad2d_grad", "tensors_pad2d_grad.py", "", "copy", lambda p: padded_bytes(p) / 2 + 2 * p.get("planes", 1) * p["h"] * p["w"], exact=False),
    Contest("truncate_div", "tensors_truncate_div.py", "", "copy", lambda p: (4 if "divisor" in p else 6) * p["count"], "800ms", False),
]


def our_program(contest: Contest, profile: str, case: str) -> Command:
    pond("probe", contest.source, "--case", case, "--budget", contest.budget, "-o", "ours.cpp")
    compiler: str | Path = JUDGE_COMPILER if profile == "duck" and JUDGE_COMPILER.exists() else "g++"
    run([compiler, "-std=c++17", "-O2", "-static", *["-march=native"] * (profile == "local"), "ours.cpp", "-o", "ours"])
    return ["./ours"]


def peer_program(contest: Contest, problem: str, case: str, params: dict[str, str]) -> Command:
    if contest.peer.endswith(".cpp"):
        probe: Command = ["probe", PEERS / contest.peer, "-p", problem, "--profile", PEERS / "profile.toml"]
        pond(*probe, "--case", case, "--budget", contest.budget, "-o", "peer.cpp")
        run(["g++", "-std=c++17", "-O2", "-I/usr/include/opencv4", "peer.cpp", "-o", "peer", *contest.libraries.split()])
        return ["./peer"]
    source = pond("probe", f"{problem}/portable", "--case", case, "--budget", "1ns")["source"]
    Path("peer.cpp").write_text(
        source.replace("int main()", 'extern "C" void fill_arrays()', 1)
        + 'extern "C" char* array(int i) { return pond::harness::probe_arrays[i].data; }\n'
    )
    run(["g++", "-std=c++17", "-O2", "-shared", "-fPIC", "peer.cpp", "-o", "peer.so"])
    return [PYTORCH, "-B", PEERS / contest.peer, "./peer.so", *(f"{name}={value}" for name, value in params.items())]


def amount(value: str) -> float:
    """Of a parameter: a number, "true", or the elements of a shape such as 4x3."""
    return 1 if value == "true" else math.prod(map(float, value.split("x")))


def least_ms(output: str) -> float:
    return float(re.findall(r"least ([0-9.]+) ms", output)[-1])


def peer_rows(contest: Contest, rounds: int) -> None:
    """Warm calls, in processes that take turns. A turn counts with its fastest call, the least disturbed."""
    problem = pond("problems", contest.source.split("/")[0])
    for case in problem["cases"]:
        if case["role"] == "untimed" and contest.peer.endswith(".py"):
            run(peer_program(contest, problem["id"], case["name"], case["params"]))  # for its check
        if case["role"] != "timed":
            continue
        work = contest.work({name: amount(value) for name, value in case["params"].items()})
        programs: list[Command] = [
            our_program(contest, problem["profile"], case["name"]),
            peer_program(contest, problem["id"], case["name"], case["params"]),
            ["./limits", contest.limit, str(math.ceil(work))],
        ]
        times: list[list[float]] = [[], [], []]
        checksums = set()
        for turn in range(rounds):
            for i in sorted(range(3), reverse=turn % 2 == 1):
                output = run(["taskset", "-c", str(max(os.sched_getaffinity(0))), *programs[i]])
                times[i].append(least_ms(output))
                checksums.update(re.findall(r"checksum (\w+)", output))
        if contest.exact and len(checksums) != 1:
            sys.exit(f"{contest.source} and its peer disagree on {case['name']}")
        ratios, shares = ([other / own for own, other in zip(times[0], times[i])] for i in (1, 2))
        row(
            f"`{contest.source}` {case['name']}",
            f"{statistics.median(times[0]):.4g} ms",
            "NumPy or PyTorch" if contest.peer.startswith("tensors_") else contest.peer.split(".")[0].replace("_", " ", 1),
            f"{statistics.median(times[1]):.4g} ms",
            f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
            f"{statistics.median(shares):.0%} of {contest.limit}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="RIVAL|PROBLEM|PART", help=f"a rival's file for mmmf4k, problems, or {' or '.join(mmmf4k.PARTS)}; by default all problems")
    parser.add_argument("--rounds", type=int, default=5, help="turns of each peer")
    parser.add_argument("--budget", default="40s", help="for each comparison with the rival")
    parser.add_argument("--variants", default=mmmf4k.VARIANTS, help="of mmmf4k, to compare with the rival; `rival` is itself")
    parser.add_argument("--clone", type=Path, metavar="DIR", help="Library Checker's problem repository, for its real tests")
    parser.add_argument("--rivals", type=Path, metavar="DIR", help="holds a PROBLEM.cpp for each Library Checker problem")
    parser.add_argument("--baselines", type=Path, metavar="DIR", help="the same, with the sources of an earlier release")
    parser.add_argument("--defaults", action="store_true", help="only check that each problem's default is its fastest variant")
    parser.add_argument("--variant-budget", default="10s", help="for each comparison of a variant with its default")
    options = parser.parse_args()
    rivals = [Path(name).resolve() for name in options.names if Path(name).is_file()]
    problems = {name for name in options.names if not Path(name).is_file() and name not in mmmf4k.PARTS}
    contests = [each for each in CONTESTS if not options.names or each.source.split("/")[0] in problems]
    whole_programs = [name for name in library_checker.PROBLEMS if not options.names or name in problems]
    if unknown := problems - {each.source.split("/")[0] for each in contests} - set(whole_programs):
        parser.error(f"neither a file nor a bundled problem: {', '.join(unknown)}")
    if not options.defaults:
        print_times(options, rivals, contests, whole_programs)
    if options.defaults or not options.names:
        with scratch_workspace():
            if faster := defaults.faster_variants(problems, options.variant_budget):
                sys.exit(f"faster than the default: {', '.join(faster)}")


def print_times(options: argparse.Namespace, rivals: list[Path], contests: list[Contest], whole_programs: list[str]) -> None:
    if whole_programs and not library_checker.COMPILER.exists():
        print(f"{', '.join(whole_programs)}: skipped until `scripts/install-judge-compiler yosupo` has run", file=sys.stderr)
    elif whole_programs:
        clone, baselines, rival_folder = (folder and folder.resolve() for folder in (options.clone, options.baselines, options.rivals))
        with scratch_workspace():
            library_checker.print_table(whole_programs, clone, baselines, rival_folder)
    # One thread, and no page faults once the first call has grown the heap.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_=str(1 << 40))
    os.environ.update(OPENBLAS_CORETYPE="Haswell", ATEN_CPU_CAPABILITY="avx2")  # as on the judge
    with scratch_workspace():
        for rival in rivals:
            mmmf4k.rival_table(rival, options.variants.split(","), options.budget)
        for name, part in mmmf4k.PARTS.items():
            if name in options.names:
                part()
        if not contests:
            return
        run(["g++", "-O2", "-mavx2", "-mfma", ROOT / "bench/limits.cpp", "-o", "limits"])
        heading("Solution and case", "Time", "Peer", "Its time", "Ratio (range)", "Share of the limit")
        for contest in contests:
            if contest.peer.endswith(".py") and not PYTORCH.exists():
                print(f"{contest.source} is skipped: its peer needs conda-forge's pytorch-cpu in {PYTORCH.parents[1]}", file=sys.stderr)
            else:
                peer_rows(contest, options.rounds)


if __name__ == "__main__":
    main()
