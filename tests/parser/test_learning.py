import json
import logging

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from support import (
    FRENCH,
    PORTUGUESE,
    SMALL_ENCODER,
    TREES,
    analysis,
    arcs,
    conllu,
    fit,
    make_examples,
    small_pipeline,
)

import spacy_arcs
from spacy_arcs import InputError, read_conllu, to_conllu
from spacy_arcs.doc.batch import DocBatch
from spacy_arcs.parser.heads.sentence_starts import start_classes
from spacy_arcs.parser.targets import read_targets
from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.transitions.systems import SYSTEMS
from spacy_arcs.trees import NONE, ROOT

LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}
CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 200,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}


def assert_learned(nlp, examples):
    for example in examples:
        assert arcs(nlp(example.predicted.copy())) == arcs(example.reference)


def targets_of(predicted, reference):
    return read_targets(DocBatch([predicted]), DocBatch([reference]))


@pytest.mark.parametrize("oracle", ["dynamic", "static"])
@pytest.mark.parametrize("system", SYSTEMS, ids=str)
def test_every_system_learns_rare_labels_and_boundaries(system, oracle, caplog):
    nlp = small_pipeline(system=system.name, swap=system.swap, oracle=oracle)
    examples = make_examples(nlp.vocab)
    with caplog.at_level(logging.WARNING):
        fit(nlp, examples, steps=230)
    assert_learned(nlp, examples if system.swap else examples[1:])
    assert ("1 of 15 training arcs are lifted" in caplog.text) != system.swap
    relations = {label for _, _, labels in TREES for label in labels.split()}
    assert set(nlp.get_pipe("arc_parser").labels) == relations


def test_the_whole_gradient_matches_finite_differences(write):
    nlp = small_pipeline("fr", oracle="static")
    examples = list(ConlluCorpus(write(FRENCH), seed=5)(nlp))
    nlp.initialize(lambda: examples)
    parser = nlp.get_pipe("arc_parser")
    parser.update(examples)
    params = [(n, name) for n in parser.model.walk() for name in n.param_names if n.has_grad(name)]
    gradients = [node.get_grad(name).copy() for node, name in params]
    assert len(params) > 25
    for (node, name), gradient in zip(params, gradients, strict=True):
        weights, norm, losses = node.get_param(name), np.linalg.norm(gradient), []
        for step in 2e-3, -2e-3:
            node.set_param(name, weights + step * gradient / norm)
            losses.append(parser.update(examples)["arc_parser"])
        node.set_param(name, weights)
        assert (losses[0] - losses[1]) / 4e-3 == pytest.approx(norm, rel=0.05), (node.name, name)


@pytest.mark.parametrize("text", [FRENCH, PORTUGUESE], ids=["French", "Portuguese"])
def test_every_word_of_a_fused_token_is_learned_and_scored(write, text):
    nlp, path = small_pipeline("xx"), write(text)
    examples = list(ConlluCorpus(path, repeat=6)(nlp))
    fit(nlp, examples)
    from_words = nlp.pipe(read_conllu(path, nlp.vocab, annotations=False))
    from_text = nlp.pipe(doc.text for doc in read_conllu(path, nlp.vocab))
    for docs in from_words, from_text:
        scores = spacy_arcs.evaluate(path, write(to_conllu(docs), "system.conllu"))
        assert scores["Words"]["f1"] == scores["LAS"]["f1"] == scores["AllTags"]["f1"] == 1
    assert nlp.evaluate(examples)["dep_las"] == 1


@pytest.mark.parametrize("encoder", [SMALL_ENCODER, CNN], ids=["gated scan", "CNN"])
def test_it_shares_an_encoder_then_leaves_with_a_copy(encoder, tmp_path):
    nlp = small_pipeline(encoder=LISTENER)
    nlp.add_pipe("tok2vec", first=True, config={"model": encoder})
    nlp.add_pipe(
        "senter", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": LISTENER}}
    )
    examples = make_examples(nlp.vocab, [*TREES, ("", [], "")])
    fit(nlp, examples, steps=200)
    assert_learned(nlp, examples)

    nlp.replace_listeners("tok2vec", "arc_parser", ["model.tok2vec"])
    other = spacy.blank("en")
    other.add_pipe("arc_parser", source=nlp)
    other.to_disk(tmp_path)
    other = spacy.load(tmp_path)
    assert_learned(other, make_examples(other.vocab))


def test_an_upstream_encoder_gets_the_whole_word_list():
    nlp = small_pipeline(encoder=LISTENER)
    upstream = nlp.add_pipe("tok2vec", first=True, config={"model": SMALL_ENCODER})
    nlp.initialize(lambda: make_examples(nlp.vocab, [(f"w{i}", [0], "ROOT") for i in range(40)]))
    assert [len(n.attrs["keys"]) for n in upstream.model.walk() if "keys" in n.attrs] == [40]


def test_a_frozen_parser_is_unchanged_by_training_beside_it(english):
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_parser", source=spacy_arcs.load())
    nlp.add_pipe("ner")
    examples = [Example.from_dict(nlp.make_doc("Ships sail."), {"entities": [(0, 5, "SHIP")]})]
    with nlp.select_pipes(disable="arc_parser"):
        nlp.initialize(lambda: examples)
    fit(nlp, examples, 20, False, exclude=["arc_parser"], annotates=["arc_parser"])
    assert analysis(nlp("Ships sail.")) == analysis(english("Ships sail."))
    assert [entity.label_ for entity in nlp("Ships sail.").ents] == ["SHIP"]


def test_labels_that_turn_up_in_training_are_added(tmp_path):
    nlp = small_pipeline()
    examples = make_examples(nlp.vocab)
    optimizer = nlp.initialize(lambda: examples[2:])
    nlp.update(examples[2:], sgd=optimizer)
    assert "vocative" not in nlp.get_pipe("arc_parser").labels
    nlp.update(examples, sgd=optimizer)
    fit(nlp, examples, initialize=False).to_disk(tmp_path)
    assert_learned(spacy.load(tmp_path), examples)


def test_given_labels_win_and_add_label_adds():
    nlp = fit(nlp := small_pipeline(), make_examples(nlp.vocab), steps=0)
    data = json.loads(json.dumps(nlp.get_pipe("arc_parser").label_data))
    parser = small_pipeline().get_pipe("arc_parser")
    parser.initialize(lambda: make_examples(parser.vocab, [("a b", [0, 0], "ROOT x")]), labels=data)
    assert parser.labels == nlp.get_pipe("arc_parser").labels
    assert [parser.add_label(label) for label in ("x", "x", "ROOT")] == [1, 0, 0]
    with pytest.raises(InputError, match="NN"):
        parser.initialize(lambda: make_examples(parser.vocab), labels={"upos": ["NN"]})


def test_it_initializes_with_no_data_but_not_with_data_that_has_no_arcs():
    nlp = small_pipeline()
    nlp.initialize()
    assert {token.dep_ for token in nlp("a b c d e f")} <= {"ROOT", "dep"}
    with pytest.raises(InputError, match="no arcs"):
        nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("Rain fell"), {})])


def test_update_only_accumulates_and_survives_batches_with_no_gold():
    nlp = fit(nlp := small_pipeline(), examples := make_examples(nlp.vocab), steps=0)
    parser = nlp.get_pipe("arc_parser")
    before = parser.to_bytes(exclude=["vocab"])
    assert parser.update(examples, losses={"arc_parser": 1e6})["arc_parser"] > 1e6
    for text in "", " ", "Rain fell":
        assert parser.update([Example.from_dict(nlp.make_doc(text), {})]) == {"arc_parser": 0}
    assert parser.to_bytes(exclude=["vocab"]) == before


def test_a_cycle_in_the_gold_is_refused_by_its_words():
    nlp = small_pipeline()
    with pytest.raises(InputError, match=r"cycle.*Yes fine ok"):
        fit(nlp, make_examples(nlp.vocab, [("Yes fine ok", [1, 0, 2], "dep dep ROOT")]))


def test_missing_heads_are_not_roots_and_make_no_sentence_starts():
    nlp = small_pipeline()
    gold = {"heads": [None, 2, 2, None], "deps": [None, "nsubj", "ROOT", "obj"]}
    example = Example.from_dict(nlp.make_doc("Old owls hunt mice"), gold)
    targets = targets_of(example.predicted, example.reference)
    assert targets.words.heads.tolist() == [NONE, 2, ROOT, NONE]
    assert (start_classes(targets) == -1).all()
    doc = fit(nlp, [example])(
        Doc(nlp.vocab, ["Old", "owls", "hunt", "mice"], sent_starts=[1, -1, -1, -1])
    )
    assert arcs(doc)[1] == (2, "nsubj")


def test_gold_is_carried_over_to_other_tokens():
    vocab = spacy.blank("en").vocab
    words, deps = ["the", "e", "-", "mail", "cannot", "wait"], "det compound punct nsubj aux ROOT"
    reference = Doc(vocab, words, heads=[3, 3, 3, 5, 5, 5], deps=deps.split())
    targets = targets_of(Doc(vocab, ["The", "\n", "e-mail", "can", "not", "wait"]), reference)
    assert targets.words.heads.tolist() == [1, 4, 4, NONE, ROOT]
    assert [vocab.strings[i] for i in targets.words.labels["deprel"].tolist()] == [
        "det",
        "nsubj",
        "aux",
        "",
        "",
    ]
    with pytest.raises(InputError, match="differ"):
        targets_of(Doc(vocab, ["other", "words"]), reference)


def test_scores_count_punctuation_ignore_subtypes_and_skip_missing_gold():
    nlp = small_pipeline()
    words = ["It", "was", "sold", "."]
    gold = Doc(nlp.vocab, words, heads=[2, 2, 2, 2], deps=["nsubj:pass", "aux", "ROOT", "punct"])
    guess = Doc(nlp.vocab, words, heads=[2, 2, 2, 1], deps=["nsubj", "cop", "ROOT", "punct"])
    unannotated = Example(guess, Doc(nlp.vocab, words))
    scores = nlp.get_pipe("arc_parser").score([unannotated, Example(guess, gold)])
    assert (scores["dep_uas"], scores["dep_las"], scores["sents_f"]) == (0.75, 0.5, 1)
    assert scores["dep_las_per_type"]["nsubj"] == {"p": 1, "r": 1, "f": 1}
    assert set(nlp.get_pipe("arc_parser").score([unannotated]).values()) == {None}


def test_the_corpus_shuffles_after_its_first_pass(write):
    path = write("".join(conllu(f"1 w{i} _ _ _ _ 0 root _ _") for i in range(20)))
    examples = ConlluCorpus(path, repeat=2, shuffle=True)(spacy.blank("xx"))
    words = [token.text for example in examples for token in example.reference]
    assert words[:20] == [f"w{i}" for i in range(20)] != words[20:]
    assert sorted(words[20:]) == sorted(words[:20])


def test_the_corpus_keeps_gold_off_the_predicted_docs(write):
    nlp, path = spacy.blank("fr"), write(FRENCH * 20)
    examples = list(ConlluCorpus(path)(nlp))
    assert max(len(list(example.reference.sents)) for example in examples) > 1
    for attr in "DEP", "POS", "MORPH", "LEMMA", "SENT_START":
        assert not any(example.predicted.has_annotation(attr) for example in examples)
    for example in ConlluCorpus(path, known_starts=1.0)(nlp):
        assert [s.text for s in example.predicted.sents] == [
            s.text for s in example.reference.sents
        ]
    assert len(list(ConlluCorpus(path, max_sentences=1, repeat=2, gold_tokens=False)(nlp))) == 80
