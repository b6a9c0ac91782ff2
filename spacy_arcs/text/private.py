"""Recognising e-mail addresses, URLs and phone numbers, which no saved model may hold as text."""

import re

# Each pattern looks at a few characters only, so a search takes linear time.
_CERTAIN = [
    r"[\w.]@[\w-]{1,63}\.\w",
    r"://\w",
    r"mailto:",
    r"\bwww\d?\.\w",
    r"\d{3}\)?[-. /]\d{3}[-. ]\d{4}",
]
_LIKELY = [
    r"[@＠]\w",  # a handle, or an address with no dot, as in "Ann@SALES"
    r"\w\.(?:com|org|net|edu|gov|co)(?![a-z])",
    # Any other domain or file name. A final stop marks an abbreviation, such as "f.eks.".
    r"[\w-]\w\.[^\W\d_]{2,24}+(?!\.$)",
    r"\w\.[a-z]{2,24}/",
    r"[?&]\w{1,63}[=&]",  # a URL's query
    r"\d\.\d{1,3}\.\d{1,3}\.\d",  # an IP address
    r"\d(?:[-‐‑–.\s/()]{0,3}\d){6}",  # seven digits or more
    r"^(?:(?:x|ext\.?)[- ]?\d[-\d]{2,}|\d-\d{4})$",  # an extension
]
_CERTAIN_PATTERN = re.compile("|".join(_CERTAIN), re.IGNORECASE)
_PATTERN = re.compile("|".join(_CERTAIN + _LIKELY), re.IGNORECASE)


def is_private(text: str) -> bool:
    """Say whether a word may hold an e-mail address, a URL, a bare domain or a phone number.

    It errs on the safe side: file names, and dates written in digits, count too.
    """
    return not text.isalpha() and _PATTERN.search(text) is not None


def is_private_label(label: str) -> bool:
    """Say the same of a tag or a relation, where "mod@relcl" and "noun.masc" are ordinary."""
    return _CERTAIN_PATTERN.search(label) is not None
