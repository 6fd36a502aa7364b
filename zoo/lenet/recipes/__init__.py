"""Every recipe by name. A module here lists its own in `RECIPES`, and a model's has that model's name."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from lenet.training.recipe import Recipe

# What they made remains as data. Each has the commit at which it runs.
RETIRED = {
    "lenet5-wide.photos": "c9ed989",
    "line-finder": "1301a25",
    "line-finder-2": "1f2219d",
    "line-finder-3": "2f9cb5f",
    "locator": "1301a25",
}


@cache
def recipes() -> dict[str, Recipe[Any]]:
    modules = (import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return {recipe.name: recipe for module in modules for recipe in getattr(module, "RECIPES", ())}
