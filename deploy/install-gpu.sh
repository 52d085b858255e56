#!/bin/sh
# Puts onnxruntime-gpu, with NVIDIA's CUDA and cuDNN wheels, in place of onnxruntime.
# Usage: install-gpu.sh PYTHON
set -eu
python=$1
constraints=$(dirname "$0")/../constraints.txt

# First, so that a platform with no such wheel keeps the runtime it has.
"$python" -m pip install --constraint "$constraints" "onnxruntime-gpu[cuda,cudnn]"
# Both wheels own the same files, so removing one breaks the other until it is installed again.
"$python" -m pip uninstall --yes onnxruntime
"$python" -m pip install --constraint "$constraints" --force-reinstall --no-deps onnxruntime-gpu
