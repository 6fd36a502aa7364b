"""Reads a crop of one number with onnxruntime alone.

lenet export numbers -o numbers.onnx --image-input --grammar amount
python examples/read_number.py numbers.onnx crop.png
"""

import os
import sys

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read as onnxruntime loads.

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

REASONS = (None, "blank", "not-a-character", "ambiguous", "no-match")

session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
for path in sys.argv[2:]:
    image = np.asarray(ImageOps.exif_transpose(Image.open(path)).convert("RGBA"))
    codes, (confidence,), (reject,) = session.run(["text", "confidence", "reject"], {"image": image})
    text = "".join(map(chr, codes))
    if reject:
        print(f"{path}: rejected: {REASONS[reject]}")
    else:
        print(f"{path}: {text} (confidence {confidence:.3f})")
