"""What the benchmarks share. Import this first: it limits BLAS to one thread."""

import gc
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import NumpyOps, get_current_ops, set_current_ops

from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import FORM, Sentence
from spacy_arcs.treebank.spacing import raw_text

REPEATS = 3
SENTENCES_PER_PARAGRAPH = 5
SHAPES = {"sentences": 1, "paragraphs": SENTENCES_PER_PARAGRAPH}
WORDS = 200_000
PAGE = 22  # sentences
BATCH_SIZES = (32, 128, 1000)

Loader = Callable[[], Language]


class Setting(NamedTuple):
    train: Path
    text: Path
    work: Path


def print_rates(
    title: str, measure: Callable[[Loader], float], ours: Loader, peer: Loader
) -> tuple[float, float]:
    """Returns our rate, and the peer's best."""
    rate, rates = measure(ours), []
    for use_blis in True, False:
        with using_blis(use_blis):
            rates.append(measure(peer))
    print(
        f"{title}: {rate:,.0f} words/s, {rate / max(rates):.1f}x "
        f"(spaCy as shipped {rates[0]:,.0f}; with use_blis=False {rates[1]:,.0f})",
        flush=True,
    )
    return rate, max(rates)


def pipe_rate(
    load: Loader,
    *,
    items: list[list[Sentence]],
    prepare: Callable[..., Any],
    one_by_one: bool = False,
) -> float:
    """Words/s through `nlp.pipe` or `nlp`, given `prepare(nlp, sentences)` for each item."""

    def run(items: list[list[Sentence]], batch_size: int) -> float:
        nlp = load()  # a fresh one, so that no cache has seen the text
        nlp("Warm up the compiled code.")
        inputs = [prepare(nlp, sentences) for sentences in items]
        n_words = sum(len(sentence.words()) for sentences in items for sentence in sentences)
        parse = partial(map, nlp) if one_by_one else partial(nlp.pipe, batch_size=batch_size)
        return timed(lambda: list(parse(inputs)), n_words)

    batch_size = max(
        [1] if one_by_one else BATCH_SIZES, key=lambda size: run(items[: len(items) // 10], size)
    )
    return max(run(items, batch_size) for _ in range(REPEATS))


def make_doc(nlp: Language, sentences: list[Sentence]) -> Doc:
    """One sentence is marked as one; in a paragraph, the boundaries are unknown."""
    words = [row[FORM] for sentence in sentences for row in sentence.words()]
    later = False if len(sentences) == 1 else None
    return Doc(nlp.vocab, words, sent_starts=[True] + [later] * (len(words) - 1))


def make_text(nlp: Language, sentences: list[Sentence]) -> str:
    return "".join(raw_text(sentences)).strip()


def write_sample(setting: Setting, n_words: int, suffix: str) -> Path:
    """The text's first `n_words`, as CoNLL-U or in paragraphs."""
    if not (path := setting.work / f"{n_words}{suffix}").exists():
        items = read_items(setting.text, n_words, SENTENCES_PER_PARAGRAPH)
        as_text = ("".join(raw_text(item)).strip() + "\n\n" for item in items)
        as_conllu = (sentence.to_text() for item in items for sentence in item)
        path.write_text("".join(as_text if suffix == ".txt" else as_conllu), "utf-8")
    return path


def read_items(path: Path, n_words: int, size: int) -> list[list[Sentence]]:
    """The file's first `n_words` words, in groups of `size` sentences."""
    sentences = []
    for sentence in read_sentences(path):
        sentences.append(sentence)
        n_words -= len(sentence.words())
        if n_words <= 0:
            gc.freeze()  # or collections would walk the benchmark's own data
            return [sentences[i : i + size] for i in range(0, len(sentences), size)]
    raise SystemExit(f"{path} is {n_words:,} words short")


def timed(work: Callable[[], object], n_words: int) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return n_words / (time.process_time() - start)


def figures(scores: dict[str, Any], *names: str) -> str:
    return ", ".join(f"{name} {100 * scores[name]['f1']:.2f}" for name in names)


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


@contextmanager
def using_blis(use_blis: bool) -> Iterator[None]:
    """Pipelines made inside multiply with BLIS, as spaCy ships, or else with NumPy's BLAS."""
    previous = get_current_ops()
    set_current_ops(NumpyOps(use_blis=use_blis))
    try:
        yield
    finally:
        set_current_ops(previous)
