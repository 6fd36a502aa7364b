"""Converts a file with pnnx, and prints its scores on ncnn, which takes one image at a time.

python examples/runtimes/with_ncnn.py MODEL.onnx INPUT.json
"""

import json
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

import ncnn
import numpy as np

path, values = sys.argv[1], np.array(json.loads(Path(sys.argv[2]).read_text()))
is_image = values.ndim == 3  # RGBA, as against a batch of ink
values = (values[None] if is_image else values).astype(np.float32)

network = ncnn.Net()
for shortcut in ("use_fp16_packed", "use_fp16_storage", "use_fp16_arithmetic", "use_bf16_storage"):
    setattr(network.opt, shortcut, False)
with TemporaryDirectory() as folder:
    shutil.copy(path, Path(folder, "model.onnx"))
    pnnx = str(distribution("pnnx").locate_file("pnnx/pnnx"))  # Its Python wrapper would import torch.
    shape = [] if is_image else [f"inputshape=[1,{','.join(map(str, values.shape[1:]))}]"]
    subprocess.run([pnnx, "model.onnx", *shape, "fp16=0"], cwd=folder, capture_output=True, check=True)
    # Every number in ncnn is a float, the pixels too, so it has no layer for a cast and needs none.
    layers = Path(folder, "model.ncnn.param")
    layers.write_text(layers.read_text().replace("\nTensor.to ", "\nNoop "))
    if network.load_param(f"{folder}/model.ncnn.param") or network.load_model(f"{folder}/model.ncnn.bin"):
        sys.exit("ncnn cannot load what pnnx wrote")

scores = []
for ink in values:
    with network.create_extractor() as extractor:
        extractor.input("in0", ncnn.Mat(ink).clone())
        # ncnn has no batch axis, but pnnx leaves one where a network begins by flattening its input.
        scores.append(np.array(extractor.extract("out0")[1]).squeeze().tolist())
print(json.dumps(scores))
