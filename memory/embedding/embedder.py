"""Text to a unit vector, on the CPU, with no service to call."""

import os
from functools import cache
from typing import TypeAlias

import numpy as np
import tokenizers
from numpy.typing import NDArray

from memory.embedding.download import ModelFiles, model_files
from tenancy.scope import memo

Vector: TypeAlias = NDArray[np.float32]

MAX_TOKENS = 128


class OnnxEmbedder:
    def __init__(self, files: ModelFiles) -> None:
        # Some builds report usage to their maker unless told not to before they load.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        # Requests run in parallel already; more threads for each would only fight over the cores.
        tokenizers.set_max_threads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(files.onnx), options, providers=["CPUExecutionProvider"]
        )
        tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()

    def embed(self, text: str) -> Vector:
        """Within one owner scope or `memoising` block, a text is embedded once. The vector is read-only."""
        return self._encoded(text)[0]

    def token_states(self, text: str) -> Vector:
        """One row a token, the opening and closing marks included. `embed` is their mean."""
        return self._encoded(text)[1]

    def _encoded(self, text: str) -> tuple[Vector, Vector]:
        kept, key = memo(), (self, text)
        if key not in kept:
            states = self._run(text)
            mean = states.mean(axis=0)
            kept[key] = (mean / np.float32(np.linalg.norm(mean)), states)
            kept[key][0].flags.writeable = False
        encoded: tuple[Vector, Vector] = kept[key]
        return encoded

    def _run(self, text: str) -> Vector:
        """One text at a time: int8 scales are chosen per batch, so a batch would change each vector."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Vector = self._session.run(None, inputs)[0][0]
        return states


@cache
def builtin_embedder() -> OnnxEmbedder:
    """MiniLM, whatever search is set to use. Classifiers and thresholds are made for its vectors."""
    return OnnxEmbedder(model_files())


def embedder() -> OnnxEmbedder:
    """The embedder that search uses."""
    return builtin_embedder()
