"""An alias, for pickles of format 1."""

from lenet.training.layer_steps import *  # noqa: F403
