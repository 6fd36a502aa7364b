"""A reader in one ONNX file: each step of `lenet read` for a crop, as a graph without loops or branches."""
