"""Rules that an earlier version saved, brought up to date."""

import json
import zlib
from typing import Any

# The checksum of each English word list as format 1 had it, so that the lists are free to change.
_FORMAT_1_DEFAULTS = """
    012bd0ee 08332cc7 12857421 141f6def 355b1179 3a9e2fd1 4c886d7d 613d12cf 6b0d2788
    6d89b3fe 6d932b29 6ee6df18 73cc9d40 80502ef4 8a6ab83f 8e8f968c 94da40e8 a3797bd7
    b0ec43d8 b2817458 be4bc652 df33c7a2 e1adb6c3 edf2cb48 f77c5f68 ff62e4d2
"""


def migrate_rules(data: dict[str, Any]) -> dict[str, Any]:
    """Format 1 held every English list, whatever the language. Keep those that the user changed."""
    if data["format"] > 1:
        return data
    changes = {
        name: words
        for name, words in data["words"].items()
        if _checksum(name, words) not in _FORMAT_1_DEFAULTS
    }
    return {**data, "format": 2, "words": changes}


def _checksum(name: str, words: Any) -> str:
    return f"{zlib.crc32(json.dumps([name, words], sort_keys=True).encode()):08x}"
