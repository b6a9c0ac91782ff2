"""The bundled tokenizer, which learns from the treebank and from lists of spellings."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.util import fix_random_seed
from spacy.vocab import Vocab

from spacy_arcs.pipeline.tokenizer import ArcTokenizer
from spacy_arcs.text.cutter import Cutter
from spacy_arcs.text.segmenter import TOKEN, WORD
from spacy_arcs.text.spellings import Spellings


def train_tokenizer(treebank: Path, spellings: Path) -> ArcTokenizer:
    fix_random_seed(0)
    tokenizer = ArcTokenizer(Vocab())
    tokenizer.initialize(path=treebank)
    lists = tomllib.loads(spellings.read_text("utf-8"))
    cutter = tokenizer.cutter
    tokenizer.cutter = Cutter(cutter.segmenter, _with_lists(cutter.spellings, lists))
    return tokenizer


def _with_lists(learned: Spellings, lists: dict[str, Any]) -> Spellings:
    """Add the lists to what the treebank taught. Where the two differ, the lists win."""
    any_case = " ".join(lists["any_case"].values()).split()
    as_written = " ".join(lists["as_written"].values()).split()
    overruled = {f"{word}." for word in lists["ordinary"].split()}
    overruled.update(word.lower() for word in as_written)
    marked = {word for word in learned.marked_words or () if word.lower() not in overruled}
    for word in any_case:
        marked.update([word, word.lower(), word.capitalize(), word.upper()])
    for word in as_written + lists["elisions"].split():
        marked.update([word, word.capitalize()])

    contractions = learned.contractions | {word: [(word, TOKEN)] for word in lists["uncut"].split()}
    for entry in lists["contractions"].split():
        first, *later = entry.split("|")
        contractions[entry.replace("|", "")] = [(first, TOKEN), *((word, WORD) for word in later)]

    units = dict.fromkeys(lists["units"].split(), TOKEN) | learned.units
    for letters in lists["not_units"].split():
        units.pop(letters, None)
    return replace(learned, marked_words=sorted(marked), contractions=contractions, units=units)
