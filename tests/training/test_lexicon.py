from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc
from support import ENGLISH, make_examples, small_pipeline

from spacy_arcs import InputError, train
from spacy_arcs.formats.lexicon_files import read_lexicon
from spacy_arcs.text.lexicon import LexiconEntry
from spacy_arcs.workflow import steps

BRIEF = {"training.max_steps": 2}
TABLE = [LexiconEntry("geese", "goose", "NOUN"), LexiconEntry("swam", "swim", "")]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("wipe\n\nice cream\n", [LexiconEntry("", "wipe", ""), LexiconEntry("", "ice cream", "")]),
        ("Word\nice cream\n", [LexiconEntry("", "ice cream", "")]),
        ("# Mine, all mine\nwipe\tVERB\n", [LexiconEntry("", "wipe", "VERB")]),
        ("word,pos\nwipe,verb\n", [LexiconEntry("", "wipe", "VERB")]),
        ("forms\tform\n", [LexiconEntry("forms", "form", "")]),
        ("geese\tgoose\tNOUN\nswam\tswim\t_", TABLE),
        ('\ufeff"geese";"goose";"NOUN"\r\n;;\r\n"swam";"swim";\r\n', TABLE),
        ("sep=,\nMy words\nform,lemma,upos\ngeese,goose,NOUN\nswam,swim\n", TABLE),
        ("geese,goose,NOUN\nswam,\tswim\n", TABLE),
        ("wipe\nword\n", [LexiconEntry("", "wipe", ""), LexiconEntry("", "word", "")]),
        ("geese , goose , NOUN\nswam, swim\n", TABLE),
        ("Lemma,Note,POS,Form\ngoose,a bird,NOUN,geese\nswim,,,swam\n", TABLE),
    ],
)
def test_files_as_people_save_them(write, text, entries):
    assert read_lexicon(write(text, "words.txt")) == entries


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"# Nothing\n", "words.txt holds no words"),
        (b"wipe\ngeese,goose,NNS\n", "words.txt, line 2: 'NNS' is no UPOS"),
        (b"wipe\na,b,NOUN,d\n", "line 2: there are 4 columns"),
        (b"geese,,NOUN\n", "line 1: the lemma is missing"),
        (b"wipe\ncaf\xe9\n", "line 2: byte 0xE9"),
        (b"geese goose\nswam swim\n", "line 1: every line has a space"),
        (b"go,goes\ngo,went\ngo,gone\n", "line 1: the lemmas seem to come before"),
        (b"x" * 201, "line 1: a word has over 200"),
    ],
)
def test_a_fault_is_placed(tmp_path, data, message):
    (tmp_path / "words.txt").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_lexicon(tmp_path / "words.txt")


def test_fine_tuning_keeps_the_lexicon_and_adds_to_it(write, tmp_path, english):
    def lemmas(nlp):
        return [token.lemma_ for token in nlp("The geese swam, and the blicken slept.")][1:7]

    lexicon = write("blicken,moocow\n", "words.csv")
    options = {"base_model": "spacy_arcs", "overrides": BRIEF, "lexicon": lexicon}
    best = train(write(ENGLISH * 10), tmp_path / "out", **options)
    assert lemmas(spacy.load(best)) == ["goose", "swim", ",", "and", "the", "moocow"]
    assert "moocow" not in lemmas(english)
    assert "Princeton" in (best / "LICENSES_SOURCES").read_text("utf-8")


def test_a_lexicon_needs_lemmas_to_add_to(write):
    nlp = small_pipeline()
    examples = make_examples(nlp.vocab)
    with pytest.raises(InputError, match="that data has none"):
        nlp.get_pipe("arc_parser").initialize(lambda: examples, lexicon=write("wipe", "words.txt"))


def test_the_workflow_trains_with_the_lexicon_and_notices_a_change(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    treebank = write(ENGLISH * 10, "assets/treebank/en_toy-ud-train.conllu").parent
    configs = []
    for lemma in "cow", "moocow":
        write(f"blicken,{lemma}\n", "words.csv")
        steps.write_config("default", lang="", vectors="", max_steps=2, lexicon="words.csv")
        configs.append(Path("assets/config.cfg").read_text("utf-8"))
    assert configs[0] != configs[1]
    nlp = spacy.load(train(treebank, "out", config="assets/config.cfg"))
    assert nlp(Doc(nlp.vocab, ["blicken"]))[0].lemma_ == "moocow"
