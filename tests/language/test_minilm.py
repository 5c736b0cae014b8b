"""The built-in model's shorter graph, against the published one."""

import numpy as np
import onnxruntime
import pytest

from memory.embedding import onnx_format
from memory.embedding.download import ModelUnavailable, model_files
from memory.embedding.embedder import OnnxEmbedder, builtin_embedder

MIDDLE = [f"/encoder/layer.{number}/output/LayerNorm/Add_1_output_0" for number in (2, 3)]


@pytest.fixture(scope="module")
def published():
    # Protocol Buffers merges messages that follow one another.
    outputs = onnx_format.model("more", map(onnx_format.output_of, MIDDLE), {})
    return OnnxEmbedder(model_files(), graph=model_files().onnx.read_bytes() + outputs)


@pytest.mark.parametrize("text", ["", "I keep bees on the roof", "我对花生过敏", "The hive is full. " * 40])
def test_every_layer_that_is_given_out_is_as_published(published, text):
    for ours, theirs in zip(builtin_embedder().token_states(text), published.token_states(text), strict=True):
        assert ours.shape == theirs.shape
        # On some processors a last digit may differ, which 8-bit arithmetic then makes larger.
        assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.99
    assert builtin_embedder().embed(text) @ published.embed(text) > 0.993


def test_what_is_written_is_run_and_read_back():
    weights = {"table": np.arange(-3, 3, dtype=np.float32).reshape(2, 3), "step": np.array(300)}
    model = onnx_format.model(
        "test",
        [
            onnx_format.input_of("given", np.float32),
            *(onnx_format.constant(name, values) for name, values in weights.items()),
            onnx_format.node("Transpose", ["table"], ["turned"], "", {"perm": [1, 0]}),
            onnx_format.node("Gemm", ["given", "turned"], ["result"], "", {"transA": 1, "alpha": 0.5}),
            *map(onnx_format.output_of, ["result", "step"]),
        ],
        {"": 17},
    )
    result, step = onnxruntime.InferenceSession(model).run(None, {"given": np.ones((3, 1), np.float32)})
    assert (result.tolist(), step) == ([[-3.0, 1.5]], 300)
    read = onnx_format.read(model).weights
    assert {name: each.tolist() for name, each in read.items()} == {
        name: each.tolist() for name, each in weights.items()
    }


@pytest.mark.parametrize(
    "spoil",
    [
        lambda model: model.replace(b"/MatMul_quant", b"/MatMul_other"),
        lambda model: model[: len(model) // 2],
        lambda model: b"",
        lambda model: b"version https://git-lfs.github.com/spec/v1\n",
        lambda model: b"\xff" * 64,
    ],
    ids=["another export", "cut short", "empty", "a pointer", "noise"],
)
def test_a_folder_with_some_other_file_says_which_model_is_needed(monkeypatch, tmp_path, spoil):
    files = model_files()
    (tmp_path / "tokenizer.json").symlink_to(files.tokenizer)
    (tmp_path / "model_quantized.onnx").write_bytes(spoil(files.onnx.read_bytes()))
    monkeypatch.setenv("MEMSTEWARD_MODEL_DIR", str(tmp_path))
    with pytest.raises(ModelUnavailable, match=r"must be .* at revision"):
        builtin_embedder.__wrapped__()
