"""Entities in all that `parse`, `relations` and `evaluate` read and write."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Span
from support import conllu, fit, make_examples, small_pipeline
from thinc.api import fix_random_seed

from spacy_arcs import (
    InputError,
    convert,
    evaluate,
    extract_corpus_relations,
    parse_corpus,
    read_docs,
)
from spacy_arcs.workflow.scores import score_input

TREES = [
    ("Mira Holt joined Veltrix .", [2, 0, 2, 2, 2], "nsubj flat ROOT obj punct"),
    ("Rain fell .", [1, 1, 1], "nsubj ROOT punct"),
]
TEMPLATE = conllu("""
    # text = Mira Holt joined Veltrix .
    1 Mira    Mira    PROPN _ _ 3 nsubj _ {}
    2 Holt    Holt    PROPN _ _ 1 flat  _ {}
    3 joined  join    VERB  _ _ 0 root  _ {}
    4 Veltrix Veltrix PROPN _ _ 3 obj   _ {}
    5 .       .       PUNCT _ _ 3 punct _ {}
""")


def marked(tags="_ _ _ _ _"):
    return TEMPLATE.format(*(tag if tag == "_" else f"NER={tag}" for tag in tags.split()))


PLAIN = marked()
PREDICTED = marked("B-PERSON I-PERSON O B-ORG O")
OWN = marked("U-SHIP _ _ _ _")
FOUND = [("Mira Holt", "PERSON"), ("Veltrix", "ORG")]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    fix_random_seed(0)
    nlp = small_pipeline()
    examples = make_examples(nlp.vocab, TREES)
    named, unnamed = (example.reference for example in examples)
    named.ents, unnamed.ents = [Span(named, 0, 2, "PERSON"), Span(named, 3, 4, "ORG")], []
    folder = tmp_path_factory.mktemp("model")
    fit(nlp, examples).to_disk(folder)
    return folder


@pytest.fixture
def nlp(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return spacy.load(saved)


def parse(nlp, source, name="out.conllu", **options):
    parse_corpus(source, name, model=nlp, **options)
    return Path(name).read_text("utf-8")


def records(text):
    return list(map(json.loads, text.splitlines()))


def names(record):
    return [(entity["text"], entity["label"]) for entity in record["entities"]]


def test_json_lines_give_labels_texts_and_offsets(nlp, write):
    source = write("Rain fell .\n\nMira  Holt joined Veltrix .", "in.txt")
    rain, named = records(parse(nlp, source, "out.jsonl"))
    assert rain["entities"] == []
    assert named["text"] == "Mira Holt joined Veltrix ."
    assert named["entities"] == [
        {"label": "PERSON", "text": "Mira Holt", "start": 0, "end": 9, "words": [1, 2]},
        {"label": "ORG", "text": "Veltrix", "start": 17, "end": 24, "words": [4]},
    ]
    untitled = write(PLAIN.partition("\n")[2])
    assert records(parse(nlp, untitled, "out.jsonl"))[0]["entities"] == named["entities"]


def test_conllu_and_pages_have_entities_only_on_request(nlp, write):
    source = write(TREES[0][0], "in.txt")
    assert "NER=" not in parse(nlp, source)
    assert "\tNER=B-PERSON\n" in parse(nlp, source, entities=True)
    assert parse(nlp, source, entities=True, k_best=2).count("NER=B-ORG") == 2
    assert 'class="entity"' not in parse(nlp, source, "out.html")
    assert parse(nlp, source, "out.html", entities=True).count('class="entity"') == 2


@pytest.mark.parametrize("name", ["out.conllu", "out.jsonl", "out.spacy", "out.html"])
def test_a_model_without_entities_is_refused(nlp, write, name):
    nlp.get_pipe("arc_parser").entities = False
    with pytest.raises(InputError, match="--entities needs a pipeline that finds entities"):
        parse_corpus(write(PLAIN), name, model=nlp, entities=True)
    assert "entities" not in records(parse(nlp, write(OWN), "out.jsonl"))[0]


@pytest.mark.parametrize("first", [True, False])
def test_another_component_may_set_the_entities(nlp, write, first):
    nlp.get_pipe("arc_parser").entities = False
    ruler = nlp.add_pipe("entity_ruler", before=0 if first else None)
    ruler.add_patterns([{"label": "A|B\tC", "pattern": "Veltrix"}])
    assert "\tNER=B-A_B C\n" in parse(nlp, write(PLAIN), entities=True)
    assert names(records(parse(nlp, write(PLAIN), "out.jsonl"))[0]) == [("Veltrix", "A|B\tC")]


def test_a_plain_parse_predicts_anew(nlp, write):
    source = write(OWN)
    assert parse(nlp, source, entities=True).count("NER") == 5
    assert "SHIP" not in parse(nlp, source, entities=True)
    assert "SHIP" not in parse(nlp, source, "out.jsonl")
    parse_corpus(source, "out.spacy", model=nlp)
    (doc,) = read_docs("out.spacy", nlp.vocab)
    assert [(entity.text, entity.label_) for entity in doc.ents] == FOUND
    convert("out.spacy", "back.conllu")
    assert Path("back.conllu").read_text("utf-8") == parse(nlp, source, entities=True)


def test_marks_that_are_only_copied_earn_nothing(nlp, write):
    gold = write(PREDICTED)
    assert "NER=B-ORG" in parse(nlp, gold)
    assert evaluate(gold, "out.conllu")["Entities"]["f1"] == 0
    parse(nlp, "out.conllu", "again.conllu", entities=True)
    assert evaluate(gold, "again.conllu")["Entities"]["f1"] == 1


def test_a_plain_parse_does_not_judge_the_marks(nlp, write):
    assert "NER=SHIP" in parse(nlp, write(marked("SHIP _ _ _ _")), keep_trees=True)


def test_entities_are_added_to_trees_that_stay(nlp, write):
    def odd(text):
        return text.replace("nsubj", "vocative").replace("flat", "dep").replace("obj", "obl")

    assert parse(nlp, write(odd(PLAIN)), keep_trees=True, entities=True) == odd(PREDICTED)
    assert parse(nlp, write(marked("- - - - -")), keep_trees=True, entities=True) == PREDICTED
    assert parse(nlp, write(PLAIN), keep_trees=True) == PLAIN


@pytest.mark.parametrize("keep", ["keep_trees", "keep_arcs"])
@pytest.mark.parametrize("has_tree", [True, False])
def test_a_file_that_is_kept_keeps_its_own_entities(nlp, write, keep, has_tree):
    text = PLAIN + OWN
    source = write(text if has_tree else text.replace("3\tnsubj", "_\t_"))
    options = {keep: True, "entities": True}
    written = parse(nlp, source, **options)
    assert (written.count("NER=O"), written.count("NER=U-SHIP"), written.count("NER=")) == (5, 1, 6)
    expected = [[], [("Mira", "SHIP")]]
    assert list(map(names, records(parse(nlp, source, "out.jsonl", **options)))) == expected
    parse_corpus(source, "out.spacy", model=nlp, **options)
    docs = read_docs("out.spacy", nlp.vocab)
    assert [[(entity.text, entity.label_) for entity in doc.ents] for doc in docs] == expected


def test_every_shard_knows_whether_its_file_has_entities(nlp, write):
    write(8 * PLAIN + OWN, "in/a.conllu")
    write(8 * PLAIN, "in/b.conllu")
    options = {"model": nlp, "keep_trees": True, "entities": True}
    parse_corpus("in", "shards/", shard_size=0.0003, **options)
    parse_corpus("in", "whole.conllu", **options)
    shards = sorted(Path("shards").glob("*.conllu"))
    assert len(shards) > 4
    joined = "".join(path.read_text("utf-8") for path in shards)
    assert joined == 8 * marked("O O O O O") + OWN + 8 * PREDICTED
    assert Path("whole.conllu").read_text("utf-8").count("NER=B-ORG") == 8


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PLAIN, ("PERSON", "ORG")),
        (marked("B-CREW I-CREW _ _ _"), ("CREW", None)),
        # The model parses this so differently that it cannot know the language.
        (PLAIN.replace("flat", "fixed").replace("punct", "dep").replace("obj", "iobj"), None),
    ],
)
def test_relations_in_a_treebank_have_entities(nlp, write, text, expected):
    rule = [
        {"RIGHT_ID": "predicate", "RIGHT_ATTRS": {"LEMMA": "join"}},
        *(
            {"LEFT_ID": "predicate", "REL_OP": ">", "RIGHT_ID": role, "RIGHT_ATTRS": {"ORTH": form}}
            for role, form in [("subject", "Mira"), ("object", "Veltrix")]
        ),
    ]
    patterns = write(json.dumps([{"name": "joining", "pattern": rule}]), "rules.json")
    extract_corpus_relations(write(text), "out.jsonl", model=nlp, patterns=patterns)
    record = records(Path("out.jsonl").read_text("utf-8"))[0]
    assert (record["subject_type"], record["object_type"]) == (expected or (None, None))


def test_the_workflow_scores_entities_where_the_gold_has_them(nlp, write):
    assert score_input(nlp, write(PREDICTED))["Entities"]["f1"] == 1
    assert score_input(nlp, write(PREDICTED), TREES[0][0])["Entities"]["f1"] == 1
    assert "Entities" not in score_input(nlp, write(PLAIN))


def test_the_scorer_reports_entities_only_if_both_sides_have_them(nlp):
    examples = make_examples(nlp.vocab, TREES)
    assert "ents_f" not in nlp.evaluate(examples)
    gold = examples[0].reference
    gold.ents = [Span(gold, 3, 4, "ORG")]
    scores = nlp.evaluate(examples)
    assert (scores["ents_p"], scores["ents_r"]) == (0.5, 1)
    assert scores["ents_per_type"]["ORG"]["f"] == 1
    nlp.get_pipe("arc_parser").entities = False
    assert "ents_f" not in nlp.evaluate(examples)
