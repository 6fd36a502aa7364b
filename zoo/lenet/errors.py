"""The failures that a user can cause. Each message is one line that names the cause."""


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
    """The call needs the extra `train`."""
