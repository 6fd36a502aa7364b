"""The failures that a user can cause. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class LenetError(Exception):
    """Base class of every error that lenet raises on purpose."""


class UsageError(LenetError, ValueError):
    """An argument is wrong, or asks for more than the model can give."""


class ImageError(LenetError):
    """An input could not be read as an image."""


class ModelError(LenetError):
    """A model folder or ONNX file is damaged, or is not one of ours."""


class DataError(LenetError):
    """A data set is missing or damaged."""


class HubError(LenetError):
    """The Hub refused a request, or could not be reached."""


class MissingExtraError(LenetError, ImportError):
    """The call needs an extra that is not installed."""


@contextmanager
def extra_needed_for(purpose: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, from the extra `{extra}`: "
            f"pip install 'lenet-zoo[{extra}]' (in a clone: pip install '.[{extra}]')"
        ) from error
