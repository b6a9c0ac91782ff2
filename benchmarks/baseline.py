"""spaCy's `tok2vec` and `parser`, from its stock efficiency config."""

import random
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

from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import DEPREL, FORM, HEAD, Sentence


def untrained(lang: str = "en") -> Language:
    config = init_config(lang=lang, pipeline=["parser"], optimize="efficiency")
    return load_model_from_config(config, auto_fill=True)


def train_for_speed(path: Path, n_batches: int | None = None) -> Language:
    """Train for an epoch at most. That settles its labels and its moves, which decide its speed."""
    with measuring.using_blis(False):
        nlp = untrained()
        examples = list(ConlluCorpus(path)(nlp))
        optimizer = start_training(nlp, examples)
        for batch in islice(minibatch_by_words(examples, 1000), n_batches):
            nlp.update(batch, drop=0.1, sgd=optimizer)
    return nlp


def train_for_accuracy(train: Path, dev: Path, lang: str, epochs: int = 30) -> Language:
    """On gold words and sentences, keeping the epoch that is best on `dev`."""
    with measuring.using_blis(False):
        nlp, best = untrained(lang), (0.0, b"")
        examples, held_out = ([example(nlp, s) for s in read_sentences(x)] for x in (train, dev))
        optimizer = start_training(nlp, examples)
        for _ in range(epochs):
            random.shuffle(examples)
            for batch in minibatch_by_words(examples, 500):
                nlp.update(batch, drop=0.1, sgd=optimizer)
            best = max(best, (nlp.evaluate(held_out)["dep_las"], nlp.to_bytes()))
        return nlp.from_bytes(best[1])


def example(nlp: Language, sentence: Sentence) -> Example:
    rows = sentence.words()
    heads = [word if head < 0 else head for word, head in enumerate(sentence.heads())]
    deps = ["ROOT" if row[HEAD] == "0" else row[DEPREL] for row in rows]
    gold = Doc(nlp.vocab, [row[FORM] for row in rows], heads=heads, deps=deps)
    return Example(measuring.make_doc(nlp, [sentence]), gold)


def start_training(nlp: Language, examples: list[Example]) -> Optimizer:
    spacy.util.fix_random_seed(0)
    random.shuffle(examples)
    settings = {"optimizer": nlp.config.interpolate()["training"]["optimizer"]}
    return nlp.initialize(lambda: examples, sgd=registry.resolve(settings)["optimizer"])
