"""English documents around parsed sentences, which teach where sentences start in real text.

A treebank has few citations, lists, headings or footnotes, and no line breaks. Here the boundaries
are right by construction, the sentences keep their trees, and the rest is labelled by rule.
"""

import random
from pathlib import Path

from spacy_arcs.files import writing
from spacy_arcs.host import collecting_rarely
from spacy_arcs.pipeline.tokenizer import ArcTokenizer
from spacy_arcs.workflow.silver import read_all

from .paragraphs import Writer
from .pool import Pool
from .words import to_sentence


def write_documents(silver: Path, tokenizer: ArcTokenizer, target: Path, n_words: int) -> None:
    """Write paragraphs from a file or a folder of silver data, until they have `n_words`."""
    random.seed(0)
    with collecting_rarely(), writing(target) as file:
        writer = Writer(Pool(read_all([silver])), tokenizer)
        while n_words > 0:
            paragraph = writer.paragraph()
            paragraph[-1][-1].gap = " "
            for index, words in enumerate(paragraph):
                file.write(to_sentence(words, [] if index else ["# newpar"]).to_text())
                n_words -= len(words)
