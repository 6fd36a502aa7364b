"""What the zoo holds."""

from dataclasses import dataclass
from pathlib import Path

from lenet.models.folder import read_folder, read_record
from lenet.models.model import ModelName
from lenet.models.names import ALIASES, DEFAULT_MODEL, DEFAULT_READER, TINY_MODEL, shipped_models
from lenet.models.opening import locate, open_as
from lenet.models.record import ImageRecord, Record

FOR_REAL_WORK = {
    DEFAULT_MODEL: "one digit in a photo, a scan or a drawing",
    DEFAULT_READER: "whole numbers, cheques, tables and forms",
    TINY_MODEL: "one digit, on a microcontroller",
}
# The others in the order of their history, each with the year of its paper. None marks a recipe of ours.
HISTORY: dict[str, int | None] = {
    "denker1988.usps": 1988,
    "net1.usps320": 1989,
    "net2.usps320": 1989,
    "net3.usps320": 1989,
    "net4.usps320": 1989,
    "net5.usps320": 1989,
    "lenet1989.usps": 1989,
    "lenet1.usps": 1990,
    "lenet1.mnist": 1998,
    "lenet4.mnist": 1998,
    "lenet4-boosted.mnist": 1998,
    "lenet5.mnist": 1998,
    "lenet5.mnist-distorted": 1998,
    "lenet5.mnist-noisy": 1998,
    "lenet5.ascii": 1998,
    "lenet5-segmenter.strings": 1998,
    "lenet5-sdnn.strings": 1998,
    "lenet7.norb": 2004,
    "lenet5-modern.cifar10": 2023,
    "lenet5-wide.cifar10": 2023,
    "tree3.cifar10": 2023,
    "tree3.mnist": 2023,
    "lenet5.mnist-tuned": None,
    "lenet5-modern.mnist": None,
    "lenet5-wide.mnist": None,
    "lenet5-wide.photos": None,
}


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


def shipped_records() -> dict[Path, Record]:
    """By folder: first the models for real work, and then the others in the order of their history."""
    names = dict.fromkeys([*(ALIASES[alias] for alias in FOR_REAL_WORK), *HISTORY, *shipped_models()])
    return {shipped_models()[name]: read_record(shipped_models()[name]) for name in names}


def list_models() -> list[ModelSummary]:
    """The shipped models. Two test errors can be compared only if they were measured on the same images."""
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
        for folder, record in shipped_records().items()
    ]


def shipped_of(kind: type[Record]) -> list[str]:
    return [name for name, folder in shipped_models().items() if isinstance(read_record(folder), kind)]


def model_info(model: ModelName = DEFAULT_MODEL) -> Record:
    """The model's record, once all its files have passed their checks."""
    path = locate(model)
    if not path.is_dir():
        return open_as(path, ImageRecord).record
    return read_folder(path)[0] if (record := read_record(path)).sha256 else record
