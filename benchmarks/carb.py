"""Full-phrase extractions for CaRB (github.com/dair-iitd/CaRB), in its tabbed format.

    python benchmarks/carb.py CaRB/data/test.txt > ours.tsv
    python carb.py --gold=data/gold/test.tsv --tabbed=ours.tsv --out=curve.dat

All have the same confidence, so CaRB's best F1 is that of the whole output.
"""

import sys
from pathlib import Path

from spacy.tokens import Doc

import spacy_arcs

nlp = spacy_arcs.load()
for line in Path(sys.argv[1]).read_text("utf-8").splitlines():
    words = line.split()  # CaRB is tokenized, and is matched word by word
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True] + [False] * (len(words) - 1)))
    for relation in spacy_arcs.extract_relations(doc, prepositional=True, clausal=True):
        predicate = (
            " ".join(token.text for token in relation.predicate_tokens) or relation.predicate
        )
        obliques = [f"{x.preposition or ''} {x.phrase.text}".strip() for x in relation.obliques]
        fields = [relation.subject_phrase.text, relation.object_phrase.text, *obliques]
        print(line, 1, predicate, *fields, sep="\t")
