"""CoNLL-U to Docs and back."""

import pickle
import zlib

import pytest
import spacy
import srsly
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab
from support import ENGLISH, FRENCH, PORTUGUESE, arcs, conllu, trees

from spacy_arcs import read_conllu, to_conllu, to_tokenlists
from spacy_arcs.formats.doc_bins import writing_doc_bin
from spacy_arcs.text.expansions import apply_rule, find_rule
from spacy_arcs.treebank.reader import read_sentences

ODD = conllu(r"""
    # text = sinh viên  _ x
    1 sinh~viên _ N-x  _ sg|nom  2 _   _ SpacesBefore=\n|SpacesAfter=\s\s
    2 _         _ NOUN _ B=2|A=1 _ obj _ _
    3 x         _ _    _ _       0 _   _ SpacesAfter=\n\n

    1 a _ _ _ _ _ _ _ SpaceAfter=No
    2 b _ _ _ _ _ _ _ _
""")
SAMPLES = {"English": ENGLISH, "French": FRENCH, "Portuguese": PORTUGUESE, "odd": ODD}


@pytest.fixture
def read(write):
    vocab = spacy.blank("xx").vocab
    return lambda text, **options: list(read_conllu(write(text), vocab, **options))


def through_doc_bin(docs):
    data = DocBin(store_user_data=True, docs=docs).to_bytes()
    return list(DocBin().from_bytes(data).get_docs(Vocab()))


def columns(text, *indices):
    rows = [line.split("\t") for line in text.split("\n") if line[:1].isdigit()]
    return [" ".join(row[i] for i in indices) for row in rows]


@pytest.mark.parametrize("sentences_per_doc", [1, 10])
@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
def test_a_file_comes_back_byte_for_byte(read, text, sentences_per_doc):
    docs = read(text, sentences_per_doc=sentences_per_doc)
    for copies in docs, through_doc_bin(docs), pickle.loads(pickle.dumps(docs)):
        assert to_conllu(copies) == text


def test_every_treebank_comes_back_byte_for_byte(treebanks):
    paths = sorted(treebanks.glob("*/*.conllu"))
    assert paths
    for path in paths:
        docs = through_doc_bin(read_conllu(path, Vocab(), sentences_per_doc=10))
        assert to_conllu(docs).encode() == path.read_bytes(), path


@given(heads=trees(max_words=40), data=st.data())
def test_any_tree_over_any_fused_tokens_comes_back(read, heads, data):
    lines, word = [], 0
    while word < len(heads):
        size = min(data.draw(st.sampled_from([1, 1, 2, 3])), len(heads) - word)
        lines += [f"{word + 1}-{word + size} fused _ _ _ _ _ _ _ _"] * (size > 1)
        for i in range(word, word + size):
            lines.append(f"{i + 1} w l{i} X _ _ {heads[i] + 1} {'root' if heads[i] < 0 else i} _ _")
        word += size
    text = conllu("\n".join(lines)) * 2
    (doc,) = through_doc_bin(read(text, sentences_per_doc=2))
    assert to_conllu(doc) == text


def test_docs_hold_the_true_text_and_the_top_words_arc(read):
    assert [doc.text for doc in read(FRENCH)] == ["Il va au port.", "Le prix du pain."]
    assert arcs(read(FRENCH)[0]) == [
        (1, "nsubj"),
        (1, "ROOT"),
        (3, "case"),
        (1, "obl"),
        (1, "punct"),
    ]
    assert arcs(read(PORTUGUESE)[1]) == [(0, "ROOT"), (2, "advmod"), (0, "obl")]
    assert [token.text for token in read(ENGLISH)[0]] == ["Owls", "do", "n't", "sing", "."]
    assert read(ODD, sentences_per_doc=2)[0].text == "\nsinh viên  _ x\n\nab"


def test_docs_never_cross_newdoc(read):
    docs = read(FRENCH + ENGLISH + ENGLISH, sentences_per_doc=10)
    assert [len(list(doc.sents)) for doc in docs] == [2, 2, 2]


def test_without_annotations_only_words_and_sentences_remain(read):
    (doc,) = read(ENGLISH + FRENCH, annotations=False, sentences_per_doc=4)
    assert not any(doc.has_annotation(attr) for attr in ("DEP", "POS", "TAG", "MORPH", "LEMMA"))
    assert len(list(doc.sents)) == 4
    assert set(columns(to_conllu(doc), *range(2, 9))) == {"_ _ _ _ _ _ _"}
    assert columns(to_conllu(doc), 0, 1)[-7:] == columns(FRENCH, 0, 1)[-7:]


def test_edited_tags_show_and_keep_the_enhanced_graph(read):
    docs = read(ENGLISH)
    token = docs[1][0]
    token.lemma_, token.pos_, token.tag_ = "a\tb", "NOUN", ""
    token.set_morph("NumType=Card|Number=Dual")
    old, new = "two\tNUM\tCD\tNumber=Plur", "a b\tNOUN\t_\tNumber=Dual"
    assert to_conllu(docs) == ENGLISH.replace(old, new)


def test_an_edited_tree_shows_and_renews_the_enhanced_graph(read):
    doc = read(ENGLISH)[1]
    doc[4].head = doc[1]
    expected = ["1 2 2:nsubj", "2 0 0:root", "3 4 4:cc", "4 2 2:conj:and", "5 2 2:orphan"]
    assert columns(to_conllu(doc), 0, 6, 8) == expected
    assert "Gloss=a=b" in to_conllu(doc) and "# valueless" in to_conllu(doc)


def test_the_words_of_a_fused_token_follow_it(read):
    doc = read(FRENCH)[0]
    doc[2].head = doc[1]
    assert columns(to_conllu(doc), 1, 6, 7)[3:5] == ["à 2 case", "le 2 det"]


def test_an_edit_cannot_close_a_cycle_through_a_lesser_word(read, write):
    text = conllu("""
        1-2 ab _ _ _ _ _ _    _ _
        1   x  _ _ _ _ 0 root _ _
        2   y  _ _ _ _ 3 dep  _ _
        3   c  _ _ _ _ 1 dep  _ _
        4   d  _ _ _ _ 2 dep  _ _
    """)
    (doc,) = read(text)
    doc[1].head = doc[2]
    assert next(read_sentences(write(to_conllu(doc)))).heads() == [-1, 2, 3, 0]


def test_retokenizing_and_resplitting_keep_what_still_holds(read, write):
    (doc,) = read(ENGLISH + FRENCH, sentences_per_doc=4)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    doc[7].head = doc[7]
    text = to_conllu(doc)
    sentences = list(read_sentences(write(text)))
    texts = [sentence.metadata()["text"] for sentence in sentences]
    assert texts[:3] == ["Owls don't sing.", "Two hunt", "and one too"]
    assert columns(text, 0, 1)[:5] == ["1 Owls", "2-3 don't", "2 do", "3 n't", "4 sing."]
    assert text.startswith("# newdoc id = owls\n# note = a = b\n") and text.endswith(FRENCH)
    assert "Gloss=a=b" in text


def test_merged_and_sliced_docs_keep_their_words(read):
    merged = Doc.from_docs(read(FRENCH))
    assert to_conllu(merged) == FRENCH
    assert "".join(to_conllu(s.as_doc(copy_user_data=True)) for s in merged.sents) == FRENCH


def test_whitespace_goes_into_misc(english):
    text = to_conllu(english(" Owls hunt.\n\tMice hide.\n\nYes\n"))
    assert columns(text, 1, 9) == [
        r"Owls SpacesBefore=\s",
        "hunt SpaceAfter=No",
        r". SpacesAfter=\n\t",
        "Mice _",
        "hide SpaceAfter=No",
        r". SpacesAfter=\n\n",
        r"Yes SpacesAfter=\n",
    ]
    assert text.count("# newdoc") == 1 and text.count("# newpar") == 2


def test_missing_values_are_underscores_and_the_root_is_lower_case():
    doc = Doc(Vocab(), ["Rain", "fell"], heads=[1, 1], deps=["nsubj", "ROOT"])
    assert columns(to_conllu(doc), *range(10)) == [
        "1 Rain _ _ _ _ 2 nsubj _ _",
        "2 fell _ _ _ _ 0 root _ _",
    ]
    assert to_tokenlists(doc)[0].to_tree().token["form"] == "fell"


@pytest.mark.parametrize(
    ("token", "words", "other", "expected"),
    [
        ("du", ["de", "le"], "Du", ["De", "le"]),
        ("zum", ["zu", "dem"], "ZUM", ["ZU", "DEM"]),
        ("à", ["a", "a"], "à", ["a", "a"]),
        ("du", ["de", "le"], "dur", None),
        ("comprándolo", ["comprando", "lo"], "Mirándolo", ["Mirando", "lo"]),
        ("comprándolo", ["comprando", "lo"], "ándolo", None),
    ],
)
def test_expansion_rules(token, words, other, expected):
    assert apply_rule(find_rule(token, words), token) == words
    assert apply_rule(find_rule(token, words), other) == expected


def test_a_spacy_file_holds_what_docbin_would_write(write, tmp_path):
    vocab = Vocab()
    entities = Doc(vocab, ["Kraft", "grew"], ents=["B-ORG", "O"])
    entities[0].norm_, entities[0].ent_kb_id_, entities[0].ent_id_ = "kraft", "Q1", "firm"
    entities.spans["all"] = [Span(entities, 0, 2, "EVENT", kb_id="Q2", span_id="growth")]
    entities.cats["news"] = 1.0
    docs = [*read_conllu(write(ENGLISH + FRENCH), vocab), entities, Doc(vocab)]
    with writing_doc_bin(tmp_path / "docs.spacy") as doc_bin:
        for doc in docs:
            doc_bin.add(doc)
    ours, theirs = (
        srsly.msgpack_loads(zlib.decompress(data))
        for data in (
            (tmp_path / "docs.spacy").read_bytes(),
            DocBin(store_user_data=True, docs=docs).to_bytes(),
        )
    )
    assert {*ours.pop("strings"), "", "_"} == {*theirs.pop("strings"), "", "_"}
    assert ours == theirs
