"""Make English documents around parsed sentences, to teach where sentences start in real text.

    python scripts/english_documents SILVER.conllu OUT.conllu [WORDS]

A treebank has few citations, lists, headings or footnotes, and no line breaks. Here the boundaries
are right by construction, the sentences keep their trees, and the rest is labelled by rule.
"""

import random
import sys

from paragraphs import Writer
from pool import Pool
from words import to_sentence

from spacy_arcs.files import writing
from spacy_arcs.host import collecting_rarely
from spacy_arcs.treebank.reader import read_sentences

words_left = int(sys.argv[3]) if len(sys.argv) > 3 else 550_000
random.seed(0)
with collecting_rarely(), writing(sys.argv[2]) as file:
    writer = Writer(Pool(read_sentences(sys.argv[1])))
    while words_left > 0:
        paragraph = writer.paragraph()
        paragraph[-1][-1].gap = " "
        for index, words in enumerate(paragraph):
            file.write(to_sentence(words, [] if index else ["# newpar"]).to_text())
            words_left -= len(words)
