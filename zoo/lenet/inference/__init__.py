"""From an image to an answer, on onnxruntime."""
