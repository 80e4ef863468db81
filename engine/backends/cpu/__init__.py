"""The CPU: Halide kernels and ONNX Runtime."""
