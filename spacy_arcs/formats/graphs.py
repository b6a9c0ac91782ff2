"""DEPS for a sentence that is written into a file that has them, where all must or none."""

from ..syntax.deps_column import write_deps
from ..syntax.language import language_of
from ..syntax.word_lists import word_lists_for
from ..treebank.sentence import DEPS, EMPTY, ID, LEMMA, UPOS, Sentence
from ..treebank.table import column
from ..trees import NONE


def derive_graph(sentence: Sentence, language: str) -> None:
    """Replace the enhanced graph with the one that the tree implies, if that is whole."""
    if NONE not in sentence.heads():
        lemmas, upos = (column(sentence.rows, index) for index in (LEMMA, UPOS))
        write_deps(sentence, word_lists_for(language_of(language, lemmas, upos)))
        return
    sentence.rows = [row for row in sentence.rows if "." not in row[ID]]
    for row in sentence.rows:
        row[DEPS] = EMPTY


def fill_graph(sentence: Sentence, language: str) -> None:
    """Derive DEPS for just the words that have none."""
    derived = Sentence([], [[*row] for row in sentence.words()])
    derive_graph(derived, language)
    for row, derived_row in zip(sentence.words(), derived.rows, strict=True):
        if row[DEPS] == EMPTY:
            row[DEPS] = derived_row[DEPS]
