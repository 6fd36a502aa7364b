"""Prints a file's scores, or the code points of a reader's text, on OpenCV's DNN module.

python examples/runtimes/with_opencv.py MODEL.onnx INPUT.json
"""

import json
import sys
from pathlib import Path

import cv2
import numpy as np

path, values = sys.argv[1], np.array(json.loads(Path(sys.argv[2]).read_text()))
values = values.astype(np.uint8 if values.ndim == 3 else np.float32)  # an RGBA image, or a batch of ink

network = cv2.dnn.readNetFromONNX(path)
network.setInput(values)
output = "text" if "text" in network.getUnconnectedOutLayersNames() else "scores"
print(json.dumps(network.forward(output).tolist()))
