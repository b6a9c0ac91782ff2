"""Make silver sentences such as "Roy, a painter, owned Lumeth, its rival." out of other ones.

    python scripts/graft_appositions.py SILVER.conllu OUT.conllu

They are rare in running text, and a small model takes their verb for a participle in a list.
"""

import random
import sys

from spacy_arcs.files import writing
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import DEPREL, EMPTY, HEAD, ID, MISC, UPOS, XPOS, Row, Sentence

LONGEST_PHRASE = 7


def phrase(words: list[Row], top: Row) -> list[Row]:
    """Return a word and all below it, less punctuation at the ends, if that is a plain phrase."""
    found = [top]
    for row in found:
        found += [word for word in words if word[HEAD] == row[ID]]
    numbers = sorted(int(row[ID]) for row in found if row[UPOS] != "PUNCT")
    span = words[numbers[0] - 1 : numbers[-1]] if numbers else []
    has_verb = any(row[UPOS] in ("VERB", "AUX") for row in span)
    return span if len(span) == len(numbers) <= LONGEST_PHRASE and not has_verb else []


def join(parts: list[tuple[list[Row], Row | None]]) -> Sentence:
    """Make a sentence, in which each part's top word hangs from the word that comes with it."""
    all_rows = [row for part, _ in parts for row in part]
    numbers = {id(row): str(number) for number, row in enumerate(all_rows, 1)}
    rows = []
    for part, head in parts:
        inside = {row[ID]: numbers[id(row)] for row in part}
        for row in part:
            number = inside.get(row[HEAD], numbers.get(id(head), "0"))
            rows.append([numbers[id(row)], *row[1:HEAD], number, *row[DEPREL:MISC], EMPTY])
    return Sentence([], rows)


def mark(sign: str, head: Row) -> tuple[list[Row], Row]:
    return [["1", sign, EMPTY, "PUNCT", sign, EMPTY, EMPTY, "punct", EMPTY, EMPTY]], head


appositions, clauses = [], []
for sentence in read_sentences(sys.argv[1]):
    words = sentence.words()
    for row in words:
        if (row[DEPREL], row[UPOS]) == ("appos", "NOUN") and len(span := phrase(words, row)) > 1:
            appositions.append((span, row))
        if row[HEAD] == "0" and row[XPOS] in ("VBD", "VBZ"):
            roles = {x[DEPREL]: x for x in words if x[HEAD] == row[ID] and x[UPOS] != "PRON"}
            arguments = [
                (phrase(words, roles[x]), roles[x]) for x in ("nsubj", "obj") if x in roles
            ]
            if len(arguments) == 2 and all(span for span, _ in arguments):
                clauses.append((row, *arguments))

draw = random.Random(0)
with writing(sys.argv[2]) as file:
    for verb, (subject, subject_top), (object_, object_top) in clauses:
        (first, first_top), (second, second_top) = draw.sample(appositions, 2)
        parts = [
            (subject, verb),
            mark(",", first_top),
            (first, subject_top),
            mark(",", subject_top),
        ]
        parts += [([verb], None), (object_, verb), mark(",", second_top), (second, object_top)]
        file.write(join([*parts, mark(".", verb)]).to_text())
