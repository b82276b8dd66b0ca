"""MediaPipe's networks as ONNX, and their landmarks on photographs and renders."""
