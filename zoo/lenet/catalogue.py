"""What the zoo holds."""

from dataclasses import dataclass

from lenet.model import TORCH_WEIGHTS, ModelName, open_model, read_checked, read_record
from lenet.names import DEFAULT_MODEL, shipped_models
from lenet.record import ModelRecord


@dataclass(frozen=True)
class ModelSummary:
    """The fields are the keys of `lenet list --json`."""

    name: str
    architecture: str
    parameters: int
    connections: int
    dataset: str
    test_error: float | None
    paper_error: float | None
    path: str | None


def list_models() -> list[ModelSummary]:
    records = {folder: read_record(folder) for folder in shipped_models().values()}
    return [
        ModelSummary(
            record.name,
            record.architecture,
            record.parameters,
            record.connections,
            record.dataset,
            record.test_error,
            record.paper_error,
            str(folder),
        )
        for folder, record in records.items()
    ]


def model_info(model: ModelName = DEFAULT_MODEL) -> ModelRecord:
    """The model's record, once all its files have passed their checks."""
    opened = open_model(model)
    if opened.path.is_dir():
        read_checked(opened.path, TORCH_WEIGHTS, opened.record)
    return opened.record
