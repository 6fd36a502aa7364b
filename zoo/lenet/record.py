"""An alias, for pickles of format 1."""

from lenet.models.record import *  # noqa: F403
