"""The model record: what config.json holds. docs/reference/model-folders.md describes the format."""

import json
import math
import re
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, ClassVar, Literal, TypeVar

import msgspec

from lenet.errors import ModelError, UsageError

FORMAT_VERSION = 1
RUBBISH, GAP = "rubbish", "gap"
FINETUNE = "finetune"  # the recipe of a model that a user adapted
CUSTOM = "custom"  # a user's own data set, architecture or training
UNMEASURED = "unlabelled images, on which no error could be measured"
NO_LICENCE = "unknown"  # as the Hub calls it. Only its maker can give a model of their own one.
MAX_LABELS, MAX_SIZE = 500, 1024
STRIP_LIMITS = {"digit_height": (8, 32), "stretch": (0.25, 4), "reach": (0.01, 4)}

# What a file's figures must be. They are checked as it is read.
Count = Annotated[int, msgspec.Meta(ge=0, le=10**15)]
Side = Annotated[int, msgspec.Meta(gt=0, le=10**6)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Margin = Annotated[float, msgspec.Meta(ge=0, le=3.41e38)]  # It must fit a float32.
Content = Literal["ink", "grey", "colour", "stereo"]
Method = Literal["sweep", "segment"]


@dataclass(frozen=True)
class Framing:
    """How the front end presents a character to the network."""

    size: int  # the side of the input, in pixels
    box: Annotated[float, msgspec.Meta(gt=0, le=MAX_SIZE)]  # the character's longer side within it
    centre: Literal["mass", "box"]
    surroundings: Share  # how much remains of marks that the front end takes for rules or dust
    # Only ink is found and framed. The others are the whole picture; a stereo pair lies side by side in it.
    content: Content = "ink"

    def __post_init__(self) -> None:
        if not 0 < self.size <= MAX_SIZE:
            raise ValueError(f"the size must be from 1 to {MAX_SIZE}")

    @classmethod
    def whole(cls, size: int, content: Content) -> "Framing":
        return cls(size, box=size, centre="box", surroundings=1, content=content)

    @property
    def is_like_mnist(self) -> bool:
        return self.centre == "mass"

    @property
    def shape(self) -> tuple[int, int, int]:
        return {"colour": 3, "stereo": 2}.get(self.content, 1), self.size, self.size


@dataclass(frozen=True)
class StripGeometry:
    """How a line of writing is presented to a reader's network, as a strip 32 pixels high."""

    digit_height: float  # in pixels
    stretch: float  # how much wider the writing is drawn
    reach: float = 1.2  # how far it runs past its line, in line heights: a point or a minus may stand there
    # Where the darkest ink is looked for. Over the whole strip, a bezel would make a faint display vanish.
    contrast: Literal["strip", "line"] = "strip"

    def __post_init__(self) -> None:
        for name, (low, high) in STRIP_LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise ValueError(f"the {name.replace('_', ' ')} must be from {low} to {high}")


@dataclass(frozen=True)
class LayerRow:
    """A row of `lenet info`."""

    name: str
    kind: str
    shape: tuple[Side, ...]
    parameters: Count
    connections: Count


@dataclass(frozen=True)
class Training:
    """How the weights were made."""

    recipe: str
    seed: int
    settings: dict[str, Any]
    commit: str | None = None  # of this repository, whose recipe gives these weights
    data: dict[str, str] = field(default_factory=dict)  # the SHA-256 of each file, by its path
    models: dict[str, str] = field(default_factory=dict)  # the same for the models that it learned from


@dataclass(frozen=True)
class Threshold:
    """A row of the error-reject table."""

    margin: Margin
    accepted: Count
    wrong: Count
    error_bound: Annotated[float, msgspec.Meta(gt=0, le=1)]  # with 95% confidence


@dataclass(frozen=True)
class Calibration:
    """What turns scores into a confidence and a verdict, and the images that it was fitted on."""

    data: str
    images: Count
    temperature: Annotated[float, msgspec.Meta(ge=1e-6, le=1e6)]
    default_margin: Margin | None  # None rejects nothing
    table: tuple[Threshold, ...]

    def __post_init__(self) -> None:
        if not self.images or not self.table:
            raise ValueError("the calibration is empty")

    @classmethod
    def unmeasured(cls, temperature: float, default_margin: float | None, images: int) -> "Calibration":
        """It promises nothing."""
        return cls(
            UNMEASURED, images, temperature, default_margin, (Threshold(default_margin or 0, 0, 0, 1.0),)
        )

    @property
    def tightest_limit(self) -> float:
        return min(row.error_bound for row in self.table)

    def threshold_for(self, max_error: float) -> Threshold | None:
        """The row that accepts the most and still keeps the limit."""
        rows = (row for row in self.table if row.error_bound <= max_error)
        return min(rows, key=lambda row: row.margin, default=None)


@dataclass(frozen=True)
class Measurement:
    """A count of images, out of a total."""

    data: str
    metric: str
    count: Count
    total: Count

    @property
    def fraction(self) -> float:
        return self.count / max(self.total, 1)


@dataclass(frozen=True)
class Credit:
    """Who made a data set, and on what terms."""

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
class Record(ABC):
    """What every kind of model states about itself."""

    task: ClassVar[str] = "image-classification"  # as the Hub calls it

    name: str
    description: str
    architecture: str
    arguments: dict[str, Any]
    layers: tuple[LayerRow, ...]
    labels: tuple[str, ...]
    rubbish_class: bool
    dataset: str
    training: Training
    test_error: Share | None = None
    paper_error: Share | None = None
    results: tuple[Measurement, ...] = ()
    notes: Notes = Notes()
    activation_ranges: dict[str, tuple[float, ...]] = field(default_factory=dict)
    licence: str = "mit"  # the Hub's identifier
    training_files: tuple[str, ...] = ()  # the SHA-256 of each of the user's images that it learned from
    # Which front end the calibration is for. Every file that names none has version 1.
    frontend_version: Side = 1
    sha256: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A downloaded record must not make us build a huge network.
        if not 0 < len(self.labels) <= MAX_LABELS or len(set(self.classes)) < max(len(self.classes), 2):
            raise ValueError(f"it needs from 2 to {MAX_LABELS} classes, all different")
        if any(type(value) is not int or not 0 < value <= MAX_SIZE for value in self.arguments.values()):
            raise ValueError(f"each of the arguments must be a whole number from 1 to {MAX_SIZE}")

    @property
    @abstractmethod
    def purpose(self) -> str:
        """What to tell someone who wants it for something else."""

    @property
    @abstractmethod
    def input_axes(self) -> str:
        """Those of `ink` after the batch, in words."""

    @property
    def takes_pictures(self) -> bool:
        """Whole pictures, and not ink on paper."""
        return False

    @property
    def input_levels(self) -> str:
        return "from 0 for black to 1 for white" if self.takes_pictures else "from 0 for paper to 1 for ink"

    def as_a(self, kind: "type[Kind]") -> "Kind":
        if not isinstance(self, kind):
            raise UsageError(f"{self.name} {self.purpose}")
        return self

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

    def to_fields(self) -> dict[str, Any]:
        """Without the optional keys that say nothing, so that a folder is written back as it was."""
        unsaid: list[object] = [("content", "ink"), ("commit", None), ("data", {}), ("models", {})]
        unsaid.append(("takes_several", False))
        return asdict(self, dict_factory=lambda pairs: dict(each for each in pairs if each not in unsaid))

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **self.to_fields()}, indent=1) + "\n"


Kind = TypeVar("Kind", bound=Record)


@dataclass(frozen=True, kw_only=True)
class NetworkRecord(Record):
    """A network that reads no characters, and so has no front end and no reject rule."""

    input_shape: tuple[Side, ...]

    @property
    def purpose(self) -> str:
        return f"{'' if self.has_weights else 'has no weights, and '}does not read characters"

    @property
    def input_axes(self) -> str:
        return ", ".join(map(str, self.input_shape))


@dataclass(frozen=True, kw_only=True)
class ImageRecord(Record):
    """A model that reads images, through a front end, and may reject them."""

    calibration: Calibration

    @property
    def frontend_kind(self) -> object:
        """Equal for two models whose front ends do the same."""
        return type(self), self.frontend_version


@dataclass(frozen=True, kw_only=True)
class ModelRecord(ImageRecord):
    """A model that reads a character from an image."""

    framing: Framing
    takes_several: bool = False  # Its characters come in pieces, so its front end must not count them.

    @property
    def purpose(self) -> str:
        return "reads one character, with `lenet classify`; for whole numbers take `numbers`"

    @property
    def input_shape(self) -> tuple[int, ...]:
        return self.framing.shape

    @property
    def input_axes(self) -> str:
        return ", ".join(map(str, self.input_shape))

    @property
    def takes_pictures(self) -> bool:
        return self.framing.content != "ink"

    @property
    def is_for_microcontrollers(self) -> bool:
        """Its LiteRT file is int8 throughout."""
        return self.architecture == "lenet-tiny"

    @property
    def margin_in_int8_steps(self) -> int:
        """The default margin, where 256 levels span the scores' range."""
        low, high = self.activation_ranges.get("scores", (0, 255))
        return math.ceil((self.calibration.default_margin or 0) * 255 / (max(high, 0) - min(low, 0) or 1))

    @property
    def frontend_kind(self) -> object:
        return self.framing, self.frontend_version


@dataclass(frozen=True, kw_only=True)
class ReaderRecord(ImageRecord):
    """A model that reads lines of characters."""

    task = "image-to-text"

    input_shape: tuple[Side, Side, Side]  # a sweep takes any width from this one up
    method: Method
    strip: StripGeometry

    @property
    def purpose(self) -> str:
        return "reads whole numbers, with `lenet read`; this needs a character model"

    @property
    def input_axes(self) -> str:
        maps, height, width = self.input_shape
        return f"{maps}, {height}, {'W' if self.method == 'sweep' else width}"

    @property
    def classes(self) -> tuple[str, ...]:
        return *self.labels, GAP, RUBBISH


def _finite(figure: str) -> float:
    if not math.isfinite(float(figure)):
        raise ValueError(f"it holds the figure {figure}")
    return float(figure)


def parse_json(text: str | bytes) -> Any:
    """Not msgspec's, which refuses the stand-ins for undecodable bytes that a folder's name may leave."""
    return json.loads(text, parse_float=_finite, parse_constant=_finite)


def record_from(fields: object, origin: object) -> Record:
    """Raises ValueError where a field is missing or wrong. Unknown ones are ignored, for later releases."""
    if not isinstance(fields, dict) or type(version := fields.get("format_version")) is not int:
        raise ModelError(f"{origin} is not a lenet model: it states no format_version")
    if version > FORMAT_VERSION:
        raise ModelError(f"{origin} has format version {version}; upgrade lenet-zoo to open it")
    if version < 1:
        raise ValueError("format_version has a wrong value")
    kind = ReaderRecord if "strip" in fields else NetworkRecord if "input_shape" in fields else ModelRecord
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        cause = re.sub(r"Object missing required field `(\w+)`.*", r"\1 is missing", str(error))
        raise ValueError(re.sub(r"(.*) - at `\$\.(.*)`", r"\2 has a wrong value: \1", cause)) from error
