"""What the zoo holds."""

from dataclasses import dataclass

from lenet.models.folder import read_folder, read_record
from lenet.models.model import ModelName
from lenet.models.names import DEFAULT_MODEL, shipped_models
from lenet.models.opening import locate, open_as
from lenet.models.record import ImageRecord, Record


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
    path: str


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


def shipped_of(kind: type[Record]) -> list[str]:
    return [name for name, folder in shipped_models().items() if isinstance(read_record(folder), kind)]


def model_info(model: ModelName = DEFAULT_MODEL) -> Record:
    """The model's record, once all its files have passed their checks."""
    path = locate(model)
    if not path.is_dir():
        return open_as(path, ImageRecord).record
    return read_folder(path)[0] if (record := read_record(path)).sha256 else record
