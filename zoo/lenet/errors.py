"""The failures that a user can cause. Each message is one line that names the cause."""

import os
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
def failing_one_page() -> Iterator[None]:
    """Turns an unforeseen exception into an ImageError, so that it costs one page and not the whole run."""
    try:
        yield
    except LenetError:
        raise
    except Exception as error:
        import traceback

        frame = traceback.extract_tb(error.__traceback__)[-1]
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        place = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
        raise ImageError(f"lenet failed on this page, which is a bug ({cause}; in {place})") from error


@contextmanager
def extra_needed_for(purpose: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, from the extra `{extra}`: "
            f"pip install 'lenet-zoo[{extra}]' (in a clone: pip install '.[{extra}]')"
        ) from error
