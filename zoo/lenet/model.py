"""An alias, for pickles of format 1."""

from lenet.models.model import *  # noqa: F403
