"""Where the benchmarks find their data and keep their results."""

import json
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lenet.data.sources import find
from lenet.files import write_atomically
from lenet.inference.streaming import usable_cores

RESULTS = Path(__file__).with_name("results")
LENET = Path(sys.executable).with_name("lenet")
ROOT = Path(__file__).parent.parent
PICTURES = ROOT / "docs" / "pictures"
SAMPLE = ROOT / "examples" / "digit.png"
AMOUNTS, TABLE = SAMPLE.with_name("amounts.jpg"), SAMPLE.with_name("table.jpg")


def data_path(name: str) -> Path:
    return find(name) or sys.exit(f"{name} is missing; put it under LENET_DATA (see docs/results/index.md)")


def machine() -> str:
    cpu = next(
        line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")
    )
    software = f"Python {platform.python_version()}, onnxruntime {version('onnxruntime')}"
    cores = f"{usable_cores()} cores" if usable_cores() > 1 else "one core"
    return f"{cpu.partition(': ')[2]}, {cores}, {software}"


def plain_environment() -> dict[str, str]:
    """Without a developer's tuning variables, and with every process's telemetry off."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("OMP_", "OPENBLAS_", "MALLOC_", "PYTHON"))
    }
    return kept | {"ORT_DISABLE_TELEMETRY": "1"}


def save(name: str, result: dict[str, Any]) -> None:
    text = json.dumps(result, indent=1) + "\n"
    write_atomically(RESULTS / f"{name}.json", text.encode())
    print(text, end="")


def load(name: str) -> Any:
    return json.loads((RESULTS / f"{name}.json").read_text())


def plot(name: str, panels: dict[str, Any], log_amounts: bool = False) -> None:
    """Each panel has its `amounts`, and the `errors` of each model at those."""
    from matplotlib.figure import Figure

    figure = Figure((max(3.0 * len(panels), 8), 3.2), layout="constrained")
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, panel) in zip(row, panels.items(), strict=True):
        for label, errors in panel["errors"].items():
            axes.semilogy(panel["amounts"], [100 * error for error in errors], ".-", label=label)
        axes.set_xlabel(title)
        axes.yaxis.set_major_formatter("{x:g}%")
        if log_amounts:
            axes.set_xscale("log")
            axes.set_xticks(panel["amounts"], [f"{amount:,}" for amount in panel["amounts"]])
            axes.set_xticks([], minor=True)
            axes.yaxis.set_minor_formatter("{x:g}%")
            axes.legend(frameon=False)
        axes.grid(alpha=0.3, which="both")
    row[0].set_ylabel("error")
    if not log_amounts:
        figure.legend(*row[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(PICTURES / f"{name}.png", dpi=90, metadata={"Software": None})
