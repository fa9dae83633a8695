"""How well `pond inspect` names a cost, and how its split between user and kernel compares with perf's."""

import random
import time
from pathlib import Path

from common import POND, ROOT, heading, pond, row, run


def planted_costs() -> None:
    numbers = random.Random(1).choices(range(10**8, 10**9), k=100_000)
    Path("digits").mkdir()
    Path("digits/1.in").write_text("".join(f"{number}\n" for number in numbers))
    Path("digits/1.out").write_text("".join(f"{number % 10}\n" for number in numbers))
    heading("Planted", "First advice", "Its cost", "Time", "`inspect` takes")
    for program in sorted((ROOT / "bench/costs").glob("*.cpp")):
        source = (program, "-p", "digits", "--profile", "yosupo")
        pond("judge", *source, "--runs", "1")
        start = time.monotonic()
        found = pond("inspect", *source)
        seconds = time.monotonic() - start
        first = found["advice"][0]
        row(program.stem, first["kind"], f"{first['cost_ns'] / 1e6:.1f} ms", f"{found['time_ns'] / 1e6:.1f} ms", f"{seconds:.1f} s")


def kernel_share_by_perf(source: str, case: str) -> float:
    """Of `pond judge`'s runs. perf watches the whole machine, so that it sees the exec and the exit too."""
    judge = (POND, "judge", source, "--case", case, "--runs", "20")
    run(["perf", "record", "-o", "perf.data", "-a", "-e", "cpu-clock", "-F", "5000", "--", *judge])
    modes = run(["perf", "script", "-i", "perf.data", "--comms", "output", "-F", "comm,misc"]).split()
    return modes.count("K") / (modes.count("K") + modes.count("U"))


def kernel_share() -> None:
    heading("Solution", "Kernel, by `inspect`", "Kernel, by `perf`", "The parts' sum", "`pond judge`")
    for source in ("convolution_mod", "many_aplusb", "staticrmq"):
        found = pond("inspect", source, "--no-counts")
        judged = pond("judge", source, "--case", found["case"], "--runs", "15")
        total = sum(part["time_ns"] for part in found["breakdown"]["parts"])
        shares = (found["breakdown"]["kernel_ns"] / total, kernel_share_by_perf(source, found["case"]))
        row(source, *(f"{share:.1%}" for share in shares), f"{total / 1e6:.2f} ms", f"{judged['time_ns'] / 1e6:.2f} ms")


PARTS = (planted_costs, kernel_share)
