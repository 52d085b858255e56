"""Turns SigLIP, which matches pictures with text, into three graphs.

Its picture's side is cut in two, just where one learned query pools the patches. So one run on a
picture can be pooled over any part of it. The text's side only runs when captions change.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from gazeway_models.vision.convert.graph import MICROSOFT, Graph
from gazeway_models.vision.runtime import run_once

# The shape of the base model, from its config.json.
LAYERS, HEADS, WIDTH, TOKENS, SIZE, PATCH = 12, 12, 768, 64, 224, 16
PATCHES = (SIZE // PATCH) ** 2
EPSILON = 1e-6
# Weights and activations get a scale for each block. SigLIP has a few huge activations, which
# one scale for a whole tensor would spend its 8 bits on.
BLOCK = 128


def picture_side(weights: Path) -> bytes:
    """From grey bytes to each patch's `values`, and the `logits` of its share in each head."""
    tower = _Tower(weights, "vision_model")
    g, x = tower.g, tower.patches("image")
    matrices = np.split(tower.weight("head.attention.in_proj_weight"), 3)
    biases = np.split(tower.weight("head.attention.in_proj_bias"), 3)
    query = (tower.weight("head.probe").ravel() @ matrices[0].T + biases[0]).reshape(HEADS, -1)
    # The query is fixed, so it folds into the keys' matrix. Their bias is alike for all patches.
    folded = np.einsum("hd,hdw->wh", query, matrices[1].reshape(HEADS, -1, WIDTH))
    g.name(g.op("MatMul", x, g.floats(folded / math.sqrt(WIDTH // HEADS))), "logits")
    g.name(tower.affine(x, matrices[2], biases[2]), "values")
    outputs = {"logits": [PATCHES, HEADS], "values": [PATCHES, WIDTH]}
    return g.build({"image": [SIZE, SIZE]}, outputs, TensorProto.UINT8)


def picture_head(weights: Path) -> bytes:
    """From pooled `values` to an `embedding`, whose product with a caption's is a logit."""
    tower = _Tower(weights, "vision_model")
    g, scale = tower.g, math.exp(tower.file.get_tensor("logit_scale").item())
    x = tower.linear("values", "head.attention.out_proj")
    x = tower.perceptron(x, "head.layernorm", "head.mlp")
    g.name(g.op("Mul", g.op("LpNormalization", x), g.floats(scale)), "embedding")
    return g.build({"values": [WIDTH]}, {"embedding": [WIDTH]})


def embed_texts(weights: Path, token_ids: np.ndarray) -> np.ndarray:
    """A unit vector for each row of `TOKENS` ids."""
    tower = _Tower(weights, "text_model")
    tower.g.name(tower.text("tokens"), "text")
    tokens = tower.weight("embeddings.token_embedding.weight")[token_ids]
    model = tower.g.build({"tokens": [TOKENS, WIDTH]}, {"text": [WIDTH]})
    texts = run_once(model, ["text"], {"tokens": tokens})["text"]
    return np.asarray(texts / np.linalg.norm(texts, axis=1, keepdims=True))


class _Tower:
    """The text's or the picture's transformer."""

    def __init__(self, weights: Path, name: str) -> None:
        self.file: Any = safe_open(weights, "numpy")
        self._name, self.g = name, Graph()

    def weight(self, name: str) -> np.ndarray:
        return np.asarray(self.file.get_tensor(f"{self._name}.{name}"))

    def text(self, tokens: str) -> str:
        x = self.norm(self.encoder(tokens), "final_layer_norm")
        last = self.g.op("Gather", x, self.g.ints(TOKENS - 1), axis=1)
        return self.g.reshape(self.linear(last, "head"), WIDTH)

    def patches(self, image: str) -> str:
        g = self.g
        x = g.reshape(g.op("Cast", image, to=TensorProto.FLOAT), 1, SIZE, SIZE)
        # It was trained on RGB from -1 to 1.
        kernel = self.weight("embeddings.patch_embedding.weight").sum(1, keepdims=True)
        bias = self.weight("embeddings.patch_embedding.bias") - kernel.sum((1, 2, 3))
        x = g.op("Conv", x, g.floats(kernel / 127.5), g.floats(bias), strides=[PATCH, PATCH])
        x = g.op("Transpose", g.reshape(x, WIDTH, PATCHES), perm=[0, 2, 1])
        return self.norm(self.encoder(x), "post_layernorm")

    def encoder(self, x: str) -> str:
        x = self.g.op("Add", x, self.g.floats(self.weight("embeddings.position_embedding.weight")))
        for layer in (f"encoder.layers.{n}" for n in range(LAYERS)):
            normal = self.norm(x, f"{layer}.layer_norm1")
            mixed = self.attention(
                *(self.linear(normal, f"{layer}.self_attn.{p}_proj") for p in "qkv")
            )
            x = self.g.op("Add", x, self.linear(mixed, f"{layer}.self_attn.out_proj"))
            x = self.perceptron(x, f"{layer}.layer_norm2", f"{layer}.mlp")
        return x

    def attention(self, query: str, key: str, value: str) -> str:
        g = self.g

        def heads(x: str, *order: int) -> str:
            split = g.op("Reshape", x, g.ints(0, 0, HEADS, WIDTH // HEADS))
            return g.op("Transpose", split, perm=order)

        query = g.op("Mul", query, g.floats((WIDTH // HEADS) ** -0.5))
        shares = g.op("Softmax", g.op("MatMul", heads(query, 0, 2, 1, 3), heads(key, 0, 2, 3, 1)))
        mixed = g.op("MatMul", shares, heads(value, 0, 2, 1, 3))
        return g.op("Reshape", g.op("Transpose", mixed, perm=[0, 2, 1, 3]), g.ints(0, 0, WIDTH))

    def perceptron(self, x: str, norm: str, name: str) -> str:
        hidden = self.linear(self.norm(x, norm), f"{name}.fc1")
        hidden = self.g.op("FastGelu", hidden, domain=MICROSOFT)
        return self.g.op("Add", x, self.linear(hidden, f"{name}.fc2"))

    def norm(self, x: str, name: str) -> str:
        """ONNX Runtime fuses these nodes into one."""
        g = self.g
        centred = g.op("Sub", x, g.op("ReduceMean", x, axes=[-1]))
        variance = g.op("ReduceMean", g.op("Pow", centred, g.floats(2)), axes=[-1])
        x = g.op("Div", centred, g.op("Sqrt", g.op("Add", variance, g.floats(EPSILON))))
        x = g.op("Mul", x, g.floats(self.weight(f"{name}.weight")))
        return g.op("Add", x, g.floats(self.weight(f"{name}.bias")))

    def linear(self, x: str, name: str) -> str:
        return self.affine(x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))

    def affine(self, x: str, weight: np.ndarray, bias: np.ndarray) -> str:
        g, (outputs, inputs) = self.g, weight.shape
        blocks = weight.reshape(outputs, -1, BLOCK)
        steps = np.abs(blocks).max(2, keepdims=True) / 127
        whole = g.constant((np.rint(blocks / steps) + 128).astype(np.uint8))
        shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK}
        # Level 4 multiplies in 8-bit integers.
        x = g.op(
            "MatMulNBits",
            x,
            whole,
            g.floats(steps.ravel()),
            domain=MICROSOFT,
            accuracy_level=4,
            **shape,
        )
        return g.op("Add", x, g.floats(bias))
