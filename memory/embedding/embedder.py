"""Text to a unit vector, on the CPU, with no service to call."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np
import tokenizers
from numpy.typing import NDArray

from memory.embedding.download import ONNX, REPOSITORY, REVISION, ModelFiles, ModelUnavailable, model_files
from memory.embedding.minilm import shortened
from tenancy.scope import memo

Vector: TypeAlias = NDArray[np.float32]
Feed: TypeAlias = dict[str, NDArray[np.int64]]

MAX_TOKENS = 128
# What a model's other inputs are filled with, for a lone text.
_FILLED = {"attention_mask": 1, "token_type_ids": 0}


class OnnxEmbedder:
    def __init__(
        self,
        files: ModelFiles,
        *,
        pooling: str = "mean",
        max_tokens: int = MAX_TOKENS,
        graph: bytes | None = None,
    ) -> None:
        """`graph` is run in place of the file's. Its outputs after the first are for `token_states`."""
        # Some builds report usage to their maker unless told not to before they load.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        # Requests run in parallel already; more threads for each would only fight over the cores.
        tokenizers.set_max_threads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        model = graph or str(files.onnx)
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._filled = {each.name for each in self._session.get_inputs()} - {"input_ids"}
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = ["sentence_embedding" if "sentence_embedding" in outputs else outputs[0]]
        self._inner = outputs[1:] if graph else []
        self._pooling = pooling
        tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(max_tokens)
        self._tokenizer = tokenizer.compile()

    def embed(self, text: str) -> Vector:
        """Within one owner scope or `memoising` block, a text is embedded once. The vector is read-only."""
        return self._encoded(text)[0]

    def token_states(self, text: str) -> tuple[Vector, ...]:
        """The inner layers, then the last, whose mean is `embed`. A row a token, the end marks included."""
        return self._encoded(text)[1]

    def _encoded(self, text: str) -> tuple[Vector, tuple[Vector, ...]]:
        kept, key = memo(), (self, text)
        if key not in kept:
            last, *inner = self._run(self._feed(text), self._inner)
            # Half precision, since the memo may hold every sentence of a long file.
            kept[key] = (self._pooled(last), (*(each.astype(np.float16) for each in inner), last))
        encoded: tuple[Vector, tuple[Vector, ...]] = kept[key]
        return encoded

    def embed_beside(self, text: str, meanwhile: Callable[[], object]) -> Vector:
        """Calls `meanwhile` just before the model, which lets other threads run."""
        feed = self._feed(text)
        meanwhile()
        return self._pooled(self._run(feed)[0])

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
        return {"input_ids": ids} | {name: np.full_like(ids, _FILLED[name]) for name in self._filled}

    def _run(self, feed: Feed, inner: Sequence[str] = ()) -> list[Vector]:
        # A model that pools for itself gives one row.
        return [np.atleast_2d(output[0]) for output in self._session.run([*self._output, *inner], feed)]


@cache
def builtin_embedder() -> OnnxEmbedder:
    """MiniLM, whatever search is set to use. Classifiers and thresholds are made for its vectors."""
    files = model_files()
    try:
        return OnnxEmbedder(files, graph=shortened(files.onnx))
    except Exception as error:  # The tokenizer and the runtime each raise their own.
        raise ModelUnavailable(
            f"Could not load the embedding model {files.onnx}: {error}\n"
            f"It must be {ONNX} from {REPOSITORY} at revision {REVISION}, with that revision's tokenizer."
        ) from error
