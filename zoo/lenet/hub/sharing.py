"""An alias, for pickles of format 1."""

from lenet.models.sharing import *  # noqa: F403
