"""Headlines, made by cutting a clause down and putting its verb in the present."""

from collections.abc import Container

from .words import Word, Words, capitalize, copy, subtree, top_of

_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "xcomp", "compound:prt")
_ASIDES = ("appos", "acl", "acl:relcl", "advcl", "parataxis", "conj")
_LONGEST = 10


def make_headline(sentence: Words, present: Container[tuple[str, str]]) -> Words:
    """Make "Firm sells old mill" of "In May, the firm sold an old mill.", or else no words.

    `present` has the form and the XPOS of each known verb in the present.
    """
    words = copy(sentence)
    verb = top_of(words)
    children = [word for word in words if word.head is verb]
    subject = next((x for x in children if x.relation == "nsubj"), None)
    if verb.upos != "VERB" or not subject or subject.upos not in ("NOUN", "PROPN"):
        return []
    if any(x.upos in ("AUX", "PART") or x.relation in ("ccomp", "expl") for x in children):
        return []
    if not _make_present(verb, subject, present):
        return []

    kept = [verb]
    for child in children:
        if child is subject or (child.relation in _ARGUMENTS and child in _after(words, verb)):
            kept += subtree(words, child)
    for word in words:
        if word.relation in _ASIDES or word.form.lower() in ("a", "an", "the"):
            kept = [x for x in kept if x not in subtree(words, word)]
    headline = [word for word in words if word in kept]
    is_plain = all(x.upos not in ("PUNCT", "PRON") or x.xpos == "HYPH" for x in headline)
    if not (is_plain and 3 <= len(headline) <= _LONGEST and headline[0] is not verb):
        return []
    for word, following in zip(headline, [*headline[1:], None], strict=True):
        if _after(words, word)[:1] != [following] or following is None:
            word.gap = " "
    return capitalize(headline)


def _after(words: Words, word: Word) -> Words:
    return words[words.index(word) + 1 :]


def _make_present(verb: Word, subject: Word, present: Container[tuple[str, str]]) -> bool:
    """Change a regular verb in the past, and say whether the verb is now in the present."""
    if verb.xpos != "VBD" or not verb.form.endswith("ed"):
        return verb.xpos in ("VBZ", "VBP")
    stem = verb.form[:-2]
    stems = [stem + "e", stem, stem[:-1] + "y" if stem.endswith("i") else stem[:-1]]
    if "Plur" in subject.feats:
        xpos, number = "VBP", "Plur"
        forms = [form for form in stems if (form, "VB") in present]
    else:
        xpos, number = "VBZ", "Sing"
        forms = [form + "s" for form in stems if (form + "s", xpos) in present]
    if forms:
        verb.form, verb.xpos = forms[0], xpos
        verb.feats = f"Mood=Ind|Number={number}|Person=3|Tense=Pres|VerbForm=Fin"
    return bool(forms)
