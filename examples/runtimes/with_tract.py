"""Prints a file's scores, or the code points of a reader's text, on tract.

python examples/runtimes/with_tract.py MODEL.onnx INPUT.json
"""

import json
import sys
from pathlib import Path

import numpy as np
import tract

path, values = sys.argv[1], np.array(json.loads(Path(sys.argv[2]).read_text()))
values = values.astype(np.uint8 if values.ndim == 3 else np.float32)  # an RGBA image, or a batch of ink

model = tract.onnx().load(path).into_model().into_runnable()
print(json.dumps(model.run([values])[0].to_numpy().tolist()))
