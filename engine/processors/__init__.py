"""What works on whole photos: a CPU through Halide and ONNX Runtime, or a GPU through torch."""
