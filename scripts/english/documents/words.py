"""Sentences as lists of words that point at their heads, so that they can be cut and joined."""

from dataclasses import dataclass, replace

from spacy_arcs.treebank.sentence import EMPTY, MISC, Sentence
from spacy_arcs.treebank.spacing import layout_misc

_PUNCTUATION_TAGS = {
    **dict.fromkeys("([{", "-LRB-"),
    **dict.fromkeys(")]}", "-RRB-"),
    **dict.fromkeys(".?!", "."),
    **dict.fromkeys(",;", ","),
    ":": ":",
    "“": "``",
    "”": "''",
}
FEATURES = {
    "NN": "Number=Sing",
    "NNP": "Number=Sing",
    "NNS": "Number=Plur",
    "CD": "NumForm=Digit|NumType=Card",
    "JJ": "Degree=Pos",
    "DT": "Definite=Def|PronType=Art",
    "VB": "Mood=Imp|VerbForm=Fin",
    "VBG": "Tense=Pres|VerbForm=Part",
    "VBD": "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin",
    "VBN": "Tense=Past|VerbForm=Part",
}


@dataclass(eq=False)
class Word:
    form: str
    upos: str
    xpos: str
    feats: str = EMPTY
    relation: str = "root"
    head: "Word | None" = None
    gap: str = " "  # the whitespace after it

    def attach(self, head: "Word", relation: str) -> "Word":
        self.head, self.relation = head, relation
        return self


Words = list[Word]


def word(form: str, upos: str, xpos: str, gap: str = " ") -> Word:
    return Word(form, upos, xpos, FEATURES.get(xpos, EMPTY), gap=gap)


def mark(form: str, head: Word, gap: str = " ", xpos: str = "") -> Word:
    """Make a punctuation mark."""
    return Word(
        form, "PUNCT", xpos or _PUNCTUATION_TAGS.get(form, "NFP"), EMPTY, "punct", head, gap
    )


def top_of(words: Words) -> Word:
    return next(word for word in words if word.head is None)


def subtree(words: Words, top: Word) -> Words:
    """List a word and all below it, in their order."""
    found = [top]
    for above in found:
        found += [word for word in words if word.head is above]
    return [word for word in words if word in found]


def copy(words: Words) -> Words:
    """Copy a sentence or a subtree. A word whose head is not among them becomes the root."""
    copies = {word: replace(word) for word in words}
    for word in copies.values():
        word.head = copies.get(word.head)
        if word.head is None:
            word.relation = "root"
    return list(copies.values())


def glue(words: Words, following: Words) -> Words:
    """Join two runs of words with no space between them."""
    words[-1].gap = ""
    return words + following


def capitalize(words: Words) -> Words:
    words[0].form = words[0].form[0].upper() + words[0].form[1:]
    return words


def from_sentence(sentence: Sentence) -> Words:
    rows = sentence.words()
    words = [Word(row[1], *row[3:6], relation=row[7]) for row in rows]
    for index, (its_word, head) in enumerate(zip(words, sentence.heads(), strict=True)):
        its_word.head = words[head] if head >= 0 else None
        if "SpaceAfter=No" in rows[index][MISC]:
            its_word.gap = ""
        if its_word.xpos == "HYPH":  # the silver data has spaces around many
            its_word.gap = words[index - 1].gap = ""
    words[-1].gap = " "
    return words


def to_sentence(words: Words, comments: list[str]) -> Sentence:
    numbers = {word: str(number) for number, word in enumerate(words, 1)}
    rows = []
    for x in words:
        arc = numbers[x.head] if x.head else "0", x.relation
        misc = layout_misc("", x.gap, "")
        rows.append([numbers[x], x.form, EMPTY, x.upos, x.xpos, x.feats, *arc, EMPTY, misc])
    return Sentence(comments, rows)
