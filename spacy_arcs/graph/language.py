"""The language of a tree, where its Doc may not know.

Trees from a CoNLL-U file take the vocabulary of whichever pipeline is at hand, which is the
English one by default. So "en" is as little to be trusted as no language at all.
"""

from collections.abc import Iterable

UNKNOWN = "xx"

_ENGLISH_FUNCTION_WORDS = {
    "ADP": """
        & 's @ aboard about above across after against ago along alongside amid amidst among
        amongst apart around as aside at atop away back because before behind below beneath beside
        besides between beyond but by despite down due during except for from in inside instead
        into like minus near next notwithstanding of off on onto opposite out outside over past per
        plus prior rather re round since such than through throughout till to together toward
        towards under underneath unlike until up upon versus via vs vs. with within without worth
    """,
    "AUX": "be can could do get have may might must need ought shall should will would",
    "CCONJ": "& + / and and/or both but either neither nor or plus yet",
    "DET": """
        a all an another any both each either every half neither no quite some such that the
        these this those what whatever which whichever
    """,
}
_ENGLISH = {upos: frozenset(words.split()) for upos, words in _ENGLISH_FUNCTION_WORDS.items()}


def language_of(claimed: str, lemmas: Iterable[str], upos: Iterable[str]) -> str:
    """Return the language code to go by, given the one that the words' Doc claims.

    Words that claim English or no language are English, unless several of their function words,
    and most of them, are not.
    """
    if claimed not in ("en", UNKNOWN, ""):
        return claimed
    is_english = [
        lemma.lower() in _ENGLISH[tag]
        for lemma, tag in zip(lemmas, upos, strict=True)
        if tag in _ENGLISH and lemma not in ("", "_")
    ]
    n_foreign = is_english.count(False)
    return UNKNOWN if n_foreign > max(1, len(is_english) / 2) else "en"
