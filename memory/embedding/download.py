"""Find the embedding model's files, and download them the first time."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
ONNX = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"


class ModelUnavailable(Exception):
    """The model is not on this machine and could not be fetched. The message says what to do."""


@dataclass(frozen=True)
class ModelFiles:
    onnx: Path
    tokenizer: Path


def model_files() -> ModelFiles:
    """Use MEMSTEWARD_MODEL_DIR if set, else the Hugging Face cache. Only a missing file needs the network."""
    if folder := os.environ.get("MEMSTEWARD_MODEL_DIR"):
        root = Path(folder).expanduser()
        return ModelFiles(onnx=_from_folder(root, ONNX), tokenizer=_from_folder(root, TOKENIZER))
    return ModelFiles(onnx=_from_hub(ONNX), tokenizer=_from_hub(TOKENIZER))


def _from_folder(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise ModelUnavailable(
        f"MEMSTEWARD_MODEL_DIR is {folder}, which has no {name}. "
        f"It needs {ONNX} and {TOKENIZER} from {REPOSITORY}."
    )


def _from_hub(name: str) -> Path:
    cached = huggingface_hub.try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
    if isinstance(cached, str):
        return Path(cached)
    try:
        # Asking for the size fails at once without a network, where the download would retry for long.
        # The model is public, so the operator's own token has no reason to travel.
        url = huggingface_hub.hf_hub_url(REPOSITORY, name, revision=REVISION)
        megabytes = (huggingface_hub.get_hf_file_metadata(url, token=False, timeout=60).size or 0) / 1e6
        print(f"Downloading the embedding model: {name} ({megabytes:.1f} MB)", file=sys.stderr, flush=True)
        return Path(huggingface_hub.hf_hub_download(REPOSITORY, name, revision=REVISION, token=False))
    except Exception as error:  # The client passes on whatever its transport and the disk raise.
        raise ModelUnavailable(
            f"Could not download the embedding model {REPOSITORY}: {error.__cause__ or error}\n"
            "Check the network and any proxy, then try again. Without a network, set MEMSTEWARD_MODEL_DIR "
            f"to a folder that holds its {ONNX} and {TOKENIZER}."
        ) from error


def copy_model(folder: Path) -> None:
    """For MEMSTEWARD_MODEL_DIR on a machine with no network."""
    files = model_files()
    for source, name in ((files.onnx, ONNX), (files.tokenizer, TOKENIZER)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)


if __name__ == "__main__":
    try:
        copy_model(Path(sys.argv[1])) if sys.argv[1:] else model_files()
    except (ModelUnavailable, OSError) as unavailable:
        sys.exit(str(unavailable))
