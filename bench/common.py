"""What the benchmarks share: running pond in a scratch folder, and printing Markdown tables."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
POND = Path(os.environ.get("POND_BUILD", ROOT / "build")).resolve() / "pond"
TOOLCHAINS = Path(os.environ.get("XDG_DATA_HOME", Path.home() / ".local/share")) / "pond/toolchains"

Command = list[str | Path]


def run(command: Command, allowed: tuple[int, ...] = (0,)) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in allowed:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr}{result.stdout}")
    return result.stdout


def pond(*arguments: str | Path) -> Any:
    """The JSON of a command that may find a fault, but must not fail."""
    return json.loads(run([POND, *arguments, "--json"], (0, 1)))


def library_checker_problem(name: str) -> Path:
    """From the clone of Library Checker's problems that $POND_LIBRARY_CHECKER names."""
    found = list(Path(os.environ.get("POND_LIBRARY_CHECKER", "/nonexistent")).glob(f"*/{name}"))
    if not found:
        sys.exit("set POND_LIBRARY_CHECKER to the absolute path of a clone of Library Checker's problems")
    return found[0]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


@contextmanager
def scratch_workspace() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path(".pond").mkdir()
        yield
