"""MiniLM's published weights in a shorter graph, for one text at a time.

The arithmetic is that of the published graph. It has no padding mask and no shape look-ups, makes each
layer's queries, keys and values in one product, and also gives out two of the middle layers.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from memory.embedding import onnx_format

HEADS, WIDTH, LAYERS = 12, 384, 6
# The last layer knows most of a sentence's topic, and the third and fourth of how it is put.
GIVEN_OUT = (5, 2, 3)

_RUNTIME = "com.microsoft"
_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "FusedMatMul", "Gelu"}


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, published: onnx_format.Published) -> None:
        self.parts: list[bytes] = []
        self._weights, self._inputs = published

    def embeddings(self, ids: str) -> str:
        words = "embeddings.word_embeddings.weight"
        rows = self._node("Gather", self._weights[f"{words}_quantized"], ids)
        states = self._node(
            "DequantizeLinear", rows, self._weights[f"{words}_scale"], self._weights[f"{words}_zero_point"]
        )
        states = self._node("Add", states, self._table("token_type")[0])
        places = self._node("Slice", self._table("position"), [0], self._node("Shape", ids, start=1))
        return self._normalised("embeddings", states, places)

    def layer(self, name: str, states: str) -> str:
        attended = self._dense(
            self._attention(f"{name}.attention.self", states), f"{name}.attention.output.dense"
        )
        states = self._normalised(f"{name}.attention.output", attended, states)
        wide = self._node("Gelu", self._dense(states, f"{name}.intermediate.dense"))
        return self._normalised(f"{name}.output", self._dense(wide, f"{name}.output.dense"), states)

    def _attention(self, name: str, states: str) -> str:
        together = self._dense(states, f"{name}.query", f"{name}.key", f"{name}.value")
        by_head = self._heads_and_tokens_swapped(
            self._node("Reshape", together, [1, -1, 3 * HEADS, WIDTH // HEADS])
        )
        queries, keys, values = (f"{by_head}.{part}" for part in "qkv")
        self.parts.append(onnx_format.node("Split", [by_head], [queries, keys, values], "", {"axis": 1}))
        scale = float(1 / np.float32((WIDTH // HEADS) ** 0.5))
        shares = self._node("Softmax", self._node("FusedMatMul", queries, keys, transB=1, alpha=scale))
        by_token = self._heads_and_tokens_swapped(self._node("MatMul", shares, values))
        return self._node("Reshape", by_token, [1, -1, WIDTH])

    def _heads_and_tokens_swapped(self, tensor: str) -> str:
        return self._node("Transpose", tensor, perm=[0, 2, 1, 3])

    def _dense(self, states: str, *names: str) -> str:
        """Side by side. Each column has a scale of its own, so joining matrices changes no number."""
        matrices = list(map(self._matrix_of, names))
        parts = (self._joined(matrices, ending) for ending in ("_quantized", "_scale", "_zero_point"))
        return self._node("DynamicQuantizeMatMul", states, *parts, self._joined(names, ".bias"))

    def _matrix_of(self, name: str) -> str:
        """It goes by a number, but the node that uses it has the name of its place in the model."""
        path = name.replace(".", "/").replace("layer/", "layer.")
        return self._inputs[f"/{path}/MatMul_quant"][1].removesuffix("_quantized")

    def _normalised(self, name: str, states: str, added: str) -> str:
        gain, bias = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        return self._node("LayerNormalization", self._node("Add", states, added), gain, bias, epsilon=1e-12)

    def _table(self, kind: str) -> NDArray[np.float32]:
        name = f"embeddings.{kind}_embeddings.weight"
        whole = self._weights[f"{name}_quantized"].astype(np.float32) - self._weights[f"{name}_zero_point"]
        table: NDArray[np.float32] = whole * self._weights[f"{name}_scale"]
        return table

    def _joined(self, names: Sequence[str], ending: str) -> NDArray[Any]:
        return np.concatenate([self._weights[name + ending] for name in names], axis=-1)

    def _node(self, operator: str, *inputs: str | ArrayLike, **attributes: onnx_format.Attribute) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result, domain = f"{operator}.{len(self.parts)}", _RUNTIME if operator in _RUNTIME_OPERATORS else ""
        self.parts.append(onnx_format.node(operator, names, [result], domain, attributes))
        return result

    def _constant(self, values: ArrayLike) -> str:
        name = f"constant.{len(self.parts)}"
        self.parts.append(onnx_format.constant(name, np.asarray(values)))
        return name


def shortened(published: Path) -> bytes:
    """An ONNX model that takes `input_ids`, and gives the layers in `GIVEN_OUT`."""
    graph = _Graph(onnx_format.read(published.read_bytes()))
    states = [graph.embeddings("input_ids")]
    for number in range(LAYERS):
        states.append(graph.layer(f"encoder.layer.{number}", states[-1]))
    outputs = [onnx_format.output_of(states[number + 1]) for number in GIVEN_OUT]
    parts = [onnx_format.input_of("input_ids", np.int64), *graph.parts, *outputs]
    return onnx_format.model("minilm", parts, {"": 17, _RUNTIME: 1})
