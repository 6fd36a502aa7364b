"""Prints a file's scores, or the code points of a reader's text, on onnxruntime, 1.15 or later.

python examples/runtimes/with_onnxruntime.py MODEL.onnx INPUT.json
"""

import json
import os
import sys
from pathlib import Path

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read as onnxruntime loads.

import numpy as np
import onnxruntime

path, values = sys.argv[1], np.array(json.loads(Path(sys.argv[2]).read_text()))
values = values.astype(np.uint8 if values.ndim == 3 else np.float32)  # an RGBA image, or a batch of ink

session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
print(json.dumps(session.run(None, {session.get_inputs()[0].name: values})[0].tolist()))
