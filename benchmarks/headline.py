"""Accuracy, parsing speed and training speed, beside spaCy's parser.

    python benchmarks/headline.py UD_English-EWT TEXT.conllu

TEXT.conllu supplies the words on which parsing is timed. docs/benchmarks.md gives the method.
"""

import argparse
import gc
import os
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import spacy
from baseline import untrained_baseline, using_blis
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import load_model_from_config, registry

import spacy_arcs
from spacy_arcs.pipeline.configs import read_config
from spacy_arcs.pipeline.corpus import ConlluCorpus
from spacy_arcs.pipeline.loading import BUNDLED, load_pipeline
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.splits import find_files

REPEATS = 3
SENTENCES_PER_PARAGRAPH = 5
BATCH_SIZES = (16, 64, 256, 1000)
TRAINING_BATCH_SIZES = (1000, 3000)
TRAINING_WORDS = 30_000

Texts = list[list[str]]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("treebank", type=Path)
    arguments.add_argument("text", type=Path)
    arguments.add_argument("--model", default=BUNDLED)
    arguments.add_argument("--words", type=int, default=200_000, help="how many to time")
    arguments.add_argument("--baseline", type=Path, help="a folder to keep the trained baseline in")
    args = arguments.parse_args()
    files = find_files(args.treebank)
    ours = partial(load_pipeline, args.model)
    lang = ours().lang

    print_accuracy(ours(), files["test"][0])
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.baseline or Path(scratch, "baseline")
        if not folder.exists():
            train_baseline(lang, files["train"][0]).to_disk(folder)
        sentences = read_words(args.text, args.words)
        for name, size in ("one-sentence Docs", 1), ("paragraphs", SENTENCES_PER_PARAGRAPH):
            texts = [sum(sentences[i : i + size], []) for i in range(0, len(sentences), size)]  # noqa: RUF017
            measure = partial(parsing_rate, texts=texts, known_starts=size == 1)
            print_rates(f"Parsing {name}", measure, ours, partial(spacy.load, folder))

    def untrained() -> Language:
        config = read_config("default", {"nlp.lang": lang, "paths.train": str(files["train"][0])})
        return load_model_from_config(config, auto_fill=True)

    measure = partial(training_rate, path=files["train"][0])
    print_rates("Training", measure, untrained, partial(untrained_baseline, lang))


def print_accuracy(nlp: Language, test: Path) -> None:
    docs = nlp.pipe(spacy_arcs.read_conllu(test, nlp.vocab, annotations=False))
    scores = spacy_arcs.evaluate(test, spacy_arcs.to_tokenlists(docs))
    figures = (
        f"{name} {100 * scores[name]['f1']:.2f}" for name in ("UAS", "LAS", "UPOS", "UFeats")
    )
    print(f"{test.name}, gold words and sentences: {', '.join(figures)}", flush=True)


def print_rates(
    title: str,
    measure: Callable[[Callable[[], Language]], float],
    ours: Callable[[], Language],
    baseline: Callable[[], Language],
) -> None:
    rate, rates = measure(ours), []
    for use_blis in True, False:
        with using_blis(use_blis):
            rates.append(measure(baseline))
    print(
        f"{title}: {rate:,.0f} words/s, {rate / max(rates):.1f}x the baseline "
        f"(spaCy as shipped {rates[0]:,.0f}; with use_blis=False {rates[1]:,.0f})",
        flush=True,
    )


def read_words(path: Path, n_words: int) -> Texts:
    sentences = []
    for sentence in read_sentences(path):
        sentences.append([row[1] for row in sentence.words()])
        n_words -= len(sentences[-1])
        if n_words <= 0:
            return sentences
    raise SystemExit(f"{path} is {n_words:,} words short")


def parsing_rate(load: Callable[[], Language], *, texts: Texts, known_starts: bool) -> float:
    def run(texts: Texts, batch_size: int) -> float:
        nlp = load()  # a fresh one, so that no cache has seen the text
        nlp("Warm up the compiled code.")
        docs = [
            Doc(nlp.vocab, words, sent_starts=[1] + [-known_starts] * (len(words) - 1))
            for words in texts
        ]
        return timed(lambda: list(nlp.pipe(docs, batch_size=batch_size)), sum(map(len, docs)))

    batch_size = max(BATCH_SIZES, key=partial(run, texts[: len(texts) // 10]))
    return max(run(texts, batch_size) for _ in range(REPEATS))


def training_rate(make: Callable[[], Language], *, path: Path) -> float:
    nlp = make()
    examples, optimizer = start_training(nlp, path)

    def run(batch_size: int) -> float:
        random.shuffle(examples)
        batches = [*islice(minibatch_by_words(examples, batch_size), TRAINING_WORDS // batch_size)]
        words = sum(len(example) for batch in batches for example in batch)
        return timed(lambda: [nlp.update(b, drop=0.1, sgd=optimizer) for b in batches], words)

    nlp.update(examples[:10], drop=0.1, sgd=optimizer)
    batch_size = max(TRAINING_BATCH_SIZES, key=run)
    return max(run(batch_size) for _ in range(REPEATS))


def train_baseline(lang: str, path: Path) -> Language:
    """One epoch: enough to settle its labels and its number of moves, which decide its speed."""
    with using_blis(False):
        nlp = untrained_baseline(lang)
        examples, optimizer = start_training(nlp, path)
        for batch in minibatch_by_words(examples, 1000):
            nlp.update(batch, drop=0.1, sgd=optimizer)
    return nlp


def start_training(nlp: Language, path: Path) -> tuple[list[Example], object]:
    spacy.util.fix_random_seed(0)
    examples = list(ConlluCorpus(path)(nlp))
    random.shuffle(examples)
    settings = {"optimizer": nlp.config.interpolate()["training"]["optimizer"]}
    return examples, nlp.initialize(lambda: examples, sgd=registry.resolve(settings)["optimizer"])


def timed(work: Callable[[], object], n_words: int) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return n_words / (time.process_time() - start)


if __name__ == "__main__":
    main()
