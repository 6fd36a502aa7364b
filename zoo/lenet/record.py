"""The model record: what config.json holds. docs/model-folders.md describes the format."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from lenet.errors import ModelError
from lenet.schema import parse

FORMAT_VERSION = 1
RUBBISH = "rubbish"


@dataclass(frozen=True)
class Framing:
    """How the front end presents a character to the network."""

    size: int  # the side of the input, in pixels
    box: float  # the character's longer side within it
    centre: Literal["mass", "box"]
    surroundings: float  # how much remains of marks that the front end takes for rules or dust, from 0 to 1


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


@dataclass(frozen=True)
class ModelRecord:
    name: str
    description: str
    architecture: str
    arguments: dict[str, Any]
    layers: tuple[LayerRow, ...]
    labels: tuple[str, ...]
    rubbish_class: bool
    framing: Framing
    dataset: str
    training: Training
    calibration: Calibration
    test_error: float | None = None
    paper_error: float | None = None
    results: tuple[Measurement, ...] = ()
    notes: Notes = Notes()
    activation_ranges: dict[str, tuple[float, ...]] = field(default_factory=dict)
    sha256: dict[str, str] = field(default_factory=dict)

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

    @classmethod
    def from_fields(cls, fields: object, origin: object) -> "ModelRecord":
        """Raises ValueError where a field is missing or wrong."""
        version = fields.get("format_version") if isinstance(fields, dict) else None
        if type(version) is not int:
            raise ModelError(f"{origin} is not a lenet model: it states no format_version")
        if version > FORMAT_VERSION:
            raise ModelError(f"{origin} has format version {version}; upgrade lenet-zoo to open it")
        return parse(cls, fields)
