"""The language of a tree, where its Doc may not know.

Trees from a CoNLL-U file take the vocabulary of whichever pipeline is at hand, which is the
English one by default. So "en" is as little to be trusted as no language at all.
"""

from collections.abc import Sequence

from .word_lists import UNKNOWN_LANGUAGE, word_lists_for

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


def language_of(claimed: str, lemmas: Sequence[str], upos: Sequence[str]) -> str:
    """Return the language code to go by, given the one that the words' Doc claims.

    Words that claim English or no language are English, unless most of their function words are
    not. One such word is too little to go by, unless it is another language's negator.
    """
    if claimed not in ("en", UNKNOWN_LANGUAGE, ""):
        return claimed
    is_english = [
        lemma.lower() in _ENGLISH[tag]
        for lemma, tag in zip(lemmas, upos, strict=True)
        if tag in _ENGLISH and lemma not in ("", "_")
    ]
    n_english = sum(is_english)
    n_foreign = len(is_english) - n_english
    if not n_english and not word_lists_for(UNKNOWN_LANGUAGE).negators.isdisjoint(lemmas):
        return UNKNOWN_LANGUAGE
    return UNKNOWN_LANGUAGE if n_foreign > max(1, n_english) else "en"
