"""LeNets as small ONNX files. `__all__` is the public API; everything else is internal."""

import lazy_loader

# __init__.pyi lists the names. Each is imported on first use, so that a command pays only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
