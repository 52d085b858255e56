"""Converts the published networks to ONNX."""
