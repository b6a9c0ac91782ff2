"""Accuracy, parsing speed and training speed, beside spaCy's parser.

    python benchmarks/headline.py UD_English-EWT TEXT.conllu

TEXT.conllu supplies the words on which parsing is timed. docs/benchmarks.md gives the method.
"""

import argparse
import random
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

import measuring  # isort: skip
import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import load_model_from_config, registry
from thinc.api import Optimizer

import spacy_arcs
from spacy_arcs.pipeline.configs import read_config
from spacy_arcs.pipeline.corpus import ConlluCorpus
from spacy_arcs.treebank.sentence import FORM, Sentence
from spacy_arcs.treebank.splits import find_files

TRAINING_BATCH_SIZES = (1000, 3000)
TRAINING_WORDS = 30_000


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("treebank", type=Path)
    arguments.add_argument("text", type=Path)
    arguments.add_argument("--words", type=int, default=200_000, help="how many to time")
    arguments.add_argument("--baseline", type=Path, help="a folder to keep the trained baseline in")
    args = arguments.parse_args()
    (train,), _, (test,) = find_files(args.treebank).values()

    nlp = spacy_arcs.load()
    docs = nlp.pipe(spacy_arcs.read_conllu(test, nlp.vocab, annotations=False))
    scores = spacy_arcs.evaluate(test, spacy_arcs.to_tokenlists(docs))
    print(f"{test.name}, gold words and sentences:", measuring.figures(scores, "UAS", "LAS"))

    with tempfile.TemporaryDirectory() as scratch:
        folder = args.baseline or Path(scratch, "baseline")
        if not folder.exists():
            train_baseline(train).to_disk(folder)
        for name, size in ("sentences", 1), ("paragraphs", measuring.SENTENCES_PER_PARAGRAPH):
            items = measuring.read_items(args.text, args.words, size)
            measure = partial(measuring.pipe_rate, items=items, prepare=make_doc)
            baseline = partial(spacy.load, folder)
            measuring.print_rates(f"Parsing {name}", measure, spacy_arcs.load, baseline)

    for name in "english", "default":
        config = read_config(name, {"nlp.lang": "en", "paths.train": str(train)})
        ours = partial(load_model_from_config, config, auto_fill=True)
        measure = partial(training_rate, path=train)
        measuring.print_rates(f"Training the {name} config", measure, ours, untrained_baseline)


def make_doc(nlp: Language, sentences: list[Sentence]) -> Doc:
    """One sentence is marked as one; in a paragraph, the boundaries are unknown."""
    words = [row[FORM] for sentence in sentences for row in sentence.words()]
    later = False if len(sentences) == 1 else None
    return Doc(nlp.vocab, words, sent_starts=[True] + [later] * (len(words) - 1))


def untrained_baseline() -> Language:
    """spaCy's `tok2vec` and `parser`, from its stock efficiency config."""
    config = init_config(lang="en", pipeline=["parser"], optimize="efficiency")
    return load_model_from_config(config, auto_fill=True)


def train_baseline(path: Path) -> Language:
    """One epoch: enough to settle its labels and its number of moves, which decide its speed."""
    with measuring.using_blis(False):
        nlp = untrained_baseline()
        examples, optimizer = start_training(nlp, path)
        for batch in minibatch_by_words(examples, 1000):
            nlp.update(batch, drop=0.1, sgd=optimizer)
    return nlp


def training_rate(make: measuring.Loader, *, path: Path) -> float:
    nlp = make()
    examples, optimizer = start_training(nlp, path)

    def run(batch_size: int) -> float:
        random.shuffle(examples)
        batches = [*islice(minibatch_by_words(examples, batch_size), TRAINING_WORDS // batch_size)]
        n_words = sum(len(example) for batch in batches for example in batch)
        return measuring.timed(
            lambda: [nlp.update(b, drop=0.1, sgd=optimizer) for b in batches], n_words
        )

    nlp.update(examples[:10], drop=0.1, sgd=optimizer)
    batch_size = max(TRAINING_BATCH_SIZES, key=run)
    return max(run(batch_size) for _ in range(measuring.REPEATS))


def start_training(nlp: Language, path: Path) -> tuple[list[Example], Optimizer]:
    spacy.util.fix_random_seed(0)
    examples = list(ConlluCorpus(path)(nlp))
    random.shuffle(examples)
    settings = {"optimizer": nlp.config.interpolate()["training"]["optimizer"]}
    return examples, nlp.initialize(lambda: examples, sgd=registry.resolve(settings)["optimizer"])


if __name__ == "__main__":
    main()
