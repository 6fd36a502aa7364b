"""An alias, for pickles of format 1."""

from lenet.models.catalogue import *  # noqa: F403
