"""What classifying and reading share: onnxruntime, reject rules, streaming and pictures."""
