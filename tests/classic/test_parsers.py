"""What every classic parser must do, through its shipped config."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from support import FRENCH, TREES, analysis, arcs, assert_well_formed, fit, make_examples

import spacy_arcs
from spacy_arcs import InputError, constrain, k_best, trace
from spacy_arcs.training.configs import CONFIG_FOLDER

pytest.importorskip("torch", reason="needs the torch extra")

SELECTORS = ["stack-pointer", "biaffine"]
NAMES = ["chen-manning", "stack-lstm", "kiperwasser-goldberg", "stack-transformer", *SELECTORS]
TEXTS = ["Mira , sit down", "", " ", "Hi", "Ships sail .\n\n Rain  fell ." + " and fell" * 30]


def untrained(name, **changes):
    settings = dict(
        spacy.util.load_config(CONFIG_FOLDER / f"{name}.cfg")["components"]["arc_parser"]
    )
    del settings["factory"]
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_parser", config=settings | changes)
    return nlp


@pytest.fixture(scope="module", params=NAMES)
def trained(request):
    spacy.util.fix_random_seed(0)
    nlp = untrained(request.param)
    nlp.meta["name"] = request.param
    examples = make_examples(nlp.vocab, TREES if request.param in SELECTORS else TREES[1:])
    return fit(nlp, examples, steps=60, rate=0.003), examples


def test_it_learns_its_examples(trained):
    nlp, examples = trained
    for example in examples:
        assert arcs(nlp(example.predicted.copy())) == arcs(example.reference)


def test_every_sentence_is_one_tree_whatever_the_batch(trained):
    nlp, _ = trained
    nlp.get_pipe("arc_parser").calibrate(make_examples(nlp.vocab))
    for doc, text in zip(nlp.pipe(TEXTS), TEXTS, strict=True):
        assert_well_formed(doc)
        assert arcs(doc) == arcs(nlp(text))
        assert all(token.is_space or 0 <= token._.arc_confidence <= 1 for token in doc)


def test_it_is_saved_without_pickle(trained, tmp_path, monkeypatch):
    nlp, _ = trained
    copy = pickle.loads(pickle.dumps(nlp))  # as for spawned workers
    for name in "save", "load":
        monkeypatch.delattr(f"torch.{name}")
    nlp.to_disk(tmp_path)
    for other in copy, spacy.load(tmp_path):
        assert analysis(other(TEXTS[-1])) == analysis(nlp(TEXTS[-1]))


def test_constraints_traces_and_beams(trained):
    nlp, _ = trained
    doc = nlp(constrain(nlp.make_doc("Mira , sit down"), heads={2: 0}, labels={3: "obj"}))
    assert_well_formed(doc)
    assert (doc[2].head.i, doc[3].dep_) == (0, "obj")
    with pytest.raises(InputError, match="no tree can honour"):
        nlp(constrain(doc, heads={0: 1, 1: 0}))
    assert "leftArc-vocative" in [step.action for step in trace(TEXTS[0], nlp)[0].steps]
    if nlp.meta["name"] in SELECTORS:
        with pytest.raises(InputError, match="no beam search"):
            k_best(nlp, TEXTS[0])
    else:
        (parses,) = k_best(nlp, TEXTS[0], 5)
        assert len({tuple(arcs(parse.sentence)) for parse in parses}) == 5
        assert arcs(parses[0].sentence) == arcs(nlp(TEXTS[0]))


@pytest.mark.parametrize("name", NAMES)
def test_random_weights_partial_gold_and_new_labels(name):
    nlp = untrained(name)
    fit(nlp, make_examples(nlp.vocab), steps=0)
    assert_well_formed(nlp(Doc(nlp.vocab, ["a", "b", "c"] * 20, sent_starts=[1] + [-1] * 59)))
    words = ["Owls", "hunt", "mice"]
    partial = Doc(nlp.vocab, words, heads=[1, None, None], deps=["unseen", "", ""])
    for examples in [], make_examples(nlp.vocab):
        fit(nlp, [Example(Doc(nlp.vocab, words), partial), *examples], steps=1, initialize=False)
    assert "unseen" in nlp.get_pipe("arc_parser").labels
    assert_well_formed(nlp("Owls hunt mice"))


@pytest.mark.parametrize("name", ["stack-lstm", "stack-pointer"])
def test_it_learns_from_sentences_with_heads_missing(name):
    spacy.util.fix_random_seed(0)
    nlp, words = untrained(name), ["The", "old", "owl", "hunts", "mice", "at", "night"]
    tree = [(2, "det"), (2, "amod"), (3, "nsubj"), (3, "ROOT"), (3, "obj"), (6, "case"), (3, "obl")]
    examples = []
    for missing in range(len(words)):
        heads, deps = map(list, zip(*tree, strict=True))
        heads[missing], deps[missing] = None, ""
        gold = Doc(nlp.vocab, words, heads=heads, deps=deps)
        examples.append(Example(Doc(nlp.vocab, words, sent_starts=[1] + [-1] * 6), gold))
    fit(nlp, examples, steps=40, rate=0.003)
    assert arcs(nlp(examples[0].predicted.copy())) == tree


@pytest.mark.parametrize("name", NAMES)
def test_it_trains_from_its_config(name, write, tmp_path):
    treebank = write(FRENCH * 10, "treebank/fr_tiny-train.conllu").parent
    best = spacy_arcs.train(treebank, tmp_path, config=name, overrides={"training.max_steps": 3})
    assert_well_formed(spacy.load(best)("Il va au port."))


def test_a_stepper_refuses_another_system():
    with pytest.raises(InputError, match="needs system = arc-standard and swap = false"):
        untrained("stack-lstm", swap=True)
