"""Where an export may be written."""

import os
from pathlib import Path

from lenet.errors import UsageError
from lenet.images.formats import SUFFIXES
from lenet.models.folder import FOLDER_FILES, FRONTEND, NETWORK, TORCH_WEIGHTS

ONNX, LITERT = ".onnx", ".tflite"
FORMATS = {ONNX: "ONNX", LITERT: "LiteRT"}
SUFFIXES_OF = {
    "ONNX": ONNX,
    "LiteRT": ".tflite .lite .litertlm",
    "PyTorch": ".pt .pth .pt2 .pte .ptl .torchscript .ckpt .safetensors",
    "Core ML": ".mlmodel .mlpackage .mlmodelc",
    "Keras": ".h5 .hdf5 .keras",
    "TensorRT": ".engine .plan .trt",
    "onnxruntime's own format": ".ort",
    "ncnn": ".param",
    "MNN": ".mnn",
    "OpenVINO": ".xml",
    "Caffe": ".caffemodel",
    "ggml": ".gguf",
    "RKNN": ".rknn",
}


def checked_output(source: Path | None, given: str | os.PathLike[str], suffix: str = ONNX) -> Path:
    output = Path(given)
    if os.path.basename(given) in ("", ".", "..") and not output.is_dir():
        raise UsageError(f"{os.fspath(given)} is a folder's name; give a file's, such as {output / NETWORK}")
    for runtime, suffixes in SUFFIXES_OF.items():
        if output.suffix.lower() in set(suffixes.split()) - {suffix}:
            raise UsageError(
                f"{output} would pass for a file of {runtime}, but this export writes "
                f"{FORMATS[suffix]}; end it in {suffix}"
            )
    target = Path(os.path.realpath(output))
    in_a_folder = target.name in FOLDER_FILES and any(
        os.path.exists(target.parent / name) for name in (TORCH_WEIGHTS, FRONTEND)
    )
    if in_a_folder or (source and target == source.resolve()):
        raise UsageError(f"{output} is part of a model; write to another file")
    if os.path.exists(target) and target.name.lower().endswith((*SUFFIXES, ".csv", ".tsv")):
        raise UsageError(f"{output} is an image or a table; write to another file")
    return output
