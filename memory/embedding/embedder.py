"""Text to a unit vector, on the CPU, with no service to call."""

import os
from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np
import tokenizers
from numpy.typing import NDArray

from memory.embedding.download import ModelFiles, model_files
from tenancy.scope import memo

Vector: TypeAlias = NDArray[np.float32]
Feed: TypeAlias = dict[str, NDArray[np.int64]]

MAX_TOKENS = 128


class OnnxEmbedder:
    def __init__(self, files: ModelFiles, *, pooling: str = "mean", max_tokens: int = MAX_TOKENS) -> None:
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
        self._inputs = {each.name for each in self._session.get_inputs()}
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = ["sentence_embedding" if "sentence_embedding" in outputs else outputs[0]]
        self._pooling = pooling
        tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(max_tokens)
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
            states = self._run(self._feed(text))
            kept[key] = (self._pooled(states), states)
        encoded: tuple[Vector, Vector] = kept[key]
        return encoded

    def embed_beside(self, text: str, meanwhile: Callable[[], object]) -> Vector:
        """Calls `meanwhile` just before the model, which lets other threads run."""
        feed = self._feed(text)
        meanwhile()
        return self._pooled(self._run(feed))

    def _pooled(self, states: Vector) -> Vector:
        pooled = states[0] if self._pooling == "cls" else np.add.reduce(states)
        vector: Vector = pooled / np.sqrt(pooled @ pooled)
        vector.flags.writeable = False
        return vector

    def knows(self, word: str) -> bool:
        """Whether the word is whole in the model's vocabulary, as everyday words and well-known names are."""
        return self._tokenizer.token_to_id(word) is not None

    def _feed(self, text: str) -> Feed:
        """One text at a time: int8 scales are chosen per batch, so a batch would change each vector."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return {name: inputs[name] for name in self._inputs}

    def _run(self, feed: Feed) -> Vector:
        output = self._session.run(self._output, feed)[0][0]
        # A model that pools for itself gives one row.
        states: Vector = np.atleast_2d(output)
        return states


@cache
def builtin_embedder() -> OnnxEmbedder:
    """MiniLM, whatever search is set to use. Classifiers and thresholds are made for its vectors."""
    return OnnxEmbedder(model_files())
