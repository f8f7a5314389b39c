"""Export to ONNX, and prediction on the boat. Only `export` and `torch_model` need torch."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
