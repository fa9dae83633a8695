"""Measures `pond boost`. scripts/bench-boost names the parts, and docs/figures.md has the figures."""

import argparse
import json
import random
import statistics
import tomllib
from pathlib import Path
from typing import Any

from common import ROOT, heading, pond, row, scratch_workspace

SEED = 31
REFERENCE_SOLUTIONS = 40
OTHER_SOLUTIONS = 20
PLAIN_SOLUTIONS = ["1001a/portable", "1002/portable", "mmmd1k/portable", "1001/portable", "mmmf4k/portable"]

Entry = tuple[str, list[str | Path]]  # a name, and the arguments that say what to boost


def problem_folders(clone: Path) -> list[Path]:
    found = (file.parent for file in clone.glob("*/*/info.toml"))
    return sorted((folder for folder in found if folder.parent.name != "test"), key=str)


def two_large_cases(folder: Path) -> list[str | Path]:
    """By their names, since to measure them would take making them all. Answers are compared without the checker."""
    tests = tomllib.loads((folder / "info.toml").read_text())["tests"]
    names = [f"{Path(test['name']).stem}_{index:02}" for test in tests for index in range(test["number"])]
    words = ["max_random", "max_max", "max", "large", "big", "random", ""]
    ranked = [name for word in words for name in (names if word else reversed(names)) if word in name]
    first, second = list(dict.fromkeys(ranked))[:2]
    return ["--case", first, "--case", second, "--tolerance", "0"]


def folder_for_params(folder: Path) -> Path:
    """One in which both "params.h" and "../params.h" are the problem's. A few solutions include that."""
    params = tomllib.loads((folder / "info.toml").read_text()).get("params", {})
    spelled = {name: f"(long long){value}" if isinstance(value, int) else json.dumps(value) for name, value in params.items()}
    inner = Path("params", folder.name, "sol")
    inner.mkdir(parents=True)
    for place in (inner, inner.parent):
        (place / "params.h").write_text("".join(f"#define {name} {value}\n" for name, value in spelled.items()))
    return inner


def entries(part: str, clone: Path, quick: bool) -> list[Entry]:
    def on(folder: Path, source: Path) -> Entry:
        headers: list[str | Path] = ["-I", folder, "-I", folder_for_params(folder)]
        return folder.name, [source, "-p", folder, *headers, *(two_large_cases(folder) if quick else [])]

    folders = problem_folders(clone)
    if part in ("reference", "others"):
        drawn = random.Random(SEED).sample(folders, REFERENCE_SOLUTIONS)
        if part == "others":
            drawn = random.Random(SEED).sample([each for each in folders if each not in drawn], OTHER_SOLUTIONS)
        return [on(folder, folder / "sol/correct.cpp") for folder in drawn]
    if part == "streams":
        by_name = {folder.name: folder for folder in folders}
        return [on(by_name[file.stem], file) for file in sorted((ROOT / "bench/streams").glob("*.cpp"))]
    names = PLAIN_SOLUTIONS if part == "plain" else [problem["id"] for problem in pond("problems")]
    return [(name, [name]) for name in names]


def report(name: str, boosted: Any) -> float:
    gain = 1 / float(boosted["ratio"]) if boosted["file"] else 1.0
    interval = f"{1 / boosted['high']:.2f} to {1 / boosted['low']:.2f}" if boosted["file"] and boosted["low"] else ""
    kept = ", ".join(f"{step['name']} {1 / step['ratio']:.2f}" for step in boosted["steps"] if step["kept"])
    dropped = "; ".join(
        f"{step['name']}: {step['reason']}"
        for step in boosted["steps"]
        if not step["kept"] and step["name"] not in ("start", "isa") and "on request" not in step["reason"]
    )
    original = boosted["original"]
    before = f"{original['time_ns'] / 1e6:.2f} ms" if original["verdict"] == "Accepted" else original["verdict"]
    row(name, before, f"{gain:.2f}", interval, f"{boosted['spent_ns'] / 1e9:.0f} s", kept, dropped)
    return gain


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to pond boost.", allow_abbrev=False)
    parser.add_argument("part", choices=["reference", "others", "streams", "plain", "defaults"])
    parser.add_argument("clone", type=Path, help="of yosupo06/library-checker-problems")
    parser.add_argument("--quick", action="store_true", help="two large cases of each Library Checker problem")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these problems of the part")
    arguments, flags = parser.parse_known_args()
    clone = arguments.clone.resolve()
    heading("Source", "Before", "Times as fast", "99% interval", "Took", "Kept", "Dropped")
    gains = []
    with scratch_workspace():
        for name, source in entries(arguments.part, clone, arguments.quick):
            if arguments.only and name not in arguments.only:
                continue
            boosted = pond("boost", *source, "-o", "boosted.cpp", *flags)
            if arguments.part in ("reference", "others") and boosted["original"]["verdict"] == "Compile Error":
                boosted = pond("boost", *source, "-o", "boosted.cpp", *flags, "--lang", "cpp17")  # as its problem builds it
            gains.append(report(name, boosted))
    print(f"\nGeometric mean of {len(gains)}: {statistics.geometric_mean(gains):.2f}")


if __name__ == "__main__":
    main()
