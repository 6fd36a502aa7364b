"""A model's README.md, generated from its record, with the Hub's metadata on top."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from lenet.record import Calibration, ModelRecord, Record
from lenet.text import for_markdown, percent

QUOTED_LIMITS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([for_markdown(str(cell)) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {for_markdown(line)}" for line in lines)


def _front_matter(record: Record) -> str:
    fields = {
        "license": "mit",
        "library_name": "onnx",
        "pipeline_tag": "image-classification",
        "tags": ["lenet", "lenet-zoo", record.architecture],
    }
    # JSON values are YAML values too.
    return "\n".join(["---", *(f"{key}: {json.dumps(value)}" for key, value in fields.items()), "---"])


def _limit_rows(calibration: Calibration) -> Iterator[Sequence[object]]:
    tightest, loosest = calibration.tightest_limit, calibration.table[-1].error_bound
    for limit in sorted({tightest, loosest, *(limit for limit in QUOTED_LIMITS if limit < loosest)}):
        if row := calibration.threshold_for(limit):
            yield percent(limit), row.margin, percent(row.accepted / calibration.images), row.wrong


def _reading(record: ModelRecord) -> str:
    calibration = record.calibration
    rubbish = (
        "It is `not-a-character` when the rubbish class wins."
        if record.rubbish_class
        else "This model has no rubbish class, so it never says `not-a-character`."
    )
    centre = "its centre of mass" if record.framing.centre == "mass" else "its bounding box"
    return f"""## Reading images

```sh
lenet classify digit.png -m path/to/this/folder
```

`frontend.onnx` makes the network's input from any RGBA image, from 0 for paper to 1 for ink.
The character's longer side spans about {record.framing.box:.0f} pixels, and it is centred on {centre}.

An image is `blank` when the front end finds no writing. {rubbish}
It is `ambiguous` when the two best scores are less than {calibration.default_margin} apart.
The confidence is a softmax of the scores at temperature {calibration.temperature}.

Both figures were fitted on {calibration.images:,} images: {for_markdown(calibration.data)}.
`--max-error` picks a margin from the same images, and its promise covers only images like them.

{table(("`--max-error`", "Margin", "Accepted", "Wrong"), _limit_rows(calibration))}

"""


def render_card(record: Record) -> str:
    training, notes = record.training, record.notes
    reading = _reading(record) if isinstance(record, ModelRecord) else ""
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

## Measured results

{table(("Images", "Measure", "Result", "Count"), results)}

{paper}{reading}## Known failures

{_bullets(notes.failures)}

## Network

{_bullets(notes.fidelity)}

{table(layer_header, layers)}

`model.onnx` takes `ink`, float32 `[N, {", ".join(map(str, record.input_shape))}]`.
The output is `scores`, higher for likelier, in this order:
{for_markdown(", ".join(record.classes))}.

## Training

The recipe is {for_markdown(training.recipe)}, with seed {training.seed} and these settings:
{for_markdown(", ".join(f"{key.replace('_', ' ')} {value}" for key, value in training.settings.items()))}.

{table(("Data", "Made by", "Terms"), map(astuple, notes.credits))}

The code and these weights are under the MIT licence.
The data keeps its own terms, and none of it is included.
"""
