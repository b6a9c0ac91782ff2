"""Edits within one sentence. Each returns the sentence, unchanged if it has no fit place."""

import random

from .words import Word, Words, glue, mark, subtree, top_of, word

_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "obl", "nmod", "conj", "obl:agent")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NOTES = (
    "citation needed",
    "clarification needed",
    "note 1",
    "note 4",
    "update",
    "sic",
    "when",
    "disputed",
    "verification needed",
    "nb 2",
)


def end_with_stop(words: Words) -> Words:
    """Add a full stop, unless an abbreviation has brought one."""
    if words[-1].form.endswith("."):
        return words
    return glue(words, [mark(".", top_of(words))])


def without_stop(words: Words) -> Words:
    words[-2].gap = " "
    return words[:-1]


def merge_stops(words: Words) -> Words:
    """Let a final abbreviation's stop serve as the sentence's too."""
    if len(words) > 1 and words[-1].form == "." and words[-2].form.endswith("."):
        return without_stop(words)
    return words


def replace_name(words: Words, name: Words, *, at_end: bool = False, role: str = "") -> Words:
    """Put `name` where another name or a personal pronoun stands, as the last words if `at_end`."""
    for old in random.sample(words, len(words)):
        is_name = old.xpos == "NNP" or old.form.lower() in ("he", "she", "him")
        if not is_name or old.relation not in _ARGUMENTS or not old.relation.startswith(role):
            continue
        parts = [old]
        for child in words:
            if child.head is old and child.relation in ("flat", "compound", "nmod:desc", "det"):
                parts += subtree(words, child)
        places = sorted(map(words.index, parts))
        first, stop = places[0], places[-1] + 1
        if stop - first != len(parts) or (at_end and stop != len(words) - 1):
            continue
        top = top_of(name).attach(old.head, old.relation)
        for other in words:
            if other.head is old:
                other.head = top
        name[-1].gap = words[stop - 1].gap
        if first == 0 and name[0].form == "the":
            name[0].form = "The"
        return words[:first] + name + words[stop:]
    return words


def append(words: Words, phrase: Words, relation: str, divider: str = "") -> Words:
    """Put a phrase before the final stop, hanging from the root."""
    top = top_of(phrase).attach(top_of(words), relation)
    body = without_stop(words)
    if divider:
        body = glue(body, [mark(divider, top)])
    return glue(body + phrase, words[-1:])


def prepend(words: Words, phrase: Words, relation: str) -> Words:
    """Open the sentence with a phrase and a comma."""
    top = top_of(phrase).attach(top_of(words), relation)
    lower_first(words)
    phrase[0].form = phrase[0].form.capitalize()
    return glue(phrase, [mark(",", top), *words])


def lower_first(words: Words) -> Words:
    if words[0].upos != "PROPN" and words[0].form != "I":
        words[0].form = words[0].form.lower()
    return words


def add_adjunct(words: Words, phrase: Words) -> Words:
    """Add a prepositional phrase at one end of a clause whose only verb is its root."""
    if [x.relation for x in words if x.upos == "VERB"] != ["root"]:
        return words
    if random.random() < 0.3:
        return prepend(words, phrase, "obl")
    return append(words, phrase, "obl")


def add_aside(words: Words, aside: Words) -> Words:
    """Put something in brackets after a noun phrase, or at the end."""
    nouns = [x for x in words if x.upos == "NOUN" and x.relation in _ARGUMENTS]
    if not nouns or random.random() < 0.5:
        return append(words, aside, "parataxis")
    noun = random.choice(nouns)
    top_of(aside).attach(noun, "appos")
    last = subtree(words, noun)[-1]
    aside[-1].gap, last.gap = last.gap, " "
    place = words.index(last) + 1
    return words[:place] + aside + words[place:]


def add_etcetera(words: Words) -> Words:
    """Close the last list of nouns with "etc."."""
    for last in reversed(words):
        if last.relation != "conj" or last.upos != "NOUN":
            continue
        for conjunction in words:
            if conjunction.head is last and conjunction.relation == "cc":
                before = words[words.index(conjunction) - 1]
                if before.upos == "PUNCT":
                    return words
                before.gap = ""
                conjunction.form = conjunction.xpos = ","
                conjunction.upos, conjunction.relation = "PUNCT", "punct"
        end = subtree(words, last)[-1]
        etcetera = Word("etc.", "NOUN", "FW", "Abbr=Yes|Number=Plur", "conj", last.head, end.gap)
        place = words.index(end) + 1
        return glue(words[:place], [mark(",", etcetera), etcetera, *words[place:]])
    return words


def add_footnotes(words: Words) -> Words:
    """Put one or more marks after the sentence, or now and then after a comma."""
    commas = [index + 1 for index, x in enumerate(words) if x.form == ","]
    place = random.choice(commas) if commas and random.random() < 0.3 else len(words)
    marks = _footnote_marks(top_of(words))
    marks[-1].gap = words[place - 1].gap
    words[place - 1].gap = " " if marks[0].form == "[" and random.random() < 0.1 else ""
    return words[:place] + marks + words[place:]


def _footnote_marks(root: Word) -> Words:
    number = str(random.randint(1, 60))
    style = random.random()
    if style > 0.95:
        return [mark(random.choice(["*", "**", "†", "‡"]), root)]
    if style < 0.15:
        form = number if style < 0.08 else number.translate(_SUPERSCRIPTS)
        return [word(form, "NUM", "CD").attach(root, "dep")]
    marks: Words = []
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        if random.random() < 0.85:
            label = str(random.randint(1, 150)) if random.random() < 0.93 else random.choice("abc")
            inner = [word(label, "NUM", "CD" if label.isdigit() else "LS", "")]
        else:
            first, *others = random.choice(_NOTES).split()
            inner = [word(first, "NOUN", "NN")]
            for form in others:
                tags = ("NUM", "CD") if form.isdigit() else ("VERB", "VBN")
                inner.append(
                    word(form, *tags).attach(inner[0], "flat" if form.isdigit() else "acl")
                )
            inner[-1].gap = ""
        inner[0].attach(root, "dep")
        marks += [mark("[", inner[0], ""), *inner, mark("]", inner[0], "")]
    return marks


def enclose(words: Words, opening: str, closing: str, top: Word | None = None) -> Words:
    """Put marks around some words. Straight quotes are told apart by their tags."""
    top = top or top_of(words)
    tags = ("``", "''") if opening in "\"'" else ("", "")
    closer = mark(closing, top, words[-1].gap, tags[1])
    return glue([mark(opening, top, "", tags[0]), *words], [closer])


def add_markdown(words: Words) -> Words:
    """Emphasize one word, or set it as code or as a link."""
    places = [i for i, x in enumerate(words) if x.upos in ("NOUN", "PROPN", "ADJ", "ADV")]
    if not places:
        return words
    place = random.choice(places)
    signs = random.choice([("*", "*"), ("**", "**"), ("_", "_"), ("`", "`"), ("`", "`"), "[]"])
    marked = enclose([words[place]], *signs, words[place])
    return words[:place] + marked + words[place + 1 :]


def add_ellipsis(words: Words) -> Words:
    """Put a pause, or a mark of omission, inside the sentence."""
    places = [i for i in range(2, len(words) - 2) if words[i - 1].gap and words[i].form.islower()]
    if not places:
        return words
    place = random.choice(places)
    forms = random.choice(["...", "…", ". . .", "[ ... ]"]).split()
    head = words[place].head if words[place].head in words[place:] else words[place]
    marks = [mark(form, head, xpos="," if "." in form or form == "…" else "") for form in forms]
    if forms[0] == "[":
        marks[0].gap = marks[1].gap = ""
    elif len(forms) == 1 and random.random() < 0.5:
        words[place - 1].gap = ""
    return words[:place] + marks + words[place:]


def join(first: Words, divider: str, second: Words) -> Words:
    """Make one sentence of two, with a colon or a semicolon in place of the first stop."""
    top = top_of(second).attach(top_of(first), "parataxis")
    return glue(without_stop(first), [mark(divider, top), *second])
