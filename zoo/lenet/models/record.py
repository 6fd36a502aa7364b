"""The model record: what config.json holds. docs/model-folders.md describes the format."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from lenet.errors import ModelError, UsageError
from lenet.models.schema import parse

FORMAT_VERSION = 1
RUBBISH, GAP = "rubbish", "gap"
FINETUNE = "finetune"  # the recipe of a model that a user adapted
MAX_LABELS, MAX_SIZE = 500, 1024

Method = Literal["sweep", "segment"]


@dataclass(frozen=True)
class Framing:
    """How the front end presents a character to the network."""

    size: int  # the side of the input, in pixels
    box: float  # the character's longer side within it
    centre: Literal["mass", "box"]
    surroundings: float  # how much remains of marks that the front end takes for rules or dust, from 0 to 1

    def __post_init__(self) -> None:
        if not 0 < self.size <= MAX_SIZE:
            raise ValueError(f"the size must be from 1 to {MAX_SIZE}")


@dataclass(frozen=True)
class StripGeometry:
    """How a line of writing is presented to a reader's network, as a strip 32 pixels high."""

    digit_height: float  # in pixels
    stretch: float  # how much wider the writing is drawn

    def __post_init__(self) -> None:
        if not (8 <= self.digit_height <= 32 and 0.25 <= self.stretch <= 4):
            raise ValueError("the digit height must be from 8 to 32, and the stretch from 0.25 to 4")


@dataclass(frozen=True)
class LayerRow:
    name: str
    kind: str
    shape: tuple[int, ...]
    parameters: int
    connections: int


@dataclass(frozen=True)
class Training:
    recipe: str
    seed: int
    settings: dict[str, Any]


@dataclass(frozen=True)
class Threshold:
    """A row of the error-reject table."""

    margin: float
    accepted: int
    wrong: int
    error_bound: float  # with 95% confidence


@dataclass(frozen=True)
class Calibration:
    data: str
    images: int
    temperature: float
    default_margin: float | None  # None rejects nothing
    table: tuple[Threshold, ...]

    def __post_init__(self) -> None:
        if self.temperature <= 0 or self.images <= 0 or not self.table:
            raise ValueError("the calibration is empty, or its temperature is not positive")

    @property
    def tightest_limit(self) -> float:
        return min(row.error_bound for row in self.table)

    def threshold_for(self, max_error: float) -> Threshold | None:
        """The row that accepts the most and still keeps the limit."""
        rows = (row for row in self.table if row.error_bound <= max_error)
        return min(rows, key=lambda row: row.margin, default=None)


@dataclass(frozen=True)
class Measurement:
    data: str
    metric: str
    count: int
    total: int

    @property
    def fraction(self) -> float:
        return self.count / max(self.total, 1)


@dataclass(frozen=True)
class Credit:
    data: str
    makers: str
    terms: str


@dataclass(frozen=True)
class Notes:
    """The prose of a model's card."""

    use: str = ""
    fidelity: tuple[str, ...] = ()
    failures: tuple[str, ...] = ()
    credits: tuple[Credit, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _Record:
    name: str
    description: str
    architecture: str
    arguments: dict[str, Any]
    layers: tuple[LayerRow, ...]
    labels: tuple[str, ...]
    rubbish_class: bool
    dataset: str
    training: Training
    test_error: float | None = None
    paper_error: float | None = None
    results: tuple[Measurement, ...] = ()
    notes: Notes = Notes()
    activation_ranges: dict[str, tuple[float, ...]] = field(default_factory=dict)
    licence: str = "mit"  # the Hub's identifier
    training_files: tuple[str, ...] = ()  # the SHA-256 of each of the user's images that it learned from
    sha256: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A downloaded record must not make us build a huge network.
        if not 0 < len(self.labels) <= MAX_LABELS or len(set(self.classes)) < max(len(self.classes), 2):
            raise ValueError(f"it needs from 2 to {MAX_LABELS} classes, all different")
        if any(type(value) is not int or not 0 < value <= MAX_SIZE for value in self.arguments.values()):
            raise ValueError(f"each of the arguments must be a whole number from 1 to {MAX_SIZE}")

    @property
    def has_weights(self) -> bool:
        return self.test_error is not None or bool(self.sha256)

    @property
    def classes(self) -> tuple[str, ...]:
        """A name for each column of `scores`."""
        return (*self.labels, RUBBISH) if self.rubbish_class else self.labels

    @property
    def parameters(self) -> int:
        return sum(layer.parameters for layer in self.layers)

    @property
    def connections(self) -> int:
        return sum(layer.connections for layer in self.layers)

    def layer_table(self) -> list[tuple[str, ...]]:
        """As text, between a header and the totals."""
        rows = [
            (row.name, row.kind, "x".join(map(str, row.shape)), f"{row.parameters:,}", f"{row.connections:,}")
            for row in self.layers
        ]
        total = ("total", "", "", f"{self.parameters:,}", f"{self.connections:,}")
        return [("Layer", "Kind", "Output", "Parameters", "Connections"), *rows, total]

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=1) + "\n"


@dataclass(frozen=True, kw_only=True)
class ModelRecord(_Record):
    """A model that reads a character from an image."""

    framing: Framing
    calibration: Calibration

    @property
    def input_shape(self) -> tuple[int, ...]:
        return 1, self.framing.size, self.framing.size


@dataclass(frozen=True, kw_only=True)
class NetworkRecord(_Record):
    """A network that reads no characters, and so has no front end and no reject rule."""

    input_shape: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class ReaderRecord(_Record):
    """A model that reads lines of characters."""

    input_shape: tuple[int, ...]  # a sweep takes any width from this one up
    method: Method
    strip: StripGeometry
    calibration: Calibration

    @property
    def classes(self) -> tuple[str, ...]:
        return *self.labels, GAP, RUBBISH


Record = ModelRecord | ReaderRecord | NetworkRecord


def input_axes(record: Record) -> str:
    """Those of `ink` after the batch, in words."""
    *sides, width = map(str, record.input_shape)
    return ", ".join(
        [*sides, "W" if isinstance(record, ReaderRecord) and record.method == "sweep" else width]
    )


def record_from(fields: object, origin: object) -> Record:
    """Raises ValueError where a field is missing or wrong."""
    if not isinstance(fields, dict) or type(version := fields.get("format_version")) is not int:
        raise ModelError(f"{origin} is not a lenet model: it states no format_version")
    if version > FORMAT_VERSION:
        raise ModelError(f"{origin} has format version {version}; upgrade lenet-zoo to open it")
    if "strip" in fields:
        return parse(ReaderRecord, fields)
    return parse(NetworkRecord, fields) if "input_shape" in fields else parse(ModelRecord, fields)


def reading_images(record: Record) -> ModelRecord | ReaderRecord:
    if isinstance(record, NetworkRecord):
        lacks = "" if record.has_weights else "has no weights, and "
        raise UsageError(f"{record.name} {lacks}does not read characters")
    return record


def reading_characters(record: Record) -> ModelRecord:
    if isinstance(record := reading_images(record), ReaderRecord):
        raise UsageError(
            f"{record.name} reads whole numbers, with `lenet read`; this needs a character model"
        )
    return record


def reading_lines(record: Record) -> ReaderRecord:
    if isinstance(record := reading_images(record), ModelRecord):
        raise UsageError(
            f"{record.name} reads one character, with `lenet classify`; for whole numbers take `numbers`"
        )
    return record
