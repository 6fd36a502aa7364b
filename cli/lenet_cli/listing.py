"""`lenet list`."""

import json
from typing import Annotated

from typer import Option

import lenet
from lenet.models.names import ALIASES
from lenet.text import percent
from lenet_cli.console import print_table


def run(
    as_json: Annotated[bool, Option("--json", help="print a line of JSON for each model")] = False,
) -> None:
    """List the models that come with this package."""
    models = lenet.list_models()
    if as_json:
        for model in models:
            print(json.dumps(vars(model)))
        return
    rows = [
        (
            model.name,
            f"{model.parameters:,}",
            f"{model.connections:,}",
            model.dataset,
            *("-" if error is None else percent(error) for error in (model.test_error, model.paper_error)),
            ", ".join(alias for alias, name in ALIASES.items() if name == model.name),
        )
        for model in models
    ]
    print_table(
        [("name", "parameters", "connections", "data", "test error", "paper's", "also called"), *rows],
        "<>><>><",
    )
