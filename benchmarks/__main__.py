"""Runs one script, and then writes the results into the manual's tables and the models' cards.

python -m benchmarks NAME [ARGUMENT ...]
"""

import ast
import os
import subprocess
import sys
from pathlib import Path

FOLDERS = ("measurements", "claims", "tools")
REPORT = "report"


def scripts() -> dict[str, Path]:
    """The modules that can be run, by name. The others are their helpers."""
    modules = (path for folder in FOLDERS for path in sorted(Path(__file__).with_name(folder).glob("*.py")))
    return {path.stem: path for path in modules if "__main__" in path.read_text(encoding="utf-8")}


def usage() -> str:
    lines = [__doc__]
    for name, path in scripts().items():
        docstring = ast.get_docstring(ast.parse(path.read_text(encoding="utf-8"))) or ""
        lines.append(f"{path.parent.name:<13} {name:<19} {docstring.splitlines()[0]}")
    return "\n".join(lines)


def run(name: str, *arguments: str) -> None:
    """In a process of its own, since numpy's threads can only be limited before it loads."""
    module = f"benchmarks.{scripts()[name].parent.name}.{name}"
    one_core = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-m", module, *arguments], env=one_core)
    if done.returncode:
        sys.exit(done.returncode)


def main(words: list[str]) -> None:
    if not words or words[0] not in scripts():
        sys.exit(usage())
    run(*words)
    if words[0] != REPORT:
        run(REPORT)


if __name__ == "__main__":
    main(sys.argv[1:])
