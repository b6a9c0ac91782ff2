"""Reading a lexicon: a list of words, or a table of forms with their lemmas."""

import csv
from collections.abc import Iterator

from spacy.parts_of_speech import IDS

from ..errors import InputError
from ..files import DEFAULT_ENCODING, PathLike, check_decoded, display_name, read_lines
from ..text.lexicon import LexiconEntry

_SEPARATORS = "\t;,"
_HEADER_ROWS = 4  # a header is among this many first rows
_LONGEST_ENTRY = 200  # characters in a form or a lemma
_UPOS = {name for name in IDS if name not in ("CONJ", "EOL", "SPACE")}  # the blank one too
_TITLES = {
    **dict.fromkeys(["form", "forms"], "form"),
    **dict.fromkeys(["word", "words"], "word"),
    **dict.fromkeys(["lemma", "lemmas"], "lemma"),
    **dict.fromkeys(["upos", "pos"], "upos"),
}
_FORMAT = "a line holds a word, or a form and its lemma, and then perhaps a UPOS"

Row = tuple[int, list[str]]  # a line's number and its cells


def read_lexicon(path: PathLike, encoding: str = DEFAULT_ENCODING) -> list[LexiconEntry]:
    """Read a file whose lines hold a word, or a form and its lemma, and then perhaps a UPOS.

    A header may name the columns, in any order. Blank lines and comments are skipped.
    """
    source = display_name(path)
    rows = list(_read_rows(path, encoding))
    titles: list[str] = []
    for place, (_, cells) in enumerate(rows[:_HEADER_ROWS]):
        # A table may have a title above its header. Further down a list, "word" is just a word.
        if (place == 0 or len(cells) > 1) and (titles := _read_titles(cells)):
            del rows[: place + 1]
            break
    if not rows:
        raise InputError(f"{source} holds no words: {_FORMAT}")
    entries = []
    for line, cells in rows:
        try:
            entries.append(_read_entry(cells, titles))
        except InputError as error:
            raise InputError.at(source, line, str(error)) from None
    if not titles:
        _check_layout(entries, source, rows[0][0])
    return entries


def _read_rows(path: PathLike, encoding: str) -> Iterator[Row]:
    source = display_name(path)
    lines = {}
    for number, line in enumerate(read_lines(path, encoding), 1):
        check_decoded(line, source, number)
        if line.strip() and not line.lstrip('" ').startswith("#"):
            lines[number] = line.rstrip("\r\n")
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for line in lines.values()))
    for number, line in lines.items():
        # Each line is read alone, so that a stray quote cannot swallow those after it.
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError.at(source, number, f"{error}: {_FORMAT}") from None
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _read_titles(cells: list[str]) -> list[str]:
    """Return what each column holds if this row is a header, with "" for one that is not used."""
    titles = [_TITLES.get(cell.lower(), "") for cell in cells]
    named = set(titles) - {""}
    # "forms" and "form", or "word" and "NOUN", may as well be a line of the table.
    if len(named) < min(2, len(cells)) or not named & {"word", "lemma"}:
        return []
    word = "form" if "lemma" in named else "lemma"
    return [word if title == "word" else title for title in titles]


def _read_entry(cells: list[str], titles: list[str]) -> LexiconEntry:
    if not titles:
        if len(cells) == 1 or (len(cells) == 2 and cells[1] in _UPOS):
            titles = ["lemma", "upos"]
        else:
            titles = ["form", "lemma", "upos"]
    if len(cells) > len(titles):
        raise InputError(f"there are {len(cells)} columns, but {_FORMAT}")
    values = dict(zip(titles, cells, strict=False))
    form, lemma, upos = (values.get(title, "") for title in LexiconEntry._fields)
    if not lemma:
        raise InputError(f"the lemma is missing: {_FORMAT}")
    if max(len(form), len(lemma)) > _LONGEST_ENTRY:
        raise InputError(f"a word has over {_LONGEST_ENTRY} characters: {_FORMAT}")
    tag = "" if upos == "_" else upos.upper()
    if tag not in _UPOS:
        raise InputError(f"{upos[:40]!r} is no UPOS: use one of {', '.join(sorted(_UPOS - {''}))}")
    return LexiconEntry(form, lemma, tag)


def _check_layout(entries: list[LexiconEntry], source: str, first_line: int) -> None:
    """Refuse two layouts that would otherwise be misread in silence."""
    if len(entries) > 1 and all(" " in entry.lemma and not entry.form for entry in entries):
        cause = (
            "every line has a space. Separate columns with tabs or commas, or, if these are words "
            "with spaces, add the header `word`"
        )
        raise InputError.at(source, first_line, cause)
    pairs = [entry for entry in entries if entry.form]
    if len({entry.lemma for entry in pairs}) > 1.5 * len({entry.form for entry in pairs}) + 1:
        cause = (
            "the lemmas seem to come before the forms. Add a header that names the columns, "
            "`lemma` and `form`, in their order"
        )
        raise InputError.at(source, first_line, cause)
