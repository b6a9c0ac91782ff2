"""Models are right about sentences that they have never seen."""

from itertools import count
from pathlib import Path
from random import Random

import numpy as np
import pytest
from spacy.tokens import Doc
from spacy.training import Example
from support import small_pipeline

import spacy_arcs
from spacy_arcs.layers.common import param
from spacy_arcs.layers.optimizer import make_adamw
from spacy_arcs.text.lemmatizer import Lemmatizer

# The bundled model

FLOORS = {"Words": 0.99, "Sentences": 0.96, "UPOS": 0.98, "XPOS": 0.98, "Lemmas": 0.98, "LAS": 0.95}


def read_everyday():
    """Return the sentences' text, as one paragraph, and their CoNLL-U."""
    _, *blocks = Path(__file__).with_name("everyday.txt").read_text("utf-8").strip().split("\n\n")
    texts, lines = [], []
    for block in blocks:
        text, words = block.split("\n")
        texts.append(text)
        for number, word in enumerate(words.split(), 1):
            form, upos, xpos, head, deprel, *given = word.split("/")
            lemma = given[0] if given else form.lower()
            lines.append(f"{number}\t{form}\t{lemma}\t{upos}\t{xpos}\t_\t{head}\t{deprel}\t_\t_\n")
        lines.append("\n")
    return " ".join(texts), "".join(lines)


def scores_below_floor(nlp, write):
    text, gold = read_everyday()
    parsed = write(spacy_arcs.to_conllu(nlp(text)), "parsed.conllu")
    scores = spacy_arcs.evaluate(write(gold), parsed)
    return {name for name, floor in FLOORS.items() if scores[name]["f1"] < floor}


def test_the_bundled_model_parses_everyday_text(english, write):
    assert scores_below_floor(english, write) == set()


def blur(layer):
    """Add noise that drowns the weights. Less may spare a layer whose decisions are all easy."""
    random = np.random.default_rng(0)
    for node in layer.walk():
        for name in filter(node.has_param, node.param_names):
            weights = param(node, name)
            noise = random.normal(0, 8 * weights.std(), weights.shape)
            node.set_param(name, (weights + noise).astype(np.float32))


@pytest.mark.parametrize(
    ("part", "metric"),
    [
        *[("moves", "LAS"), ("deprel", "LAS"), ("upos", "UPOS"), ("gaps", "Sentences")],
        *[("lemmas", "Lemmas"), ("tokenizer", "Words")],
    ],
)
def test_the_floors_catch_a_worse_model(write, part, metric):
    nlp = spacy_arcs.load()
    parser = nlp.get_pipe("arc_parser")
    if part == "tokenizer":
        nlp.tokenizer.cutter = None
    elif part == "lemmas":
        table = parser.inventory.heads["lemmas"].lemmatizer.to_data()
        tenth = {name: table[name][::10] for name in ("forms", "tags_of", "edit_of", "counts")}
        parser.inventory.heads["lemmas"].lemmatizer = Lemmatizer.from_data(table | tenth)
    else:
        blur(parser.model.get_ref(part))
    assert metric in scores_below_floor(nlp, write)


# A small model, on a made-up language


class Grammar:
    """Nouns, verbs and adjectives are made up afresh each time, and only their endings tell.

    A phrase with "of" hangs from the noun before it, and one with "at" from the verb.
    """

    def __init__(self, seed, letters):
        self.random, self.letters = Random(seed), letters

    def sentence(self, n_adjectives, has_of, has_at):
        self.words, self.numbers = [], count()
        verb = next(self.numbers)
        self.noun_phrase(verb, "nsubj", n_adjectives, has_of and self.random.random() < 0.5)
        self.open_word(verb, "VERB", "ed", verb, "ROOT")
        self.noun_phrase(verb, "obj", n_adjectives, has_of)
        if has_at:
            self.noun_phrase(verb, "obl", n_adjectives, False, preposition="at")
        self.words.append((None, ".", ".", "PUNCT", verb, "punct"))
        numbers, forms, lemmas, upos, heads, deps = map(list, zip(*self.words, strict=True))
        return forms, {
            "lemmas": lemmas,
            "pos": upos,
            "heads": list(map(numbers.index, heads)),
            "deps": deps,
        }

    def noun_phrase(self, head, deprel, n_adjectives, has_of, preposition=None):
        noun = next(self.numbers)
        if preposition:
            self.words.append((None, preposition, preposition, "ADP", noun, "case"))
        if self.random.random() < 0.7:
            self.words.append((None, "the", "the", "DET", noun, "det"))
        for _ in range(self.random.choice(n_adjectives)):
            self.open_word(None, "ADJ", "ish", noun, "amod")
        self.open_word(noun, "NOUN", "s", head, deprel)
        if has_of:
            self.noun_phrase(noun, "nmod", n_adjectives, False, preposition="of")

    def open_word(self, number, upos, ending, head, deprel):
        stem = self.random.choice(self.letters) + "".join(self.random.choices("aiklmnortu", k=3))
        self.words.append((number, stem + ending, stem, upos, head, deprel))


def test_a_small_model_generalises_to_new_words_and_structures():
    nlp = small_pipeline()

    def example(forms, annotation):
        return Example(
            Doc(nlp.vocab, forms, sent_starts=[1] + [-1] * (len(forms) - 1)),
            Doc(nlp.vocab, forms, **annotation),
        )

    # Training never has both prepositions in a sentence, nor three adjectives in a row.
    seen, unseen = Grammar(0, "bcdfg"), Grammar(1, "pvwz")
    shapes = [(False, False), (True, False), (False, True)] * 160
    train = [example(*seen.sentence([0, 0, 1, 2], *shape)) for shape in shapes]
    test = [example(*unseen.sentence([0, 1, 3], True, True)) for _ in range(50)]
    nlp.initialize(lambda: train)
    optimizer = make_adamw(0.01)
    for first in list(range(0, len(train), 12)) * 3:
        nlp.update(train[first : first + 12], sgd=optimizer, drop=0.2)

    pairs = [pair for x in test for pair in zip(nlp(x.predicted), x.reference, strict=True)]
    las = np.mean([(a.head.i, a.dep_) == (b.head.i, b.dep_) for a, b in pairs])
    tags = np.mean([(a.pos_, a.lemma_) == (b.pos_, b.lemma_) for a, b in pairs])
    assert las > 0.9 and tags > 0.95
