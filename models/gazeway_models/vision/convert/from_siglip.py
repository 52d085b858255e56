"""Turns SigLIP, which matches pictures with text, into three graphs.

Its picture's side is cut in two, just where one learned query pools the patches. So one run on a
picture can be pooled over any part of it. The text's side only runs when captions change.
"""

import math
from functools import cached_property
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
NORMAL_REACH = 3.9  # standard deviations: where 8 bits lose least of a normal variable
MIDDLE = 128
# GELU gives no less than this, so few of a byte's values are spent below zero.
GELU_FLOOR, GELU_ZERO = -0.17, 16


def picture_side(weights: Path) -> bytes:
    """From grey bytes to each patch's `values`, and the `logits` of its share in each head."""
    tower = _TurnedTower(weights, "vision_model")
    g, x = tower.g, tower.patches("image")
    matrices = np.split(tower.weight("head.attention.in_proj_weight"), 3)
    biases = np.split(tower.weight("head.attention.in_proj_bias"), 3)
    query = (tower.weight("head.probe").ravel() @ matrices[0].T + biases[0]).reshape(HEADS, -1)
    # The query is fixed, so it folds into the keys' matrix. Their bias is alike for all patches.
    folded = np.einsum("hd,hdw->wh", query, matrices[1].reshape(HEADS, -1, WIDTH))
    keys, _ = tower.folded("post_layernorm", folded.T / math.sqrt(WIDTH // HEADS), 0)
    g.name(g.op("MatMul", x, g.floats(keys.T)), "logits")
    weight, bias = tower.folded("post_layernorm", matrices[2], biases[2])
    values = tower.product(tower.rounded(x, NORMAL_REACH, MIDDLE), weight)
    g.name(g.op("Add", values, g.floats(bias)), "values")
    outputs = {"logits": [PATCHES, HEADS], "values": [PATCHES, WIDTH]}
    return g.build({"image": [SIZE, SIZE]}, outputs, TensorProto.UINT8)


def picture_head(weights: Path) -> bytes:
    """From pooled `values` to an `embedding`, whose product with a caption's is a logit."""
    tower = _TurnedTower(weights, "vision_model")
    g, scale = tower.g, math.exp(tower.file.get_tensor("logit_scale").item())
    # With two axes a product and its bias would become a Gemm, in floats.
    x = tower.write(g.op("Reshape", "values", g.ints(1, -1, WIDTH)), "head.attention.out_proj")
    x = tower.affine(tower.perceptron(x, "head.layernorm", "head.mlp"), tower.turn, np.zeros(WIDTH))
    g.name(g.op("Mul", g.op("LpNormalization", g.reshape(x, WIDTH)), g.floats(scale)), "embedding")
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
        places = self.g.floats(self.weight("embeddings.position_embedding.weight"))
        x = self.norm(self.layers(self.g.op("Add", tokens, places), TOKENS), "final_layer_norm")
        last = self.g.op("Gather", x, self.g.ints(TOKENS - 1), axis=1)
        return self.g.reshape(self.linear(last, "head"), WIDTH)

    def layers(self, x: str, tokens: int) -> str:
        for layer in (f"encoder.layers.{n}" for n in range(LAYERS)):
            self.g.seam(x, tokens, WIDTH)
            names = [f"{layer}.self_attn.{p}_proj" for p in "qkv"]
            mixed = self.attention(*self.read(x, f"{layer}.layer_norm1", *names))
            x = self.g.op("Add", x, self.write(mixed, f"{layer}.self_attn.out_proj"))
            x = self.perceptron(x, f"{layer}.layer_norm2", f"{layer}.mlp")
        return x

    def read(self, x: str, norm: str, *names: str) -> list[str]:
        """These linear layers, on the stream that runs through the whole tower."""
        normal = self.norm(x, norm)
        return [self.linear(normal, name) for name in names]

    def write(self, x: str, name: str, after_gelu: bool = False) -> str:
        """A linear layer whose answer is added to that stream."""
        return self.linear(x, name)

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
        hidden = self.g.op("FastGelu", *self.read(x, norm, f"{name}.fc1"), domain=MICROSOFT)
        return self.g.op("Add", x, self.write(hidden, f"{name}.fc2", after_gelu=True))

    def norm(self, x: str, name: str) -> str:
        return self.standardised(x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))

    def standardised(self, x: str, scale: np.ndarray, shift: np.ndarray) -> str:
        """ONNX Runtime fuses these nodes into one."""
        g = self.g
        centred = g.op("Sub", x, g.op("ReduceMean", x, axes=[-1]))
        variance = g.op("ReduceMean", g.op("Pow", centred, g.floats(2)), axes=[-1])
        x = g.op("Div", centred, g.op("Sqrt", g.op("Add", variance, g.floats(EPSILON))))
        return g.op("Add", g.op("Mul", x, g.floats(scale)), g.floats(shift))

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


class _TurnedTower(_Tower):
    """The same answers from plain 8-bit products, which take half as long as those by blocks.

    The stream is rotated, which spreads its huge activations over all channels: see Ashkboos et
    al., QuaRot, 2024. The rotation folds into the weights.
    """

    @cached_property
    def turn(self) -> np.ndarray:
        """A reflection, and so its own inverse. It keeps means, so layer norms do not notice."""
        axes = np.random.RandomState(0).standard_normal((WIDTH, WIDTH // 2))  # a frozen generator
        axes -= axes.mean(0)
        return np.asarray(np.eye(WIDTH) - 2 * axes @ np.linalg.pinv(axes))

    def patches(self, image: str) -> str:
        """The stream at its end: standardised, and still rotated."""
        g = self.g
        x = g.reshape(g.op("Cast", image, to=TensorProto.FLOAT), 1, SIZE, SIZE)
        # It was trained on RGB from -1 to 1.
        kernel = self.weight("embeddings.patch_embedding.weight").sum(1, keepdims=True)
        bias = self.weight("embeddings.patch_embedding.bias") - kernel.sum((1, 2, 3))
        kernel = np.tensordot(self.turn, kernel / 127.5, 1)
        x = g.op("Conv", x, g.floats(kernel), strides=[PATCH, PATCH])
        x = g.op("Transpose", g.reshape(x, WIDTH, PATCHES), perm=[0, 2, 1])
        places = self.weight("embeddings.position_embedding.weight")
        x = self.layers(g.op("Add", x, g.floats((places + bias) @ self.turn)), PATCHES)
        return self.standardised(x, np.ones(WIDTH), np.zeros(WIDTH))

    def folded(
        self, norm: str, weight: np.ndarray, bias: np.ndarray | float
    ) -> tuple[np.ndarray, np.ndarray]:
        """A linear layer behind that norm, as one on the standardised stream."""
        scale, shift = self.weight(f"{norm}.weight"), self.weight(f"{norm}.bias")
        return (weight * scale) @ self.turn, bias + weight @ shift

    def read(self, x: str, norm: str, *names: str) -> list[str]:
        normal = self.standardised(x, np.ones(WIDTH), np.zeros(WIDTH))
        rounded, answers = self.rounded(normal, NORMAL_REACH, MIDDLE), []
        for name in names:
            own = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
            weight, bias = self.folded(norm, *own)
            answers.append(self.g.op("Add", self.product(rounded, weight), self.g.floats(bias)))
        return answers

    def write(self, x: str, name: str, after_gelu: bool = False) -> str:
        """Its input is not rotated, so each patch gets a scale of its own."""
        g, zero = self.g, GELU_ZERO if after_gelu else MIDDLE
        least = GELU_FLOOR * (zero - 255) / zero if after_gelu else EPSILON
        reach = g.op("ReduceMax", x if after_gelu else g.op("Abs", x), axes=[-1])
        reach = g.op("Max", reach, g.floats(least))
        rounded = self.rounded(g.op("Div", x, reach), 1, zero)
        weight, bias = (self.turn @ self.weight(f"{name}.{part}") for part in ("weight", "bias"))
        return g.op("Add", g.op("Mul", self.product(rounded, weight), reach), g.floats(bias))

    def rounded(self, x: str, reach: float, zero: int) -> str:
        scale = self.g.floats(reach / (255 - zero)), self.g.constant(np.uint8(zero))
        return self.g.op("DequantizeLinear", self.g.op("QuantizeLinear", x, *scale), *scale)

    def product(self, rounded: str, weight: np.ndarray) -> str:
        """A CPU fuses this into MatMulIntegerToFloat. CUDA lacks that, and runs it as it stands."""
        g = self.g
        # Without VNNI, two neighbours' products are added in 16 bits, which must not overflow.
        pairs = weight[:, ::2] + weight[:, 1::2]
        steps = np.abs(np.hstack([weight, pairs])).max(1) / 127
        whole = g.constant(np.rint(weight.T / steps).astype(np.int8))
        zeros = g.constant(np.zeros(len(steps), np.int8))
        return g.op("MatMul", rounded, g.op("DequantizeLinear", whole, g.floats(steps), zeros))
