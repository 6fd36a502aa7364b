"""An alias, for pickles of format 1."""

from lenet.classifying.classifier import *  # noqa: F403
