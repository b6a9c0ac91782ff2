"""The shapes that every language with spaces shares: punctuation, codes, signs and paths.

The patterns read text whose quotes are straight. None of them can backtrack far.
"""

import re
from collections.abc import Iterable

from .segmenter import INSIDE, TOKEN, UNDECIDED

_SUPERSCRIPTS = "⁰¹²³⁴-⁹"
# These end a word wherever they stand, but for the exceptions in `core_pattern`.
_PARTING = (
    r"""()\[\]{}<>"'`«»‹›„‚.,;:!?¡¿…‒–—―*_|=•†‡§¶™®©"""
    f"{_SUPERSCRIPTS}、。〈-】（），：；！？،؛؟।॥\u200b\ufeff"
)
_LETTER = rf"[^\W\d_{_SUPERSCRIPTS}]"
_ALPHANUMERIC = rf"[^\W_{_SUPERSCRIPTS}]"
_CURRENCY = "[$¢£¥₠-₿]"

# A token that is made of marks: a face, an arrow, a footnote number, or one mark or a run of it.
MARK = re.compile(
    rf"(?:[:;=]-?(?:\)+|\(+)|(?<!\w)[:;]-?[DPp]|(?<!\w)<3(?![.,]\d)|\^_+\^)(?!{_ALPHANUMERIC})"
    r"|-{1,2}>|<-+(?!\d)|=>|[<>!]=(?!=)"  # arrows and comparisons
    rf"|[{_SUPERSCRIPTS}]+"
    r"|[-=]{3,}|[!?]{3,}|([-#~])\1+|([.!?*_`=<>§¶])\2*|::+"  # runs
    rf"|[{_PARTING}]"
)
# A hashtag, a handle, or an option of a command.
PREFIXED_WORD = re.compile(
    rf"(?:#\d*|@)(?=[^\W\d{_SUPERSCRIPTS}])(?:[^-+/#@&~%${_PARTING}]|_|-(?=\d)|\.(?=[a-z]{{2}}))++"
    r"|(?<![^(\[`])(?:--[a-z]++(?:-[a-z\d]++)*+|-[a-z])(?![\w'.-]\w|\w)"
)
# The stop of ".5" or ".NET" is part of the word, unless it closes what went before.
LEADING_STOP = re.compile(r"(?<![^\W_])(?<![.)\]%!?])\.(?![A-Z][a-z]|I\b)(?=[^\W_])")
# The letters and stops at the end of a word, which may be an abbreviation.
LAST_LETTERS = re.compile(rf"(?:^|(?<=[-/'\d]))(?:{_LETTER}++\.)*+{_LETTER}++$")

# Marks that some treebanks keep in a word, as in the Finnish "EU:n" or the French "traité(e)".
INNER_MARKS = {
    ":": rf"(?<={_LETTER}):(?={_LETTER})",
    '"': rf'(?<={_LETTER})"(?={_LETTER})',
    "•": rf"(?<={_LETTER})•(?={_LETTER})",
    "(": rf"(?<={_LETTER})\({_LETTER}{{1,2}}\)",
}

_FILE_OR_PATH = re.compile(
    r"[\w./-]*\w\.[a-z]{2,4}(?:#.+)?"  # a file or a domain
    r"|[\w.-]+\.(?:com|org|net|edu|gov|io)/.*"  # a URL with no scheme
    r"|~?/[\w.-]+/.*|~/.*|[^\\]*\\.+"  # a path
)
# No token begins at a character that this matches.
_CONTINUATION = re.compile(
    r"(?<=\d)(?:\d|,(?=\d))|(?<=\d,)\d"  # 1,234
    r"|[._]|(?<=[._])."  # Node.js and snake_case
    r"|(?<=[A-Za-z])&(?=[A-Z])|(?<=[A-Za-z]&)[A-Z]"  # AT&T
    r"|(?<=[A-Za-z])\+(?=\+)|(?<=[A-Za-z]\+)\+|(?<=\b[A-Z])[#+](?!\w)"  # C++ and C#
    r"|(?<=°)[CF]|(?<=[A-Za-z]\.\d)[a-z]"  # 25°C and F.2d
    r"|(?<=^[-−+])\d"  # a sign
    r"|(?:(?<=[A-Za-z])|(?<=[A-Za-z]\d))\+(?![^-/])"  # Disney+ and CD4+
    r"|[²³()]|(?<=\().|(?<=\.-)[A-Z]"  # m², traité(e) and J.-P.
)
_LATIN = "A-Za-zµÀ-ÖØ-öø-ɏΑ-ω"
# Letters and digits that are no number with a unit: B417K, 3fa9c2d, 3M, IL-2 and SARS-CoV-2.
_CODE = re.compile(
    rf"(?<![{_LATIN}\d])(?:"
    rf"(?:[A-Z]{{2,8}}-)?[{_LATIN}\d]{{0,20}}[A-Z][a-z]?-\d[{_LATIN}\d]*+"  # IL-2
    rf"|[{_LATIN}]++-\d{{1,3}}(?![\w/]|[-.,:]\d|-[a-z]{{3,6}}-)"  # utf-8
    rf"|\d*+[{_LATIN}]++\d[{_LATIN}\d]*+"  # B417K
    rf"|(?<![.,:]|{_CURRENCY})\d{{1,2}}[A-Z](?!\w)"  # 3M
    r")"
)
# A number, and the letters that follow it, which may be its unit.
NUMBER_AND_LETTERS = re.compile(
    rf"(?<![\w.,:])(?<!{_CURRENCY})[\d.,:]*+(?<=\d)([{_LATIN}]++)(?!\w)"
)
# A token begins wherever this matches.
_BEGINNING = re.compile(
    rf"(?<={_CURRENCY})(?=\.?\d)|(?<=\d)(?={_CURRENCY}|[%‰])|(?<=\d[%‰])"  # $|5 and 5|%
    r"|(?<=^#)(?=\d)"  # #|1
    r"|(?<=\d)(?=(?i:[ap]\.m)\b)"  # 5|p.m.
    r"|(?<=[\w+][+#])(?=[-/]\w)|(?<=[\w+][+#][-/])(?=\w)"  # C++|-|based
    rf"|(?<=^[-/])(?={_LETTER}{{2}})"  # -|item
    rf"|(?<=[a-z]{{3}})(?=/{_LETTER}{{3}})|(?<=[a-z]{{3}}/)(?={_LETTER}{{3}})"  # input|/|output
)
# Korean puts its endings straight after a foreign word, so there a change of script ends a run.
LETTER_RUN = re.compile(rf"[가-힣]++|(?:(?![가-힣ㆍ]){_LETTER})++")


def clitic_pattern(clitics: Iterable[str]) -> re.Pattern[str]:
    """Match any of these endings, in either case, at the end of a word."""
    endings = "|".join(map(re.escape, clitics)) or "(?!)"
    return re.compile(rf"(?i:{endings})(?!{_ALPHANUMERIC})")


def core_pattern(clitic: re.Pattern[str], inner_marks: str) -> re.Pattern[str]:
    """Match a *core*: all up to the next clitic, or mark that parts words."""
    plain = rf"(?!--|->|##|~~)[^{_PARTING}]"
    inner = [
        rf"(?<!%)(?:[.']|_++)(?={_ALPHANUMERIC})",
        r"(?<=\d)[,:](?=\d)",
        r"(?:(?<=[\d/ckm]m)|(?<=\bm)|(?<=ft))[²³]",  # a unit of area or volume
        r"(?<=\b[A-Z])\.-(?=[A-Z]\.)",  # initials, as in "J.-P."
        *(INNER_MARKS[mark] for mark in inner_marks),
    ]
    return re.compile(rf"\.?{plain}(?:(?!{clitic.pattern})(?:{plain}|{'|'.join(inner)}))*+")


def settle_by_shape(word: str, cuts_letters: bool) -> list[int]:
    """Give a label to each character whose place the shape settles, and UNDECIDED to the rest."""
    if _FILE_OR_PATH.fullmatch(word):
        return [TOKEN] + [INSIDE] * (len(word) - 1)
    labels = [UNDECIDED] * len(word)
    uncut = [match.span() for match in _CONTINUATION.finditer(word)]
    uncut += [(match.start() + 1, match.end()) for match in _CODE.finditer(word)]
    if not cuts_letters:
        uncut += [(match.start() + 1, match.end()) for match in LETTER_RUN.finditer(word)]
    for start, stop in uncut:
        labels[start:stop] = [INSIDE] * (stop - start)
    for match in _BEGINNING.finditer(word):
        if match.start() < len(word):
            labels[match.start()] = TOKEN
    labels[0] = TOKEN
    return labels
