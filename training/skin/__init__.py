"""Builds the skin's files in weights/: the generator as ONNX, and the atlas."""
