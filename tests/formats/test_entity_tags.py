"""Entities in CoNLL-U's MISC."""

import io
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_arcs import InputError, draw, evaluate, read_conllu, read_docs, to_conllu
from spacy_arcs.formats.conversion import convert
from spacy_arcs.render.reports import format_inspection, format_scores
from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.training.inspection import inspect_treebank
from spacy_arcs.treebank.splits import find_files, prepare_splits

NLP = spacy.blank("xx")


def sentence(text):
    """Make a flat tree of words such as `Ada/B-PER`. A range line is `du=2/B-LOC`."""
    lines, number = [], 1
    for item in text.split():
        form, _, tag = item.partition("/")
        form, _, size = form.partition("=")
        misc = f"NER={tag}" if tag else "_"
        if size:
            lines.append(f"{number}-{number + int(size) - 1}\t{form}" + "\t_" * 7 + f"\t{misc}")
            continue
        arc = "0\troot" if number == 1 else "1\tpunct" if form == "." else "1\tdep"
        lines.append(f"{number}\t{form}\t{form}\tX\t_\t_\t{arc}\t_\t{misc}")
        number += 1
    return "\n".join(lines) + "\n\n"


def write(path, *texts):
    path.write_text("".join(map(sentence, texts)), encoding="utf-8")
    return path


def named(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


def states(doc):
    return "".join(token.ent_iob_ or "-" for token in doc)


@pytest.mark.parametrize(
    "text",
    [
        "Ada/B-PER Byron/I-PER Bo/B-PER left/O Oslo/B-LOC",
        "Ada/B-PER Byron/L-PER Bo/U-PER left Oslo/U-LOC",
        "Ada/B-PER Byron/E-PER Bo/S-PER left/_ Oslo/S-LOC",
        "Ada/I-PER Byron/I-PER Bo/B-PER left Oslo/I-LOC",
        "Ada/I-PER Byron/E-PER Bo/I-PER left Oslo/I-LOC",
    ],
)
def test_every_scheme_is_read(tmp_path, text):
    (doc,) = read_conllu(write(tmp_path / "a.conllu", text), NLP.vocab)
    assert named(doc) == [("Ada Byron", "PER"), ("Bo", "PER"), ("Oslo", "LOC")]
    assert states(doc) == "BIBOB"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Banque/B-ORG du=2/I-ORG de le Nord/I-ORG", ["Banque du Nord"]),
        ("Banque/B-ORG du=2 de/I-ORG le/I-ORG Nord/I-ORG", ["Banque du Nord"]),
        ("vient du=2 de le/B-ORG Havre/I-ORG", ["du Havre"]),
        ("Bo/B-ORG du=2 de/I-ORG le/B-ORG Havre/I-ORG", ["Bo du", "Havre"]),
        ("Macy's=2/U-ORG Macy 's Oslo/I-ORG", ["Macy's", "Oslo"]),
        ("Ada's=2/B-ORG Ada/B-ORG 's/O owl", ["Ada"]),
    ],
)
def test_multiword_tokens_are_marked_on_either_line(tmp_path, text, expected):
    (doc,) = read_conllu(write(tmp_path / "a.conllu", text), NLP.vocab)
    assert [entity.text for entity in doc.ents] == expected


def test_whitespace_does_not_cut_an_entity(tmp_path):
    path = write(tmp_path / "a.conllu", r"Ada/B-PER|SpacesAfter=\n Byron/I-PER|SpacesAfter=\n")
    (doc,) = read_conllu(path, NLP.vocab)
    assert named(doc) == [("Ada\nByron", "PER")]
    assert states(doc) == "BIIO"


@pytest.mark.parametrize("value", ["ORG", "B-", "X-ORG", "B_ORG", "O|NER=O"])
def test_a_bad_value_is_placed(tmp_path, value):
    path = write(tmp_path / "a.conllu", "Owls sing", f"See Acme/{value}")
    with pytest.raises(InputError, match=r"a\.conllu.*5.*NER"):
        list(read_conllu(path, NLP.vocab))
    assert len(list(read_conllu(path, NLP.vocab, annotations=False))) == 2


def test_only_misc_makes_a_file_one_with_entities(tmp_path):
    path = tmp_path / "a.conllu"
    path.write_text("# note = NER=O\n" + sentence("Owls sing"))
    assert list(map(states, read_conllu(path, NLP.vocab))) == ["--"]


@pytest.fixture
def mixed(tmp_path):
    folder = tmp_path / "treebank"
    folder.mkdir()
    write(folder / "a.conllu", *["Owls sing ."] * 3, "See Acme/B-ORG .")
    write(folder / "b.conllu", *["Bo left ."] * 3)
    return folder


@pytest.mark.parametrize("way", ["folder", "splits", "spacy", "conllu", "both"])
def test_the_rule_goes_by_the_original_file(tmp_path, mixed, way):
    paths = [mixed]
    if way == "splits":
        paths = prepare_splits(mixed, find_files(mixed), tmp_path)
    elif way == "spacy":
        paths = [tmp_path / "all.spacy"]
        convert(mixed, paths[0], sentences_per_doc=1)
        assert len(DocBin().from_disk(paths[0])) == 7
    elif way == "conllu":
        paths = [tmp_path / "all.conllu"]
        convert(mixed, paths[0])
    elif way == "both":
        paths = [tmp_path / "all.conllu"]
        convert(mixed, tmp_path / "all.spacy")
        convert(tmp_path / "all.spacy", paths[0])
    corpora = [ConlluCorpus(path, max_sentences=1, repeat=2, shuffle=True) for path in paths]
    examples = [example for corpus in corpora for example in corpus(NLP)]
    found = {(example.reference[0].text, states(example.reference)) for example in examples}
    assert found == {("Owls", "OOO"), ("See", "OBO"), ("Bo", "---")}
    assert {states(example.predicted) for example in examples} == {"---"}


def test_dropping_the_stop_keeps_the_entity_before_it(tmp_path):
    path = write(tmp_path / "a.conllu", "See Acme/B-ORG ./O")
    (example,) = ConlluCorpus(path, no_stop=1.0, upper=1.0)(NLP)
    assert example.reference.text == "SEE ACME"
    assert named(example.reference) == [("ACME", "ORG")]


def test_a_converted_stream_has_entities_from_its_start(tmp_path, monkeypatch):
    text = sentence("Owls sing") + sentence("See Acme/B-ORG")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    convert("-", tmp_path / "a.spacy")
    assert list(map(states, read_docs(tmp_path / "a.spacy", NLP.vocab))) == ["OOOB"]


def test_marks_come_back_as_they_were_until_they_are_edited(tmp_path):
    path = write(tmp_path / "a.conllu", "Owls sing", "vient du=2 de le/B-LOC Havre/L-LOC")
    convert(path, tmp_path / "a.spacy")
    convert(tmp_path / "a.spacy", tmp_path / "b.conllu")
    assert (tmp_path / "b.conllu").read_text() == path.read_text()
    _, doc = read_conllu(path, NLP.vocab)
    doc.ents = [doc.char_span(9, 14, "GPE")]
    assert to_conllu(doc, entities=True) == sentence("vient/O du=2 de/O le/O Havre/B-GPE")


def test_any_docs_entities_are_written(tmp_path):
    words = ["\n", "Ada", "\n", "Byron", "Bo", "Ek", "left", "x"]
    ents = ["B-PER", "I-PER", "I-PER", "I-PER", "B-PER", "I-PER", "O", None]
    starts = [True, False, False, False, False, True, False, False]
    doc = Doc(NLP.vocab, words, ents=ents, sent_starts=starts)
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    convert(tmp_path / "a.spacy", tmp_path / "a.conllu")
    assert (tmp_path / "a.conllu").read_text() == to_conllu(doc, entities=True)
    docs = list(read_conllu(tmp_path / "a.conllu", NLP.vocab))
    assert [text.split() for doc in docs for text, _ in named(doc)] == [
        ["Ada", "Byron"],
        ["Bo"],
        ["Ek"],
    ]
    assert states(docs[1]) == "BO-"
    assert "NER=" not in to_conllu(doc)
    assert to_conllu(doc[6:7], entities=True).count("NER=B-PER") == 1


def test_a_drawn_type_is_text():
    doc = Doc(NLP.vocab, ["Ada", "left"], ents=["B-<b>", "O"])
    assert ">&lt;b&gt;</text>" in draw(doc, entities=True).html
    assert "&lt;b&gt;" not in draw(doc).html


def test_entities_are_scored_by_characters_and_type(tmp_path):
    gold = write(tmp_path / "gold.conllu", "New/B-LOC York/I-LOC Acme/B-ORG Bo/B-PER", "Ek/- x")
    system = write(tmp_path / "system.conllu", "NewYork/B-LOC Acme/B-PER", "Bo Ek/B-PER x/B-PER")
    scores = evaluate(gold, system)
    assert scores["Entities"] == pytest.approx({"precision": 1 / 3, "recall": 1 / 3, "f1": 1 / 3})
    counts = {name: (x["gold"], x["system"]) for name, x in scores["by_entity_type"].items()}
    assert counts == {"LOC": (1, 1), "ORG": (1, 0), "PER": (1, 2)}
    assert "Entities by type" in format_scores(scores)


def test_reports_speak_of_entities_only_if_the_gold_has_some(tmp_path):
    gold = write(tmp_path / "gold.conllu", "See Acme")
    system = write(tmp_path / "system.conllu", "See Acme/B-ORG")
    assert evaluate(gold, system) == evaluate(gold, gold)
    assert "ntit" not in format_scores(evaluate(gold, system))
    assert "parse --entities" in format_scores(evaluate(system, gold))
    assert "entities" not in inspect_treebank(gold)
    assert inspect_treebank(system)["entities"] == {"ORG": 1}
    assert "Entities (1)     ORG 1" in format_inspection(inspect_treebank(system))
