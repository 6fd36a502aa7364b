"""Prints a file's scores on onnxruntime, 1.15 or later.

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
(scores,) = session.run(["scores"], {session.get_inputs()[0].name: values})
print(json.dumps(scores.tolist()))
