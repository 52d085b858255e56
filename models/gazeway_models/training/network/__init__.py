"""Trains the whole-face gaze network. `layers`, `fit` and `export` need PyTorch."""
