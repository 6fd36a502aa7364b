"""Rewriting and joining ONNX graphs."""
