"""An alias, for pickles of format 1."""

from lenet.reading.decoding.graphs import *  # noqa: F403
