"""The whitespace between tokens, which CoNLL-U records in `# text` and in MISC."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import add

from .sentence import EMPTY, FORM, MISC, Row, Sentence
from .table import column

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\[strn]|\\u[0-9A-Fa-f]{4}")
_UNSAFE = re.compile(r"[^!-~]|[|=\\]")


def gaps_around(sentence: Sentence, tokens: list[Row]) -> list[str]:
    """List the whitespace before the first of the sentence's `token_rows`, then after each one.

    Within the sentence `# text` decides, if there is one: people who type a file leave out MISC.
    """
    before = _misc_gap(tokens[0][MISC], "SpacesBefore=", "")
    *inner, last = [" " if row[MISC] == EMPTY else _gap_after(row[MISC]) for row in tokens]
    forms = column(tokens, FORM)
    text = sentence.metadata().get("text", "")
    if text != "".join(map(add, forms, [*inner, ""])):
        inner = _gaps_in_text(text, forms) or inner
    return [before, *inner, last]


def raw_text(sentences: Iterable[Sentence]) -> Iterator[str]:
    """Give a treebank as running text, with a blank line between its paragraphs."""
    separator = ""
    for sentence in sentences:
        if separator and {"newdoc", "newpar"} & sentence.metadata().keys():
            separator = "\n\n"
        tokens = sentence.token_rows()
        gaps = [separator, *gaps_around(sentence, tokens)[1:-1]]
        yield "".join(gap + token[FORM] for gap, token in zip(gaps, tokens, strict=True))
        separator = " "
    yield "\n"


def layout_misc(before: str, after: str, original: str) -> str:
    """Make the MISC cell of a token with this whitespace around it.

    `original` is the token as the text had it, or "" if FORM is the same.
    """
    items = [f"OrigForm={_escape(original)}"] if original else []
    if after != " ":
        items.append(f"SpacesAfter={_escape(after)}" if after else "SpaceAfter=No")
    if before:
        items.append(f"SpacesBefore={_escape(before)}")
    return "|".join(items) or EMPTY


def count_line_breaks(gap: str) -> int:
    """Count them, with two for a paragraph separator or a form feed. Two make a blank line."""
    return len(f"{gap}.".splitlines()) - 1 + gap.count("\u2029") + gap.count("\f")


def without_spaces(text: str) -> str:
    return "".join(text.split())


def _gaps_in_text(text: str, forms: list[str]) -> list[str] | None:
    """Find the whitespace between the forms, or None unless the text is just these in turn."""
    gaps, end = [], 0
    for form in forms:
        start = text.find(form, end)
        if start < 0 or form[0].isspace():
            return None
        gaps.append(text[end:start])
        end = start + len(form)
    return None if gaps[0] or "".join(gaps).strip() else gaps[1:]


@lru_cache(maxsize=1024)
def _gap_after(misc: str) -> str:
    if "Space" not in misc:
        return " "
    return "" if "SpaceAfter=No" in misc.split("|") else _misc_gap(misc, "SpacesAfter=", " ")


def _misc_gap(misc: str, key: str, default: str) -> str:
    for item in misc.split("|"):
        if item.startswith(key):
            gap = _ESCAPE.sub(_unescape, item[len(key) :])
            return gap if gap.isspace() else default
    return default


def _unescape(match: re.Match[str]) -> str:
    return _UNESCAPES.get(match[0]) or chr(int(match[0][2:], 16))


def _escape(text: str) -> str:
    """Write text in ASCII alone, since even MISC must be in NFC."""

    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        return _ESCAPES.get(match[0]) or (f"\\u{code:04X}" if code < 2**16 else f"\\U{code:08X}")

    return _UNSAFE.sub(escape, text)
