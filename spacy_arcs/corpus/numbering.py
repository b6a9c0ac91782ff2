"""Numbering the sentences of an output whose batches are made in any order.

A batch cannot know how many sentences come before it. So it counts from 1, and marks each number
as a blank. The driver adds the count once the earlier batches are in.
"""

# This is encoded as a byte that UTF-8 never holds, so no text can pass for it.
_MARK, _MARK_BYTE = "\udcff", b"\xff"


def blank_for(number_in_batch: int) -> str:
    return f"{_MARK}{number_in_batch}{_MARK}"


def encode_with_blanks(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def fill_blanks(data: bytes, n_before: int) -> bytes:
    parts = data.split(_MARK_BYTE)
    parts[1::2] = [b"%d" % (n_before + int(number)) for number in parts[1::2]]
    return b"".join(parts)
