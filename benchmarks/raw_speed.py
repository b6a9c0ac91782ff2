"""The whole English pipeline, text in and Docs out, beside en_core_web_sm without its NER.

python benchmarks/raw_speed.py TEXT.conllu
"""

import sys
from functools import partial
from pathlib import Path

import measuring  # isort: skip
import spacy

import spacy_arcs
from spacy_arcs.treebank.spacing import raw_text

for name, size in ("sentences", 1), ("paragraphs", measuring.SENTENCES_PER_PARAGRAPH):
    measure = partial(
        measuring.pipe_rate,
        items=measuring.read_items(Path(sys.argv[1]), 200_000, size),
        prepare=lambda nlp, sentences: "".join(raw_text(sentences)).strip(),
    )
    peer = partial(spacy.load, "en_core_web_sm", exclude=["ner"])
    measuring.print_rates(f"Raw {name}", measure, spacy_arcs.load, peer)
