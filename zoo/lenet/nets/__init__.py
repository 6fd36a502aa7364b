"""The networks and the front end in PyTorch, and their way to ONNX."""
