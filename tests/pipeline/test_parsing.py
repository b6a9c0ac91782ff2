"""What holds of every parse, with random weights and with the bundled ones."""

import multiprocessing
import pickle
import subprocess
import sys
from itertools import pairwise

import pytest
import spacy
from hypothesis import assume, given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from support import START_METHODS, analysis, arcs, assert_well_formed, make_examples, small_pipeline

import spacy_arcs
from spacy_arcs.transitions.state import MAX_WORDS
from spacy_arcs.transitions.systems import SYSTEMS

WORDS = ["the", "Owls", "saw", "of", ".", ",", "?", "🦉", "猫", "שלום", "sinh viên", "_", "\x00"]
SPACES = [" ", "\t", "\n", "  ", "\xa0", "\r\n"]
TEXTS = ["Owls hunt at night. Mice hide.\n\nRain fell", "", " ", "Yes", "I saw her duck."]

words = st.lists(st.sampled_from(WORDS), max_size=30)
tokens = st.lists(st.sampled_from(WORDS + SPACES + ["\n\n"]), max_size=30)


@pytest.fixture(scope="module", params=[*SYSTEMS, "bundled"], ids=str)
def nlp(request):
    if request.param == "bundled":
        return request.getfixturevalue("english")
    spacy.util.fix_random_seed(0)
    nlp = small_pipeline(system=request.param.name, swap=request.param.swap)
    nlp.initialize(
        lambda: make_examples(nlp.vocab),
    )
    return nlp


@given(tokens=tokens, data=st.data())
def test_every_sentence_is_one_labelled_tree(nlp, tokens, data):
    presets = [data.draw(st.sampled_from([None, None, True, False])) for _ in tokens]
    doc = nlp(Doc(nlp.vocab, tokens, sent_starts=presets))
    assert_well_formed(doc)
    assert {token.dep_ for token in doc if not token.is_space} <= {
        *nlp.get_pipe("arc_parser").labels
    }


@given(tokens=tokens, data=st.data())
def test_preset_starts_survive(nlp, tokens, data):
    presets = [None] + [data.draw(st.sampled_from([None, True, False])) for _ in tokens[1:]]
    doc = nlp(Doc(nlp.vocab, tokens, sent_starts=presets[: len(tokens)]))
    starts = [0, *(i for i, preset in enumerate(presets) if preset), len(doc)]
    # Only a start that would leave a sentence of whitespace may be lost.
    if not any(doc[a:b].text.isspace() for a, b in pairwise(starts)):
        for token, preset in zip(doc, presets, strict=False):
            assert preset is None or token.is_sent_start == preset


@given(docs=st.lists(tokens, max_size=6))
def test_a_parse_does_not_depend_on_its_batch(nlp, docs):
    together = nlp.pipe(Doc(nlp.vocab, tokens) for tokens in docs)
    assert [analysis(doc) for doc in together] == [analysis(nlp(Doc(nlp.vocab, t))) for t in docs]


@given(words=words, data=st.data())
def test_whitespace_does_not_change_the_arcs_between_words(nlp, words, data):
    spaced = []
    for word in words:
        spaced += [*data.draw(st.lists(st.sampled_from(SPACES), max_size=1)), word]
    kept = [token for token in nlp(Doc(nlp.vocab, spaced)) if not token.is_space]
    found = [(kept.index(token.head), token.dep_) for token in kept]
    plain = nlp(Doc(nlp.vocab, words))
    if "\n" in "".join(spaced):  # it may change where the sentences start, and nothing else
        continues = [before.sent == token.sent for before, token in pairwise(kept)]
        assume(continues == [not x.is_sent_start for x in plain[1:]])
    assert found == arcs(plain)


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", " \n \t\n ", "\u2029"])
def test_a_blank_line_ends_a_sentence_unless_that_is_forbidden(nlp, gap):
    assert nlp(f"a box of{gap}the owls")[-2].is_sent_start
    doc = nlp.make_doc(f"a box of{gap}the owls")
    doc[-2].is_sent_start = False
    assert not nlp(doc)[-2].is_sent_start


def test_a_long_doc_parses_alike_in_any_batch(nlp):
    long = " ".join(WORDS[i * i % 7] for i in range(5000))
    assert analysis(list(nlp.pipe([*TEXTS, long]))[-1]) == analysis(nlp(long))


def test_a_sentence_longer_than_the_state_is_still_one_tree(nlp):
    size = 2 * MAX_WORDS + 1
    doc = nlp(Doc(nlp.vocab, ["owls"] * (size + 2), sent_starts=[1, -1, 1] + [-1] * (size - 1)))
    assert [len(sentence) for sentence in doc.sents] == [2, size]
    assert_well_formed(doc)


def test_saving_and_pickling_change_nothing(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    copies = [
        spacy.load(tmp_path),
        spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ]
    expected = [analysis(doc) for doc in nlp.pipe(TEXTS)]
    for copy in copies:
        assert [analysis(doc) for doc in copy.pipe(TEXTS)] == expected
    stored = DocBin().from_bytes(DocBin(docs=nlp.pipe(TEXTS)).to_bytes())
    assert [analysis(doc) for doc in stored.get_docs(spacy.blank("en").vocab)] == expected


@pytest.mark.parametrize("method", START_METHODS)
def test_worker_processes_change_nothing(english, method, monkeypatch):
    expected = [analysis(doc) for doc in english.pipe(TEXTS)]
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    assert [analysis(doc) for doc in english.pipe(TEXTS, n_process=2, batch_size=2)] == expected


def test_memory_zones_stay_flat_and_keep_the_labels(english):
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_parser", source=spacy_arcs.load())
    sizes = []
    for number in range(1000, 1004):
        text = f"Order {number} shipped.\n"
        with nlp.memory_zone():
            assert analysis(nlp(text)) == analysis(english(text))
        sizes.append(len(nlp.vocab.strings))
    assert len(set(sizes)) == 1
    assert analysis(nlp(text)) == analysis(english(text))


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's peak memory")
def test_a_million_characters_parse_in_under_a_gigabyte():
    script = """
import re, spacy_arcs
doc = spacy_arcs.load()("a b c d I " * 100_000)
assert len(doc) == 500_000 and doc.has_annotation("DEP", require_complete=True)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 10**6


def test_the_bundled_model_parses_english(english):
    doc = english("Kraft, owner of Milka, purchased Cadbury Dairy Milk. It didn't grow.")
    assert [sentence.root.text for sentence in doc.sents] == ["purchased", "grow"]
    assert arcs(doc)[:3] == [(6, "nsubj"), (2, "punct"), (0, "appos")]
    assert arcs(doc)[9] == (6, "obj")
    assert (doc[6].pos_, doc[6].tag_, doc[6].morph.get("Tense")) == ("VERB", "VBD", ["Past"])


def test_a_parsed_doc_keeps_its_sentences_unless_they_are_to_be_overwritten(english):
    def as_one(nlp):
        return nlp(
            Doc(
                nlp.vocab, ["It", "rained", ".", "We", "left", "."], heads=[1] * 6, deps=["dep"] * 6
            )
        )

    assert len(list(as_one(english).sents)) == 1
    overwriting = spacy_arcs.load(config={"components.arc_parser.overwrite_sents": True})
    assert len(list(as_one(overwriting).sents)) == 2


def test_a_tag_is_written_only_if_the_word_lacks_it(english):
    def tags(nlp):
        docs = [Doc(nlp.vocab, ["We", "left"], tags=["MINE", ""]), Doc(nlp.vocab, ["We", "left"])]
        return [[(token.pos_, token.tag_) for token in doc] for doc in nlp.pipe(docs)]

    predicted = [("PRON", "PRP"), ("VERB", "VBD")]
    assert tags(english) == [[("PRON", "MINE"), ("VERB", "VBD")], predicted]
    overwriting = spacy_arcs.load(config={"components.arc_parser.overwrite_tags": True})
    assert tags(overwriting) == [predicted, predicted]


def test_predict_leaves_docs_alone(english):
    parser, doc = english.get_pipe("arc_parser"), english.make_doc("Ships sail.")
    before = doc.to_bytes()
    predictions = parser.predict([doc])
    assert doc.to_bytes() == before
    copy = doc.copy()
    parser.set_annotations([copy], predictions)
    assert arcs(copy) == arcs(english("Ships sail.")) and doc.to_bytes() == before


def test_a_lenient_error_handler_loses_only_the_bad_doc():
    nlp, errors = spacy_arcs.load(), []
    nlp.set_error_handler(lambda name, component, docs, error: errors.append(str(error)))
    docs = [nlp.make_doc(text) for text in ("one", "two", "three")]
    docs[1].user_data["._.", "arc_words", 0, None] = (99,)
    assert [doc.text for doc in nlp.pipe(docs)] == ["one", "three"]
    assert len(errors) == 1 and "newer spacy-arcs" in errors[0]


def test_an_untrained_parser_says_how_to_get_a_trained_one():
    with pytest.raises(ValueError, match=r"source=spacy_arcs\.load\(\)"):
        small_pipeline()("Rain fell")


def test_a_model_of_a_later_format_is_refused(english, tmp_path):
    parser = english.get_pipe("arc_parser")
    parser.to_disk(tmp_path, exclude=["vocab"])
    cfg = tmp_path / "cfg"
    cfg.write_text(cfg.read_text().replace(f'"format":{parser.cfg["format"]}', '"format":99'))
    with pytest.raises(ValueError, match="format 99"):
        small_pipeline().get_pipe("arc_parser").from_disk(tmp_path, exclude=["vocab"])
