"""The loss and the held-out error of each epoch."""

import csv
from collections.abc import Callable, Iterable
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from lenet.files import write_atomically

COLUMNS = ("stage", "epoch", "loss", "held_out_error")
HeldOutError = Callable[[], float]


def _as_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    csv.writer(text := StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def error_on(network: nn.Module, inputs: Tensor, labels: Tensor) -> HeldOutError:
    """Inputs of uint8 are taken as 0 to 255."""

    def error() -> float:
        scale = 255 if inputs.dtype == torch.uint8 else 1
        best = torch.cat([network(batch / scale).argmax(1) for batch in inputs.split(250)])
        return float((best != labels).float().mean())

    return error


def _plot(rows: list[list[str]]) -> bytes:
    """The epochs of several stages follow each other."""
    from matplotlib.figure import Figure  # It is slow to load, and only the end of a run needs it.
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    figure = Figure(figsize=(8.4, 2.9), layout="constrained")
    for column, title, axes in zip((2, 3), ("loss", "held-out error"), figure.subplots(1, 2), strict=True):
        points = {epoch: float(row[column]) for epoch, row in enumerate(rows, 1) if row[column]}
        axes.plot(list(points), list(points.values()), ".-")
        axes.set(title=title if points else f"this recipe measures no {title}", xlabel="epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.savefig(content := BytesIO(), format="png", metadata={"Software": None})
    return content.getvalue()


def history_files(workspace: Path) -> dict[str, bytes]:
    """Of all stages, in the order in which they ran."""
    tables = sorted(workspace.glob("*.csv"), key=lambda path: path.stat().st_mtime_ns)
    rows = [row for table in tables for row in csv.reader(table.read_text().splitlines())]
    return {"history.csv": _as_csv([COLUMNS, *rows]), "history.png": _plot(rows)}


class History:
    """Of one stage. It is a part of the stage's checkpoint, and keeps a table beside that."""

    def __init__(self, network: nn.Module, checkpoint: Path, held_out_error: HeldOutError | None) -> None:
        self._network, self._table = network, checkpoint.with_suffix(".csv")
        self._held_out_error = held_out_error
        self._rows: list[list[Any]] = []
        self._total, self._count = 0.0, 0

    def add(self, loss: float) -> None:
        self._total, self._count = self._total + loss, self._count + 1

    def end_epoch(self) -> None:
        was_training = self._network.training
        self._network.eval()
        with torch.no_grad():
            error = round(self._held_out_error(), 6) if self._held_out_error else ""
        self._network.train(was_training)
        self._rows.append([self._table.stem, len(self._rows) + 1, round(self._total / self._count, 6), error])
        self._total, self._count = 0.0, 0
        write_atomically(self._table, _as_csv(self._rows))

    def state_dict(self) -> dict[str, Any]:
        return {"rows": self._rows, "total": self._total, "count": self._count}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._rows, self._total, self._count = state["rows"], state["total"], state["count"]
