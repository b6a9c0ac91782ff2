"""The parsed sentences, and the parts of them, from which documents are made."""

import random
from collections.abc import Iterable

from spacy_arcs import InputError
from spacy_arcs.treebank.sentence import Sentence

from .headlines import make_headline
from .words import FEATURES, Words, capitalize, copy, from_sentence, subtree

_STOPS = (".", "?", "!")
_QUOTES = ('"', "“", "”", "'", "``", "''")


class Pool:
    """Each method draws a fresh copy, which its caller may edit."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        plain = filter(_is_plain, map(from_sentence, sentences))
        # The data has far more questions than documents do.
        self._sentences = [x for x in plain if x[-1].form != "?" or random.random() < 0.3]
        self._statements = [words for words in self._sentences if words[-1].form == "."]
        self._short = [words for words in self._sentences if len(words) <= 11]
        self._noun_first = [x for x in self._sentences if x[0].upos == "NOUN" and len(x) <= 16]
        self._noun_phrases: list[Words] = []
        self._verb_phrases: list[Words] = []
        for words in self._sentences[::2]:
            self._gather_phrases(words)
        all_words = [word for words in self._sentences for word in words]
        present = {(x.form, x.xpos) for x in all_words if x.xpos in ("VBZ", "VBP", "VB")}
        self._headlines = [x for words in self._sentences if (x := make_headline(words, present))]
        names = [
            x for x in all_words if x.upos == "PROPN" and x.form.isalpha() and x.form.istitle()
        ]
        self.surnames = [x.form for x in names if x.relation == "flat"]
        self.given_names = [
            x.head.form for x in names if x.relation == "flat" and x.head.form.isalpha()
        ]
        self.name_parts = [x.form for x in names if x.relation == "compound"]
        self.nouns = [x.form for x in all_words if x.xpos == "NN" and x.form.isalpha()]
        if lacking := [name for name, items in vars(self).items() if not items]:
            names = ", ".join(name.strip("_").replace("_", " ") for name in lacking)
            raise InputError(f"the silver data is too small to make documents. It lacks: {names}")

    def sentence(self) -> Words:
        """Draw a sentence. Short ones come up more often than in the data, which has few."""
        return copy(random.choice(self._short if random.random() < 0.2 else self._sentences))

    def statement(self) -> Words:
        return copy(random.choice(self._statements))

    def short_sentence(self) -> Words:
        return copy(random.choice(self._short))

    def noun_first(self) -> Words:
        """Draw a sentence that opens with a common noun, which could be taken for a name."""
        return copy(random.choice(self._noun_first))

    def headline(self) -> Words:
        return copy(random.choice(self._headlines))

    def noun_phrase(self) -> Words:
        words = copy(random.choice(self._noun_phrases))
        if words[0].xpos == "DT" and random.random() < 0.7:
            del words[0]
        words[-1].gap = " "
        return capitalize(words)

    def command(self) -> Words:
        words = copy(random.choice(self._verb_phrases))
        words[0].feats = FEATURES["VB"]
        words[-1].gap = " "
        return capitalize(words)

    def _gather_phrases(self, words: Words) -> None:
        for word in words:
            is_object = word.upos == "NOUN" and word.relation in ("obj", "nsubj")
            if not (is_object or (word.xpos == "VB" and word.relation in ("xcomp", "acl"))):
                continue
            phrase = subtree(words, word)
            if len(phrase) > 9 or any(x.upos == "PUNCT" and x.xpos != "HYPH" for x in phrase):
                continue
            if is_object and not any(x.head is phrase[0] is not word for x in phrase):
                self._noun_phrases.append(phrase)
            elif phrase[0].form == "to" and phrase[1] is word and len(phrase) > 2:
                self._verb_phrases.append(phrase[1:])


def _is_plain(words: Words) -> bool:
    """Say whether this is surely one whole sentence, with its own punctuation in order."""
    forms = [word.form for word in words]
    return (
        3 <= len(words) <= 32
        and forms[0][0].isupper()
        and forms[-1] in _STOPS
        and words[-1].relation == "punct"
        and not any(word.head is words[-1] for word in words)
        and words[-2].gap == ""
        and not any(form in _STOPS or form in _QUOTES for form in forms[:-1])
        and forms.count("(") == forms.count(")")
    )
