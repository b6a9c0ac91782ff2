"""The whitespace between tokens, which CoNLL-U records in `# text` and in MISC."""

import re
from collections.abc import Iterable, Iterator

from .sentence import EMPTY, FORM, MISC, Sentence, Token

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\[strn]|\\u[0-9A-Fa-f]{4}")
_UNSAFE = re.compile(r"[^!-~]|[|=\\]")
_GAP = re.compile(r"\s*")


def read_gaps(sentence: Sentence, tokens: list[Token]) -> list[str]:
    """The whitespace before the first token, then after each one.

    Within the sentence `# text` decides, if there is one: people who type a file leave out MISC.
    """
    before = _misc_gap(tokens[0].row[MISC], "SpacesBefore=", "")
    inner = _gaps_in_text(sentence.metadata().get("text", ""), tokens)
    if inner is None:
        inner = [_gap_after(token.row[MISC]) for token in tokens[:-1]]
    return [before, *inner, _gap_after(tokens[-1].row[MISC])]


def raw_text(sentences: Iterable[Sentence]) -> Iterator[str]:
    """A treebank as running text: spaces between sentences, a blank line between paragraphs."""
    separator = ""
    for sentence in sentences:
        if separator and {"newdoc", "newpar"} & sentence.metadata().keys():
            separator = "\n\n"
        tokens = sentence.tokens()
        gaps = [separator, *read_gaps(sentence, tokens)[1:-1]]
        yield "".join(gap + token.row[FORM] for gap, token in zip(gaps, tokens, strict=True))
        separator = " "
    yield "\n"


def layout_misc(before: str, after: str, original: str) -> str:
    """The MISC column of a token with this whitespace around it.

    `original` is the token as the text had it, or "" if FORM is the same.
    """
    items = [f"OrigForm={_escape(original)}"] if original else []
    if after != " ":
        items.append(f"SpacesAfter={_escape(after)}" if after else "SpaceAfter=No")
    if before:
        items.append(f"SpacesBefore={_escape(before)}")
    return "|".join(items) or EMPTY


def count_line_breaks(gap: str) -> int:
    """Two or more make a blank line. A paragraph separator or a form feed counts as two."""
    return len(f"{gap}.".splitlines()) - 1 + gap.count("\u2029") + gap.count("\f")


def _gaps_in_text(text: str, tokens: list[Token]) -> list[str] | None:
    gaps, position = [], 0
    for token in tokens:
        if not text.startswith(token.row[FORM], position):
            return None
        gap = _GAP.match(text, position + len(token.row[FORM]))
        assert gap is not None
        gaps.append(gap[0])
        position = gap.end()
    return gaps[:-1]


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
    """In ASCII alone, since even MISC must be in NFC."""

    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        return _ESCAPES.get(match[0]) or (f"\\u{code:04X}" if code < 2**16 else f"\\U{code:08X}")

    return _UNSAFE.sub(escape, text)
