"""Unicode normalization in linear time."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]

_LONG_RUN = 64
# This covers every character whose decomposition begins with a combining mark.
_RUN_OF_MARKS = re.compile(rf"(?:[^\w\s\x00-\x7f]|[\uff9e\uff9f]){{{_LONG_RUN},}}")


def normalize(form: Form, text: str) -> str:
    """Return what `unicodedata.normalize` does.

    That puts each run of combining marks in order by insertion, which takes quadratic time. So a
    long run is put in order before it gets there.
    """
    if len(text) >= _LONG_RUN:
        if unicodedata.is_normalized(form, text):
            return text
        decomposed: Form = "NFKD" if form in ("NFKC", "NFKD") else "NFD"
        text = _RUN_OF_MARKS.sub(lambda run: _decompose(decomposed, run[0]), text)
    return unicodedata.normalize(form, text)


def _decompose(form: Form, text: str) -> str:
    parts = "".join(unicodedata.normalize(form, character) for character in text)
    runs = groupby(parts, key=lambda part: unicodedata.combining(part) > 0)
    return "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)
