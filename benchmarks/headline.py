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
import baseline
import spacy
from spacy.training.batchers import minibatch_by_words
from spacy.util import load_model_from_config

import spacy_arcs
from spacy_arcs.pipeline.configs import read_config
from spacy_arcs.pipeline.corpus import ConlluCorpus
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
            baseline.train_for_speed(train).to_disk(folder)
        for name, size in ("sentences", 1), ("paragraphs", measuring.SENTENCES_PER_PARAGRAPH):
            items = measuring.read_items(args.text, args.words, size)
            measure = partial(measuring.pipe_rate, items=items, prepare=measuring.make_doc)
            peer = partial(spacy.load, folder)
            measuring.print_rates(f"Parsing {name}", measure, spacy_arcs.load, peer)

    for name in "english", "default":
        config = read_config(name, {"nlp.lang": "en", "paths.train": str(train)})
        ours = partial(load_model_from_config, config, auto_fill=True)
        measure = partial(training_rate, path=train)
        measuring.print_rates(f"Training the {name} config", measure, ours, baseline.untrained)


def training_rate(make: measuring.Loader, *, path: Path) -> float:
    nlp = make()
    examples = list(ConlluCorpus(path)(nlp))
    optimizer = baseline.start_training(nlp, examples)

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


if __name__ == "__main__":
    main()
