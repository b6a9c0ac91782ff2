"""Train the bundled tokenizer anew, from UD English-EWT and `english_spellings.toml`.

python scripts/rebuild_tokenizer.py en_ewt-ud-train.conllu
"""

import sys
import tomllib
from dataclasses import replace
from pathlib import Path

from spacy.util import fix_random_seed
from spacy.vocab import Vocab

from spacy_arcs.pipeline.tokenizer import ArcTokenizer
from spacy_arcs.text.cutter import Cutter
from spacy_arcs.text.segmenter import TOKEN, WORD
from spacy_arcs.text.spellings import Spellings

BUNDLE = Path(__file__).parent.parent / "spacy_arcs" / "pretrained" / "en"
LISTS = tomllib.loads(Path(__file__).with_name("english_spellings.toml").read_text("utf-8"))


def with_english_lists(learned: Spellings) -> Spellings:
    """Add the lists to what the treebank taught. Where the two differ, the lists win."""
    any_case = " ".join(LISTS["any_case"].values()).split()
    as_written = " ".join(LISTS["as_written"].values()).split()
    overruled = {f"{word}." for word in LISTS["ordinary"].split()}
    overruled.update(word.lower() for word in as_written)
    marked = {word for word in learned.marked_words or () if word.lower() not in overruled}
    for word in any_case:
        marked.update([word, word.lower(), word.capitalize(), word.upper()])
    for word in as_written + LISTS["elisions"].split():
        marked.update([word, word.capitalize()])

    contractions = learned.contractions | {word: [(word, TOKEN)] for word in LISTS["uncut"].split()}
    for entry in LISTS["contractions"].split():
        first, *later = entry.split("|")
        contractions[entry.replace("|", "")] = [(first, TOKEN), *((word, WORD) for word in later)]

    units = dict.fromkeys(LISTS["units"].split(), TOKEN) | learned.units
    for letters in LISTS["not_units"].split():
        units.pop(letters, None)
    return replace(learned, marked_words=sorted(marked), contractions=contractions, units=units)


fix_random_seed(0)
tokenizer = ArcTokenizer(Vocab())
tokenizer.initialize(path=Path(sys.argv[1]))
tokenizer.cutter = Cutter(
    tokenizer.cutter.segmenter, with_english_lists(tokenizer.cutter.spellings)
)
tokenizer.to_disk(BUNDLE / "tokenizer")
