"""Entities in CoNLL-U's MISC."""

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_arcs import InputError, read_conllu
from spacy_arcs.formats.conversion import convert
from spacy_arcs.training.examples import ConlluCorpus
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


@pytest.mark.parametrize("way", ["folder", "splits", "spacy"])
def test_the_rule_goes_by_the_original_file(tmp_path, mixed, way):
    paths = [mixed]
    if way == "splits":
        paths = prepare_splits(mixed, find_files(mixed), tmp_path)
    elif way == "spacy":
        paths = [tmp_path / "all.spacy"]
        convert(mixed, paths[0], sentences_per_doc=1)
        assert len(DocBin().from_disk(paths[0])) == 7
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
