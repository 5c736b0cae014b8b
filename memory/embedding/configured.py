"""The embedder that MEMSTEWARD_EMBEDDER names: an endpoint, a folder or a repository on the hub."""

import json
import re
from collections.abc import Callable, Sequence
from http import HTTPStatus
from pathlib import Path

import huggingface_hub
from django.conf import settings
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, RemoteEntryNotFoundError

from memory.embedding.download import TOKENIZER, ModelFiles, ModelUnavailable
from memory.embedding.embedder import OnnxEmbedder, Vector
from memory.embedding.endpoint import Endpoint

EmbedAll = Callable[[Sequence[str]], list[Vector]]

ONNX_FILES = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
POOLING_FILE = "1_Pooling/config.json"
MAX_TOKENS = 256
_REPOSITORY = re.compile(r"(\w[\w.-]*/[\w.-]+)(?:@([\w.-]+))?")


def _is_endpoint() -> bool:
    return bool(settings.EMBEDDER.startswith(("http://", "https://")))


def configured_name() -> str:
    """Every setting that changes a memory's vector. An endpoint's address is left out, so it may move."""
    if not settings.EMBEDDER:
        return ""
    parts = (
        "endpoint" if _is_endpoint() else settings.EMBEDDER,
        settings.EMBEDDER_MODEL,
        f"dimensions={settings.EMBEDDER_DIMENSIONS}" if settings.EMBEDDER_DIMENSIONS else "",
        settings.EMBEDDER_POOLING and f"pooling={settings.EMBEDDER_POOLING}",
        settings.EMBEDDER_TEXT_PREFIX and f"prefix={settings.EMBEDDER_TEXT_PREFIX}",
    )
    return " ".join(filter(None, parts))


def load_configured() -> EmbedAll:
    if _is_endpoint():
        if not settings.EMBEDDER_MODEL:
            raise ModelUnavailable(
                "MEMSTEWARD_EMBEDDER is an endpoint, so MEMSTEWARD_EMBEDDER_MODEL is needed."
            )
        return Endpoint(
            settings.EMBEDDER,
            model=settings.EMBEDDER_MODEL,
            api_key=settings.EMBEDDER_API_KEY,
            dimensions=settings.EMBEDDER_DIMENSIONS,
            seconds=settings.EMBEDDER_TIMEOUT_MS / 1000,
        ).embed_all
    try:
        model = _load_onnx()
        model.embed("A first run shows whether it takes the usual inputs.")
    except ModelUnavailable:
        raise
    except Exception as error:  # The hub's client, the tokenizer and the runtime each raise their own.
        raise ModelUnavailable(f"Could not load the embedder {settings.EMBEDDER}: {error}") from error
    return lambda texts: [model.embed(text) for text in texts]


def _load_onnx() -> OnnxEmbedder:
    names = (settings.EMBEDDER_MODEL,) if settings.EMBEDDER_MODEL else ONNX_FILES
    onnx, tokenizer = next(filter(None, map(_find, names)), None), _find(TOKENIZER)
    if onnx is None or tokenizer is None:
        raise ModelUnavailable(f"{settings.EMBEDDER} needs {TOKENIZER} and one of: {', '.join(names)}.")
    pooling = settings.EMBEDDER_POOLING
    if not pooling and (described := _find(POOLING_FILE)):
        pooling = "cls" if json.loads(described.read_bytes()).get("pooling_mode_cls_token") else "mean"
    return OnnxEmbedder(ModelFiles(onnx, tokenizer), pooling=pooling or "mean", max_tokens=MAX_TOKENS)


def _find(name: str) -> Path | None:
    folder = Path(settings.EMBEDDER).expanduser()
    if folder.is_absolute() and folder.is_dir():
        return folder / name if (folder / name).is_file() else None
    named = _REPOSITORY.fullmatch(settings.EMBEDDER)
    if named is None:
        raise ModelUnavailable(
            f"MEMSTEWARD_EMBEDDER is {settings.EMBEDDER}, which is not a URL, the full path of a folder, "
            "or a repository such as Xenova/all-MiniLM-L6-v2."
        )
    repository, revision = named.groups()
    # The cache also remembers which files don't exist, so only the first load needs the network.
    if cached := huggingface_hub.try_to_load_from_cache(repository, name, revision=revision):
        return Path(cached) if isinstance(cached, str) else None
    try:
        return Path(huggingface_hub.hf_hub_download(repository, name, revision=revision))
    except RemoteEntryNotFoundError:
        return None
    except LocalEntryNotFoundError as error:
        # A mirror's 404 lacks the header by which the client tells a missing file from an outage.
        cause = error.__cause__
        if isinstance(cause, HfHubHTTPError) and cause.response.status_code == HTTPStatus.NOT_FOUND:
            return None
        raise
