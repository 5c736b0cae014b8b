"""As much of ONNX's file format as it takes to put a model's weights in another graph.

The `onnx` package would add most of a second to the start of every process. A file is Protocol Buffers, and
the numbers of the fields are those of `onnx.proto`.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Attribute = int | float | list[int]

_NUMBER, _EIGHT_BYTES, _SIZED, _FOUR_BYTES = 0, 1, 2, 5
_TYPES: dict[int, np.dtype[Any]] = {
    1: np.dtype("<f4"),
    2: np.dtype("u1"),
    3: np.dtype("i1"),
    7: np.dtype("<i8"),
}
_CODES = {kind: code for code, kind in _TYPES.items()}
_IR_VERSION = 8


class Published(NamedTuple):
    weights: dict[str, NDArray[Any]]
    # The names of each node's inputs, by the node's name.
    inputs: dict[str, list[str]]


def read(model: bytes) -> Published:
    """The weights are views of `model`."""
    graph = _fields(_fields(memoryview(model))[7][0])
    tensors, nodes = map(_fields, graph[5]), map(_fields, graph[1])
    return Published(
        {str(tensor[8][0], "utf-8"): _array(tensor) for tensor in tensors},
        {str(node[3][0], "utf-8"): [str(name, "utf-8") for name in node[1]] for node in nodes if node[3]},
    )


def _array(tensor: Mapping[int, list[Any]]) -> NDArray[Any]:
    shape, kind, raw, floats, whole = tensor[1], _TYPES[tensor[2][0]], tensor[9], tensor[4], tensor[5]
    if raw or floats:
        return np.frombuffer((raw or floats)[0], kind).reshape(shape)
    numbers, place = [], 0
    while place < len(whole[0]):
        number, place = _varint_at(whole[0], place)
        numbers.append(number)
    return np.array(numbers, np.uint64).astype(kind).reshape(shape)


def _fields(message: memoryview) -> defaultdict[int, list[Any]]:
    """Each field's values, as numbers or as bytes."""
    fields, place = defaultdict[int, list[Any]](list), 0
    while place < len(message):
        tag, place = _varint_at(message, place)
        field, form = divmod(tag, 8)
        if form in (_NUMBER, _SIZED):
            number, place = _varint_at(message, place)
        else:
            number = {_EIGHT_BYTES: 8, _FOUR_BYTES: 4}[form]
        if form == _NUMBER:
            fields[field].append(number)
        elif (place := place + number) > len(message):
            raise ValueError("the file is cut short")
        else:
            fields[field].append(message[place - number : place])
    return fields


def _varint_at(message: memoryview, start: int) -> tuple[int, int]:
    number = 0
    for count, byte in enumerate(message[start : start + 10]):
        number |= (byte & 127) << 7 * count
        if byte < 128:
            return number, start + count + 1
    raise ValueError("the file is damaged")


def node(
    operator: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    domain: str,
    attributes: Mapping[str, Attribute],
) -> bytes:
    """A part of a graph, as are `constant`, `input_of` and `output_of`."""
    settings = [_attribute(name, value) for name, value in attributes.items()]
    return _put(
        1, _put(1, *inputs) + _put(2, *outputs) + _put(4, operator) + _put(5, *settings) + _put(7, domain)
    )


def constant(name: str, values: NDArray[Any]) -> bytes:
    return _put(
        5, _put(1, *values.shape) + _put(2, _CODES[values.dtype]) + _put(8, name) + _put(9, values.tobytes())
    )


def input_of(name: str, kind: type[np.generic]) -> bytes:
    return _put(11, _put(1, name) + _put(2, _put(1, _put(1, _CODES[np.dtype(kind)]))))


def output_of(name: str) -> bytes:
    return _put(12, _put(1, name))


def model(name: str, parts: Iterable[bytes], versions: Mapping[str, int]) -> bytes:
    """`versions` has that of each domain of operators."""
    domains = [_put(1, domain) + _put(2, version) for domain, version in versions.items()]
    return _put(1, _IR_VERSION) + _put(8, *domains) + _put(7, b"".join([_put(2, name), *parts]))


def _attribute(name: str, value: Attribute) -> bytes:
    if isinstance(value, list):
        return _put(1, name) + _put(8, *value) + _put(20, 7)
    if isinstance(value, float):
        return _put(1, name) + _varint(2 << 3 | _FOUR_BYTES) + struct.pack("<f", value) + _put(20, 1)
    return _put(1, name) + _put(3, value) + _put(20, 2)


def _put(field: int, *values: int | str | bytes) -> bytes:
    """A number must not be negative."""
    pieces = []
    for value in values:
        if isinstance(value, int):
            pieces += [_varint(field << 3 | _NUMBER), _varint(value)]
        else:
            content = value.encode() if isinstance(value, str) else value
            pieces += [_varint(field << 3 | _SIZED), _varint(len(content)), content]
    return b"".join(pieces)


def _varint(number: int) -> bytes:
    rest, low = divmod(number, 128)
    return bytes([low | 128]) + _varint(rest) if rest else bytes([low])
