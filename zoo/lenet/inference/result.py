"""An alias, for pickles of format 1."""

from lenet.classifying.result import *  # noqa: F403
