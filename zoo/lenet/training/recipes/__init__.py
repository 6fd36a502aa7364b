"""Every recipe by name. A model's recipe has that model's name."""

from typing import Any

from lenet.training.recipe import ModelRecipe, Recipe
from lenet.training.recipes import (
    boosted,
    line_finder,
    locator,
    mnist_modern,
    mnist_papers,
    mnist_tuned,
    norb,
    photos,
    printable,
    readers,
    usps_papers,
)

MODEL_RECIPES: list[ModelRecipe[Any]] = [
    *usps_papers.RECIPES,
    *mnist_papers.RECIPES,
    boosted.RECIPE,
    mnist_tuned.RECIPE,
    *mnist_modern.RECIPES,
    photos.RECIPE,
    printable.RECIPE,
]
RECIPES: dict[str, Recipe[Any]] = {recipe.name: recipe for recipe in MODEL_RECIPES}
RECIPES |= {recipe.name: recipe for recipe in readers.RECIPES}
RECIPES["lenet7"] = norb.NorbRecipe()
RECIPES["locator"] = locator.LocatorRecipe()
RECIPES["line-finder"] = line_finder.LineFinderRecipe()
