"""Let an ONNX model give out tensors that it only uses inside."""

from collections.abc import Iterable

# Field numbers in onnx.proto: ModelProto.graph, GraphProto.output and ValueInfoProto.name.
_GRAPH, _OUTPUT, _NAME = 7, 12, 1
_HAS_LENGTH = 2


def _varint(number: int) -> bytes:
    rest, low = divmod(number, 128)
    return bytes([low | 128]) + _varint(rest) if rest else bytes([low])


def _field(number: int, content: bytes) -> bytes:
    return _varint(number << 3 | _HAS_LENGTH) + _varint(len(content)) + content


def with_outputs(model: bytes, names: Iterable[str]) -> bytes:
    """Protocol Buffers merges messages that follow one another, so this needs no parser."""
    return model + _field(_GRAPH, b"".join(_field(_OUTPUT, _field(_NAME, name.encode())) for name in names))
