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
values = values.astype(np.uint8 if values.ndim == 3 else np.float32)  # an RGBA image, or a batch of ink

network = ncnn.Net()
for shortcut in ("use_fp16_packed", "use_fp16_storage", "use_fp16_arithmetic", "use_bf16_storage"):
    setattr(network.opt, shortcut, False)
with TemporaryDirectory() as folder:
    shutil.copy(path, Path(folder, "model.onnx"))
    pnnx = str(distribution("pnnx").locate_file("pnnx/pnnx"))  # Its Python wrapper would import torch.
    shape = f"inputshape=[1,{','.join(map(str, values.shape[1:]))}]"
    subprocess.run([pnnx, "model.onnx", shape, "fp16=0"], cwd=folder, capture_output=True, check=True)
    if network.load_param(f"{folder}/model.ncnn.param") or network.load_model(f"{folder}/model.ncnn.bin"):
        sys.exit("ncnn cannot load what pnnx wrote")

scores = []
for ink in values:
    with network.create_extractor() as extractor:
        extractor.input("in0", ncnn.Mat(ink).clone())
        # ncnn has no batch axis, but pnnx leaves one where a network begins by flattening its input.
        scores.append(np.array(extractor.extract("out0")[1]).squeeze().tolist())
print(json.dumps(scores))
