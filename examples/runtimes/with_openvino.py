"""Prints a file's scores, or the code points of a reader's text, on OpenVINO.

python examples/runtimes/with_openvino.py MODEL.onnx INPUT.json
"""

import json
import sys
from pathlib import Path

sys.modules["openvino_telemetry"] = None  # OpenVINO then reports to no one.
# ruff: noqa: E402

import numpy as np
import openvino

path, values = sys.argv[1], np.array(json.loads(Path(sys.argv[2]).read_text()))
values = values.astype(np.uint8 if values.ndim == 3 else np.float32)  # an RGBA image, or a batch of ink

# Where it can, OpenVINO would otherwise compute in 16 bits.
model = openvino.Core().compile_model(path, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
print(json.dumps(model(values)[0].tolist()))
