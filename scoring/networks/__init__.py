"""Running a segmentation network, given as ONNX, on frames."""
