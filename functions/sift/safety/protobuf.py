"""Just enough of the protobuf wire format to read Safe Browsing's replies."""

from collections import defaultdict

_FIXED_SIZES = {1: 8, 5: 4}

Fields = defaultdict[int, list[int | bytes]]


def read_fields(message: int | bytes) -> Fields:
    """Each field's values by number. Raises ValueError for anything truncated or malformed."""
    if not isinstance(message, bytes):
        raise ValueError("expected a message, found a number")
    fields: Fields = defaultdict(list)
    position = 0
    while position < len(message):
        tag, position = _varint(message, position)
        number, wire_type = tag >> 3, tag & 7
        if number == 0 or wire_type not in (0, 1, 2, 5):
            raise ValueError("not protobuf")
        if wire_type in _FIXED_SIZES:
            value = _FIXED_SIZES[wire_type]
        else:
            value, position = _varint(message, position)
        if wire_type == 0:
            fields[number].append(value)
            continue
        if position + value > len(message):
            raise ValueError("truncated field")
        fields[number].append(message[position : position + value])
        position += value
    return fields


def read_numbers(values: list[int | bytes]) -> list[int]:
    """A repeated number field, packed or not."""
    numbers = []
    for value in values:
        if isinstance(value, int):
            numbers.append(value)
            continue
        position = 0
        while position < len(value):
            number, position = _varint(value, position)
            numbers.append(number)
    return numbers


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, position + index + 1
    raise ValueError("truncated number")
