"""Relations and noun chunks from raw text, through each way in."""

import json

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from support import ENGLISH, FRENCH, run

import spacy_arcs
from spacy_arcs import InputError, extract_relations, noun_chunks

DEALS = {
    "Dechra Pharmaceuticals, which has just made its second acquisition, had previously "
    "purchased Genitrix.": "[(Dechra Pharmaceuticals, purchase, Genitrix)]",
    "Trinity Mirror plc, the largest British newspaper, purchased Local World, its rival.": (
        "[(Trinity Mirror plc, purchase, Local World)]"
    ),
    "Kraft, owner of Milka, purchased Cadbury Dairy Milk and is now gearing up for a roll-out of "
    "its new brand.": "[(Kraft, purchase, Cadbury Dairy Milk)]",
}
RULE = {
    "name": "mine",
    "pattern": [
        {"RIGHT_ID": "predicate", "RIGHT_ATTRS": {"LEMMA": "go"}},
        {
            "LEFT_ID": "predicate",
            "REL_OP": ">",
            "RIGHT_ID": "subject",
            "RIGHT_ATTRS": {"DEP": "nsubj"},
        },
        {
            "LEFT_ID": "predicate",
            "REL_OP": ">",
            "RIGHT_ID": "object",
            "RIGHT_ATTRS": {"DEP": "obl"},
        },
    ],
}


@pytest.fixture
def sourced():
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_parser", source=spacy_arcs.load())
    nlp.add_pipe("arc_relations", config={"predicates": ["purchase"]})
    return nlp


@pytest.mark.parametrize(("text", "expected"), DEALS.items())
def test_who_purchased_whom(english, sourced, text, expected):
    assert repr(extract_relations(english(text), ["purchase"])) == expected
    assert repr(sourced(text)._.relations) == expected
    wrapped = extract_relations(english(text.replace(" ", " \n")), ["purchase"])
    assert repr(wrapped).replace(" \n", " ") == expected


def test_chunks_of_a_span_and_of_a_root(english):
    doc = english("Fresh bread\n\nOwls hunt small mice.")
    assert [[chunk.text for chunk in noun_chunks(s)] for s in doc.sents] == [
        ["Fresh bread"],
        ["Owls", "small mice"],
    ]
    assert noun_chunks(english("")) == extract_relations(english("")) == []


def test_results_survive_storing_merging_and_retokenizing(sourced):
    docs = list(sourced.pipe(DEALS))
    expected = [relation for doc in docs for relation in doc._.relations]
    data = DocBin(store_user_data=True, docs=docs).to_bytes()
    merged = Doc.from_docs(list(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)))
    assert merged._.relations == expected
    with merged.retokenize() as retokenizer:
        retokenizer.merge(merged[:2])
    assert merged._.relations == expected
    assert sourced.make_doc("Unseen")._.relations is None


def test_spans_and_slices():
    nlp = spacy_arcs.load()
    nlp.add_pipe("arc_relations")
    doc = nlp("Owls eat mice at night. The firm sold shares.")
    _, second = doc.sents
    expected = "[(firm, sell, shares)]"
    assert repr(extract_relations(second)) == expected and extract_relations(second[:3]) == []
    assert repr(second.as_doc(copy_user_data=True)._.relations) == expected
    assert doc[:3].as_doc(copy_user_data=True)._.relations == []


def test_patterns_give_the_same_records_and_are_saved(write, tmp_path):
    nlp = spacy_arcs.load()
    nlp.add_pipe("arc_relations").add_patterns(write(json.dumps(RULE) + "\n", "rules.jsonl"))
    nlp.to_disk(tmp_path / "saved")
    with (nlp := spacy.load(tmp_path / "saved")).memory_zone():
        nlp("We go to Rome.")
    (relation,) = nlp("The old man may not go to New York.")._.relations
    assert (repr(relation), relation.rule, relation.modality) == (
        "(man, not go, New York)",
        "mine",
        "modal",
    )


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"name": "x"}, "expected the keys"),
        ({**RULE, "pattern": RULE["pattern"][:2]}, "RIGHT_ID is 'object'"),
        ({**RULE, "pattern": [{"RIGHT_ID": "a", "RIGHT_ATTRS": {"LEMA": "go"}}]}, "LEMA"),
        ({**RULE, "pattern": 3}, ""),
    ],
)
def test_a_faulty_pattern_is_refused_by_its_place(english, write, rule, message):
    path = write(json.dumps([RULE, rule]), "rules.json")
    with pytest.raises(InputError, match=f"(?s)rules.json, rule 2: .*{message}"):
        extract_relations(english("Go"), patterns=path)


def test_the_command(write):
    result = run("relations", "--predicate", "purchase", stdin="\n\n".join(DEALS))
    assert [json.loads(line)["object"] for line in result.out.splitlines()] == [
        "Genitrix",
        "Local World",
        "Cadbury Dairy Milk",
    ]
    # Gold trees are used as they are, whatever the model's language.
    line = json.loads(run("relations", write(FRENCH), "--prepositional").out)
    assert (line["subject"], line["predicate"], line["object"]) == ("Il", "aller à", "port")


def test_parse_writes_the_graph(write):
    assert "\t2:nsubj|4:nsubj:xsubj\t" in run("parse", "--enhanced", stdin="We want to leave.").out
    kept = run("parse", write(ENGLISH), "--enhanced", "--keep-trees").out
    assert "\t4\torphan\t4:orphan\t" in kept and "4.1" not in kept
