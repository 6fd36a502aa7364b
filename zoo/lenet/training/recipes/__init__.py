"""Every recipe by name. A model's recipe has that model's name."""

from lenet.training.recipe import Recipe
from lenet.training.recipes import locator, mnist_tuned, photos

RECIPES: dict[str, Recipe] = {
    mnist_tuned.RECIPE.name: mnist_tuned.RECIPE,
    photos.RECIPE.name: photos.RECIPE,
    "locator": locator.LocatorRecipe(),
}
