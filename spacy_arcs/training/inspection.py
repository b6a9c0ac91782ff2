"""What is in a treebank, and how much of it each transition system can build."""

from collections import Counter
from typing import Any

import numpy as np

from ..errors import InputError
from ..files import DEFAULT_ENCODING, PathLike, display_name
from ..transitions.projectivity import find_crossing, is_tree, lift
from ..transitions.state import MAX_WORDS
from ..transitions.systems import SYSTEMS
from ..treebank.entities import ENTITY_KEY, UNKNOWN, find_entities, read_tags
from ..treebank.reader import read_sentences
from ..treebank.sentence import COLUMN_NAMES, DEPREL, EMPTY, FORM, ID, LEMMA, UPOS, XPOS
from ..treebank.wordless import FormTally

RARE_BELOW = 10


def inspect_treebank(path: PathLike, *, encoding: str = DEFAULT_ENCODING) -> dict[str, Any]:
    """Make the report that `spacy-arcs inspect --json` prints for one file.

    Faulty sentences are listed and otherwise left out. Coverage is the share of the whole trees,
    and of their arcs, that a system can build.
    """
    faults: list[InputError] = []
    sizes: Counter[str] = Counter()
    lengths: Counter[int] = Counter()
    values: dict[int, Counter[str]] = {column: Counter() for column in (UPOS, XPOS, DEPREL)}
    filled: Counter[str] = Counter()
    trees: Counter[str] = Counter()
    entities: Counter[str] = Counter()
    forms = FormTally(path)
    for sentence in read_sentences(path, encoding=encoding, on_fault=faults.append, entities=True):
        words, tokens = sentence.words(), sentence.tokens()
        sizes.update(
            documents=int("newdoc" in sentence.metadata() or not lengths),
            sentences=1,
            tokens=len(tokens),
            words=len(words),
            multiword_tokens=sum(len(token.words) > 1 for token in tokens),
            empty_nodes=sum("." in row[ID] for row in sentence.rows),
        )
        forms.add([word[FORM] for word in words])
        lengths[len(words)] += 1
        for column, cells in enumerate(zip(*words, strict=True)):
            if LEMMA <= column <= DEPREL:
                filled[COLUMN_NAMES[column]] += len(cells) - cells.count(EMPTY)
            if column in values:
                values[column].update(cell for cell in cells if cell != EMPTY)
        if sentence.has_entities:
            tags = read_tags(sentence)
            filled[ENTITY_KEY] += len(tags) - tags.count(UNKNOWN)
            entities.update(entity.type for entity in find_entities(tags))
        trees.update(_count_tree(np.array(sentence.heads(), np.int64)))
    try:
        forms.check()
    except InputError as fault:
        faults.append(fault)
    report = {
        "file": display_name(path),
        "sizes": {key: int(count) for key, count in sizes.items()},
        "lengths": _describe_lengths(lengths),
        "annotated_words": dict(filled),
        "labels": {COLUMN_NAMES[c]: dict(counts.most_common()) for c, counts in values.items()},
        "rare_relations": sorted(name for name, n in values[DEPREL].items() if n < RARE_BELOW),
        "trees": {key: trees[key] for key in ("whole", "arcs", "crossing", "crossing_arcs")},
        "coverage": {str(system): _coverage(trees, system.swap) for system in SYSTEMS},
        "faults": [str(fault) for fault in faults],
    }
    if ENTITY_KEY in filled:
        report["entities"] = dict(entities.most_common())
    return report


def _count_tree(heads: np.ndarray) -> dict[str, int]:
    """Count what one sentence adds to the figures on trees. A partial tree adds nothing."""
    if not is_tree(heads):
        return {}
    if len(heads) > MAX_WORDS:
        return {"whole": 1, "arcs": len(heads), "too_long": 1, "too_long_arcs": len(heads)}
    crossing = int(find_crossing(heads).sum())
    return {
        "whole": 1,
        "arcs": len(heads),
        "crossing": int(crossing > 0),
        "crossing_arcs": crossing,
        "lifted": int(lift(heads)),
    }


def _coverage(trees: Counter[str], swap: bool) -> dict[str, float] | None:
    if not trees["whole"]:
        return None
    lost_trees, lost_arcs = trees["too_long"], trees["too_long_arcs"]
    if not swap:
        lost_trees += trees["crossing"]
        lost_arcs += trees["lifted"]
    return {"trees": 1 - lost_trees / trees["whole"], "arcs": 1 - lost_arcs / trees["arcs"]}


def _describe_lengths(lengths: Counter[int]) -> dict[str, float]:
    if not lengths:
        return {}
    values, counts = np.array(sorted(lengths.items())).T
    median, high = values[counts.cumsum().searchsorted(counts.sum() * np.array([0.5, 0.95]))]
    return {
        "shortest": int(values[0]),
        "median": int(median),
        "mean": round(float(np.average(values, weights=counts)), 1),
        "95th_percentile": int(high),
        "longest": int(values[-1]),
    }
