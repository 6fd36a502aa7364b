"""A model's README.md, generated from its record, with the Hub's metadata on top."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import singledispatch

from lenet.models.card_usage import usage
from lenet.models.credits import DATASET_IDS, TEST_SET_IDS
from lenet.models.record import CUSTOM, NO_LICENCE, UNMEASURED, Calibration, ModelRecord, ReaderRecord, Record
from lenet.text import for_markdown, for_terminal, percent

QUOTED_LIMITS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1)
FIRST_FRONTEND_TO_COUNT, FIRST_FRONTEND_TO_DOUBT = 3, 4  # versions
WHOLE_PICTURES = {"grey": "its grey", "colour": "its red, green and blue", "stereo": "each half's grey"}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([for_markdown(str(cell)) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {for_markdown(line)}" for line in lines)


def _slug(text: str) -> str:
    return re.sub("[^a-z0-9]+", "-", text.lower()).strip("-") or "custom"


def _model_index(record: Record) -> dict[str, object]:
    results: dict[str, list[dict[str, object]]] = {}
    for each in record.results:
        kind, value = (
            ("accuracy", 1 - each.fraction) if each.metric == "error" else (each.metric, each.fraction)
        )
        if each.total:
            results.setdefault(each.data, []).append(
                {"type": _slug(kind), "name": kind, "value": round(value, 5)}
            )
    return {
        "name": for_terminal(record.name),
        "results": [
            {
                "task": {"type": record.task},
                "dataset": {"type": TEST_SET_IDS.get(data, _slug(data)), "name": for_terminal(data)},
                "metrics": metrics,
            }
            for data, metrics in results.items()
        ],
    }


def _front_matter(record: Record) -> str:
    datasets = [DATASET_IDS[credit.data] for credit in record.notes.credits if credit.data in DATASET_IDS]
    fields: dict[str, object] = {
        "license": for_terminal(record.licence),
        "library_name": "onnx",
        "pipeline_tag": record.task,
        "tags": ["lenet", "lenet-zoo", _slug(record.architecture)],
        "datasets": list(dict.fromkeys(datasets)),
    }
    if any(each.total for each in record.results):
        fields["model-index"] = [_model_index(record)]
    # JSON values are YAML values too. A viewer that ignores the front matter must find no markup in it.
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items())
    return "\n".join(["---", *lines, "---"]).replace("<", "\\u003c")


def limit_rows(calibration: Calibration) -> Iterator[tuple[str, ...]]:
    tightest, loosest = calibration.tightest_limit, calibration.table[-1].error_bound
    for limit in sorted({tightest, loosest, *(limit for limit in QUOTED_LIMITS if limit < loosest)}):
        if row := calibration.threshold_for(limit):
            yield percent(limit), str(row.margin), percent(row.accepted / calibration.images), str(row.wrong)


@singledispatch
def _reading(record: Record) -> str:
    return ""


@_reading.register
def _reading_characters(record: ModelRecord) -> str:
    calibration = record.calibration
    causes = []
    if record.frontend_version >= FIRST_FRONTEND_TO_COUNT and not record.takes_several:
        causes.append("the front end finds several characters")
        if record.frontend_version >= FIRST_FRONTEND_TO_DOUBT:
            causes.append("it doubts that a mark is writing")
    if record.rubbish_class:
        causes.append("the rubbish class wins")
    rubbish = f"It is `not-a-character` when {' or '.join(causes)}."
    if not causes:
        rubbish = "This model has no rubbish class, so it never says `not-a-character`."
    framing = record.framing
    centre = "its centre of mass" if framing.centre == "mass" else "its bounding box"
    framed, blank = (
        (
            f"The character's longer side spans about {framing.box:.0f} pixels, and it is centred on "
            f"{centre}.",
            "the front end finds no writing",
        )
        if framing.content == "ink"
        else (
            f"It lays the whole picture on white, and squashes {WHOLE_PICTURES[framing.content]} to "
            f"{framing.size}x{framing.size}.",
            "it is one flat colour",
        )
    )
    return f"""## With the `lenet` command

```sh
lenet classify digit.png -m path/to/this/folder
```

`frontend.onnx` makes the network's input from any RGBA image, {record.input_levels}.
{framed}

An image is `blank` when {blank}. {rubbish}
It is `ambiguous` when the two best scores are less than {calibration.default_margin} apart.
The confidence is a softmax of the scores at temperature {calibration.temperature}.

{_limits(calibration)}{_on_microcontrollers(record) if record.is_for_microcontrollers else ""}"""


def _on_microcontrollers(record: ModelRecord) -> str:
    side, steps = record.framing.size, record.margin_in_int8_steps
    return f"""## On a microcontroller

`lenet export MODEL -o FILE.tflite` writes it in int8.
The input is `[1, {side}, {side}, 1]`, each grey pixel less 128.
Accept an answer when a label has the best score, and that score is at least {steps} above the next one.
That is the default margin, in the output's own int8 steps.

"""


@_reading.register
def _reading_lines(record: ReaderRecord) -> str:
    calibration, strip = record.calibration, record.strip
    return f"""## With the `lenet` command

```sh
lenet read cheque.png --grammar amount -m path/to/this/folder
```

`frontend.onnx` finds the lines of writing on a grey page.
Each becomes a strip 32 pixels high, from 0 for paper to 1 for ink.
Its digits are about {strip.digit_height:g} pixels high, and their width is multiplied by {strip.stretch:g}.

The margin is the log-odds of the answer against every other reading.
A line is `ambiguous` when that is less than {calibration.default_margin}.
The confidence is the answer's posterior at temperature {calibration.temperature}.

{_limits(calibration)}"""


def _limits(calibration: Calibration) -> str:
    if calibration.data == UNMEASURED:
        return (
            "Neither figure was fitted on labelled images that this model has not seen, so "
            "`--max-error` is refused until `lenet calibrate` has run on labelled images.\n\n"
        )
    return f"""Both figures were fitted on {calibration.images:,} images: {for_markdown(calibration.data)}.
`--max-error` picks a margin from the same images, and its promise covers only images like them.

{table(("`--max-error`", "Margin", "Accepted", "Wrong"), limit_rows(calibration))}

"""


def _training(record: Record) -> str:
    training = record.training
    if training.recipe == CUSTOM:
        return "Its maker trained it with code of their own. It was measured and calibrated on this data:"
    settings = ", ".join(f"{key.replace('_', ' ')} {value}" for key, value in training.settings.items())
    recipe = f"The recipe is {for_markdown(training.recipe)}, with seed {training.seed}"
    lines = [f"{recipe} and these settings:", f"{for_markdown(settings)}."]
    if training.commit:
        lines.append(f"It is the recipe at commit {for_markdown(training.commit)} of lenet-zoo.")
    if training.models:
        lines.append(f"It started or learned from {for_markdown(', '.join(training.models))}.")
    if training.data or training.models:
        lines.append("`config.json` has the hashes of what it learned from.")
    return "\n".join(lines)


def _terms(licence: str) -> str:
    if licence == NO_LICENCE:
        return "Their maker has given these weights no licence. `licence` in `config.json` states one."
    if licence == "other":
        return "These weights are for research use only, as their data is."
    return f"These weights are under the {for_markdown(licence.upper())} licence."


def render_card(record: Record) -> str:
    notes = record.notes
    results = (
        (each.data, each.metric, percent(each.fraction), f"{each.count:,} of {each.total:,}")
        for each in record.results
    )
    paper = f"The paper's test error is {record.paper_error * 100:g}%.\n\n" if record.paper_error else ""
    layer_header, *layers = record.layer_table()
    return f"""{_front_matter(record)}

# {for_markdown(record.name)}

{for_markdown(record.description)}

{for_markdown(notes.use)}

{usage(record)}## Measured results

{table(("Images", "Measure", "Result", "Count"), results)}

{paper}{_reading(record)}## Known failures

{_bullets(notes.failures)}

## Network

{_bullets(notes.fidelity)}

{table(layer_header, layers)}

`model.onnx` takes `ink`, float32 `[N, {record.input_axes}]`.
The output is `scores`, higher for likelier, in this order:
{for_markdown(", ".join(record.classes))}.

## Training

{_training(record)}

{table(("Data", "Made by", "Terms"), map(astuple, notes.credits))}

{_terms(record.licence)}
The data keeps its own terms, and none of it is included.
"""
