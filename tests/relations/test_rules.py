"""The rules on gold trees, apart from the errors of any model.

A word is written form/UPOS/label/head, where the head is another word's form; then perhaps /lemma,
then /features. The sentences and their trees were written for these tests.
"""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from support import trees

from spacy_arcs import InputError, extract_relations, noun_chunks, to_conllu
from spacy_arcs.syntax.deps_column import write_deps
from spacy_arcs.syntax.word_lists import word_lists_for
from spacy_arcs.treebank.sentence import Sentence

VOCAB = spacy.blank("en").vocab
UPOS = {"N": "NOUN", "P": "PROPN", "V": "VERB", "R": "PRON", "A": "ADJ", "X": "AUX", "": "PART"}


def tree(text):
    forms, tags, labels, heads, lemmas, feats = zip(
        *([*word.split("/"), "", ""][:6] for word in text.split()), strict=True
    )
    return Doc(
        VOCAB,
        list(forms),
        pos=[UPOS.get(tag, tag) for tag in tags],
        deps=[label or "ROOT" for label in labels],
        heads=[forms.index(head) if head else index for index, head in enumerate(heads)],
        lemmas=[lemma or form for form, lemma in zip(forms, lemmas, strict=True)],
        morphs=list(feats),
    )


def found(text, predicates=None, **options):
    """Each as "subject predicate object", with "!" if negated, then any modality."""
    return [
        f"{r.subject} {'!' * r.negated}{r.predicate} {r.object} {r.modality or ''}".strip()
        for r in extract_relations(tree(text), predicates, **options)
    ]


SVO = "A/P/nsubj/buy {} buy/V// B/P/obj/buy"
CONTROL = "A/P/nsubj/{0} {1} {0}/V// to//mark/buy buy/V/xcomp/{0} B/P/obj/buy"

CASES = {
    "active": (SVO.format(""), ["A buy B"]),
    "UD 1": ("A/P/nsubj/buy nt//neg/buy buy/V// B/P/dobj/buy C/P/name/B", ["A !buy B C"]),
    "passive": ("B/P/nsubj:pass/buy buy/V// by//case/A A/P/obl:agent/buy", ["A buy B"]),
    "UD 1 passive": ("B/P/nsubjpass/buy buy/V// by//case/A A/P/nmod/buy", ["A buy B"]),
    "no agent": ("B/P/nsubj:pass/buy buy/V// in//case/May May/P/obl/buy", []),
    "subject relative": ("A/P// which/R/nsubj/buy buy/V/acl:relcl/A B/P/obj/buy", ["A buy B"]),
    "object relative": ("B/P// that/R/obj/buy A/P/nsubj/buy buy/V/acl:relcl/B", ["A buy B"]),
    "bare relative": ("B/P// A/P/nsubj/buy buy/V/acl:relcl/B", ["A buy B"]),
    "crossing relative": (
        "A/P/nsubj/came came/V// who/R/nsubj/buy buy/V/acl:relcl/A B/P/obj/buy",
        ["A buy B"],
    ),
    "French relative": (
        "B/P// que/R/obj/a//PronType=Rel A/P/nsubj/a ne//advmod/a//Polarity=Neg "
        "a/V/acl:relcl/B/acheter pas//advmod/a//Polarity=Neg",
        ["A !acheter B"],
    ),
    "reduced passive": (
        "B/P// own/V/acl/B//Tense=Past|VerbForm=Part by//case/A A/P/obl/own",
        ["A own B"],
    ),
    "reduced active": ("A/P// sell/V/acl/A B/P/obj/sell", ["A sell B"]),
    "adverbial": (
        "after//mark/buy buy/V/advcl/grew B/P/obj/buy A/P/nsubj/grew grew/V//",
        ["A buy B"],
    ),
    "conjuncts": (
        SVO.format("C/P/conj/A") + " D/P/conj/B",
        ["A buy B", "C buy B", "A buy D", "C buy D"],
    ),
    "shared object": (
        "A/P/nsubj/buy buy/V// and//cc/sell sell/V/conj/buy B/P/obj/buy",
        ["A buy B", "A sell B"],
    ),
    "own object": (SVO.format("") + " and//cc/left left/V/conj/buy", ["A buy B"]),
    "joined name": (
        "A/P/nsubj/buy &//cc/C C/P/conj/A buy/V// Bank/P/obj/buy of//case/D D/P/nmod/Bank",
        ["A & C buy Bank of D"],
    ),
    "described name": (
        "big/A/amod/A maker/N/compound/A A/P/nsubj/buy buy/V// Local/A/amod/B B/P/obj/buy",
        ["A be maker", "A buy Local B"],
    ),
    "compound noun": (
        "A/P/nsubj/buy buy/V// a/DET/det/shop big/A/amod/shop toy/N/compound/shop shop/N/obj/buy",
        ["A buy toy shop"],
    ),
    "apposition": (
        "A/P/nsubj/buy buy/V// rival/N/obj/buy B/P/appos/rival",
        ["A buy B", "B be rival"],
    ),
    "copula": ("A/P/nsubj/firm is/X/cop/firm/be not//advmod/firm firm/N//", ["A !be firm"]),
    "possessive": ("A/P/nmod:poss/shop 's//case/A shop/N//", ["A have shop"]),
    "event noun": ("A/P/nmod:poss/sale sale/N// of//case/B B/P/nmod/sale", ["A sell B modal"]),
    "event noun with by": (
        "B/P/nmod:poss/sale sale/N// by//case/A A/P/nmod/sale",
        ["A sell B modal"],
    ),
    "light verb": (
        "A/P/nsubj/close may/X/aux/close close/V// sale/N/obj/close of//case/B B/P/nmod/sale",
        ["A close sale modal", "A sell B modal"],
    ),
    "agent noun": ("A/P// owner/N/appos/A of//case/B B/P/nmod/owner", ["A own B", "A be owner"]),
    "agent noun as subject": (
        "B/P/nmod:poss/owner owner/N/nsubj/A is/X/cop/A/be A/P//",
        ["A own B", "owner be A"],
    ),
    "proposed": (
        "A/P/nmod:poss/sale proposed/V/amod/sale sale/N// of//case/B B/P/nmod/sale",
        ["A sell B modal"],
    ),
    "blocked": (
        "block/V// A/P/nmod:poss/sale sale/N/obj/block of//case/B B/P/nmod/sale",
        ["A !sell B modal"],
    ),
    "a time is no seller": ("Monday/P/nmod:poss/sale sale/N// of//case/B B/P/nmod/sale", []),
    "a place is no product": (
        "A/P// a/DET/det/maker//Definite=Ind Texas/P/compound/maker maker/N/appos/A",
        ["A be Texas maker"],
    ),
    "two named": (
        "A/P/nsubj/buy buy/V// rivals/N/obj/buy B/P/appos/rivals C/P/conj/B",
        ["A buy B", "A buy C", "B be rivals", "C be rivals"],
    ),
    "participle": ("A/P/compound/own own/V/amod/B//Tense=Past B/P//", ["A own B"]),
    "cleft": ("A/P// that/R/nsubj/buy buy/V/advcl:relcl/A B/P/obj/buy", ["A buy B"]),
    "the day": ("day/N// A/P/nsubj/fell fell/V/acl:relcl/day", []),
    "accused": (
        "C/P/nsubj/accuse accuse/V// A/P/obj/accuse of//mark/buy buy/V/advcl/accuse B/P/obj/buy",
        ["C accuse A", "A buy B reported"],
    ),
    "never or": (
        SVO.format("never//advmod/buy") + " or//cc/sell sell/V/conj/buy//VerbForm=Fin C/P/obj/sell",
        ["A !buy B", "A !sell C"],
    ),
    "not one but another": (
        SVO.format("not//advmod/buy") + " but//cc/C C/P/conj/B",
        ["A !buy B", "A buy C"],
    ),
    "the same in UD 1": (
        SVO.format("not//neg/buy") + " but//cc/B C/P/conj/B",
        ["A !buy B", "A buy C"],
    ),
    "rather than": (
        SVO.format("") + " rather//cc/C than//fixed/rather C/P/conj/B",
        ["A buy B", "A !buy C"],
    ),
    "not surprisingly": (SVO.format("not//advmod/oddly oddly//advmod/buy"), ["A buy B"]),
    "negation by label": (SVO.format("non//advmod:neg/buy"), ["A !buy B"]),
    "inverted condition": (
        "had/X/aux/buy A/P/nsubj/buy buy/V/advcl/grew B/P/obj/buy grew/V//",
        ["A buy B conditional"],
    ),
    "reported conjunct": (
        "say/V// A/P/nsubj/buy may/X/aux/buy buy/V/ccomp/say B/P/obj/buy has/X/aux/own own/V/conj/buy C/P/obj/own",
        ["A buy B modal", "A own C reported"],
    ),
    "managed": (CONTROL.format("manage", ""), ["A buy B"]),
    "did not manage": (CONTROL.format("manage", "not//advmod/manage"), ["A !buy B"]),
    "failed": (CONTROL.format("fail", ""), ["A !buy B"]),
    "did not fail": (CONTROL.format("fail", "not//advmod/fail"), ["A buy B"]),
    "planned": (CONTROL.format("plan", ""), ["A buy B modal"]),
    "object control": (
        "C/P/nsubj/force force/V// A/P/obj/force buy/V/xcomp/force B/P/obj/buy",
        ["C force A", "A buy B"],
    ),
    "promised": (
        "A/P/nsubj/promise promise/V// C/P/iobj/promise buy/V/xcomp/promise B/P/obj/buy",
        ["A buy B modal"],
    ),
    "barred": (
        "C/P/nsubj/bar bar/V// A/P/obj/bar from//mark/buy buy/V/advcl/bar B/P/obj/buy",
        ["C bar A", "A !buy B modal"],
    ),
    "no longer": (SVO.format("no//advmod/longer longer//advmod/buy"), ["A !buy B"]),
    "not only": (SVO.format("not//advmod/buy only//advmod/buy"), ["A buy B"]),
    "no firm": ("no/DET/det/firm firm/N/nsubj/buy buy/V// B/P/obj/buy", ["firm !buy B"]),
    "neither": (
        "A/P/nsubj/buy buy/V// neither//cc:preconj/B B/P/obj/buy nor//cc/C C/P/conj/B",
        ["A !buy B", "A !buy C"],
    ),
    "but not": (SVO.format("") + " but//cc/C not//advmod/C C/P/conj/B", ["A buy B", "A !buy C"]),
    "not or": (
        SVO.format("not//advmod/buy") + " or//cc/sell sell/V/conj/buy C/P/obj/sell",
        ["A !buy B", "A !sell C"],
    ),
    "not but": (
        SVO.format("not//advmod/buy") + " but//cc/sell sell/V/conj/buy C/P/obj/sell",
        ["A !buy B", "A sell C"],
    ),
    "outside the negation": (
        SVO.format("not//advmod/buy may/X/aux/buy")
        + " who/R/nsubj/own own/V/acl:relcl/B C/P/obj/own",
        ["A !buy B modal", "B own C"],
    ),
    "future by feature": ("A/P/nsubj/buy buy/V////Tense=Fut B/P/obj/buy", ["A buy B modal"]),
    "question": (SVO.format("") + " ?/PUNCT/punct/buy", ["A buy B question"]),
    "conditional": (
        "if//mark/buy A/P/nsubj/buy buy/V/advcl/own B/P/obj/buy C/P/nsubj/own own/V// D/P/obj/own",
        ["A buy B conditional", "C own D conditional"],
    ),
    "reported": (
        "C/P/nsubj/say say/V// A/P/nsubj/buy buy/V/ccomp/say B/P/obj/buy",
        ["A buy B reported"],
    ),
    "reported after": (SVO.format("") + " C/P/nsubj/say say/V/parataxis/buy", ["A buy B reported"]),
    "known": ("C/P/nsubj/know know/V// A/P/nsubj/buy buy/V/ccomp/know B/P/obj/buy", ["A buy B"]),
    "denied": (
        "C/P/nsubj/deny deny/V// A/P/nsubj/buy buy/V/ccomp/deny B/P/obj/buy",
        ["A !buy B reported"],
    ),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_constructions(text, expected):
    assert found(text) == expected


def test_particles_obliques_and_clauses_come_on_request():
    merged = "A/P/nsubj/merge merge/V// with//case/B B/P/obl/merge"
    assert found(merged) == found(merged, ["merge"]) == []
    assert found(merged, ["Merge with"]) == found(merged, prepositional=True) == ["A merge with B"]
    bought = SVO.format("") + " up//compound:prt/buy"
    assert found(bought) + found(bought, "buy") + found(bought, ["buy up"]) == ["A buy B"] * 2 + [
        "A buy up B"
    ]
    said = extract_relations(tree(CASES["reported"][0]), ["say"], clausal=True)
    assert [relation.object_phrase.text for relation in said] == ["A buy B"]


def test_the_whole_record():
    text = """the/DET/det/firm firm/N// in//case/Rome Rome/P/nmod/firm that/R/nsubj/buy
        has/X/aux/buy not//advmod/buy buy/V/acl:relcl/firm up//compound:prt/buy old/A/amod/shops
        shops/N/obj/buy for//case/cash hard/A/amod/cash cash/N/obl/buy"""
    (relation,) = extract_relations(tree(text))
    record = relation.to_dict()
    assert record.pop("offsets")["subject_phrase"] == [0, 16]
    assert record == {
        "confidence": None,
        "subject": "firm",
        "predicate": "buy",
        "object": "shops",
        "negated": True,
        "asserted": True,
        "modality": None,
        "particle": "up",
        "obliques": [
            {
                "preposition": "for",
                "text": "cash",
                "phrase": "hard cash",
                "entity": None,
                "type": None,
            }
        ],
        "subject_phrase": "the firm in Rome",
        "predicate_words": ["has", "not", "buy", "up"],
        "object_phrase": "old shops",
        "rule": "relative-clause",
        "sentence": tree(text).text.strip(),
        "subject_entity": None,
        "subject_type": None,
        "object_entity": None,
        "object_type": None,
        "share": None,
    }


def test_word_lists_can_be_replaced(write):
    text = "A/P// ejer/N/appos/A af//case/B B/P/nmod/ejer"
    words = write('{"agent_nouns": {"Ejer": "eje"}, "of_prepositions": ["af"]}', "da.json")
    assert (found(text, ["eje"]), found(text, ["eje"], words=words)) == ([], ["A eje B"])
    for content, message in (
        ('{"nouns": []}', "no list"),
        ('{"modals": "kan"}', "a list"),
        ("{\n,", "line 2"),
    ):
        with pytest.raises(InputError, match=message):
            found(text, words=write(content, "da.json"))


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        ({}, "no parse"),
        ({"deps": ["ROOT", "obj"], "pos": ["VERB", "NOUN"]}, "no lemmas"),
        ({"deps": ["ROOT", "obj"], "lemmas": ["a", "b"]}, "no UPOS"),
        ({"deps": ["ROOT", "prep"]}, r"spaCy's own labels \(prep\)"),
    ],
)
def test_an_unfit_doc_is_refused(annotation, message):
    with pytest.raises(InputError, match=message):
        extract_relations(
            Doc(VOCAB, ["a", "b"], heads=[0, 0] if annotation else None, **annotation)
        )


def test_the_enhanced_graph():
    text = """A/P/nsubj/try and//cc/C C/P/conj/A try/V// buy/V/xcomp/try B/P/obj/buy
        which/R/nsubj/sits sits/V/acl:relcl/B next//case/D to//fixed/next D/P/obl/sits"""
    sentence = Sentence.from_text(to_conllu(tree(text)))
    write_deps(sentence, word_lists_for("en"))
    assert [row[8] for row in sentence.rows] == [
        "4:nsubj|5:nsubj:xsubj",
        "3:cc",
        "1:conj:and|4:nsubj|5:nsubj:xsubj",
        "0:root",
        "4:xcomp",
        "5:obj|8:nsubj",
        "6:ref",
        "6:acl:relcl",
        "11:case",
        "9:fixed",
        "8:obl:next_to",
    ]


@pytest.mark.parametrize(
    ("text", "chunks"),
    [
        (
            "Al/P// Roy/P/flat/Al and//cc/wife his/R/nmod:poss/wife wife/N/conj/Al",
            ["Al Roy", "his wife"],
        ),
        (
            "in//case/car Al/P/nmod:poss/car 's//case/Al very//advmod/old old/A/amod/car car/N//",
            ["Al 's very old car"],
        ),
        (
            "un/DET/det/chat chat/N// noir/A/amod/chat de//case/Paris Paris/P/nmod/chat",
            ["un chat noir", "Paris"],
        ),
        ("magna/A/amod/laude cum//case/laude laude/N//", ["laude"]),
    ],
)
def test_noun_chunks(text, chunks):
    assert [chunk.text for chunk in noun_chunks(tree(text))] == chunks


LABELS = """nsubj nsubj:pass obj obl obl:agent conj cc acl acl:relcl xcomp ccomp
advcl cop case mark appos compound flat nmod nmod:poss amod det punct advmod"""
LEMMAS = ["not", "which", "owner", "sale", "of", "by", "fail", "make", "Buy", "&", ",", "(", ")"]


@given(heads=trees(max_words=14), data=st.data())
def test_any_tree_gives_sound_relations_chunks_and_graph(heads, data):
    def column(values):
        return [data.draw(st.sampled_from(values)) for _ in heads]

    labels = [
        "ROOT" if head < 0 else x for head, x in zip(heads, column(LABELS.split()), strict=True)
    ]
    forms, tags = column(LEMMAS), column(["NOUN", "PROPN", "PRON", "VERB", "VERB", "PUNCT"])
    doc_heads = [index if head < 0 else head for index, head in enumerate(heads)]
    doc = Doc(VOCAB, forms, lemmas=forms, pos=tags, heads=doc_heads, deps=labels)
    for relation in extract_relations(doc, prepositional=True, clausal=True):
        assert relation.subject.text in relation.to_dict()["subject_phrase"]
        assert (
            relation.object_phrase.start
            <= relation.object.start
            < relation.object.end
            <= relation.object_phrase.end
        )

    chunks = noun_chunks(doc)
    assert all(a.end <= b.start for a, b in zip(chunks, chunks[1:], strict=False))  # noqa: RUF007
    for chunk in chunks:
        inside = [child for child in chunk.root.children if chunk.start <= child.i < chunk.end]
        assert not {child.dep_.split(":")[0] for child in inside} & {"case", "cc", "conj", "acl"}

    sentence = Sentence.from_text(to_conllu(doc))
    write_deps(sentence, word_lists_for("en"))
    arcs = {
        (int(arc.split(":")[0]), int(row[0])) for row in sentence.rows for arc in row[8].split("|")
    }
    reached = {0}
    while more := {word for head, word in arcs if head in reached} - reached:
        reached |= more
    assert len(reached) == len(heads) + 1 and all(head != word for head, word in arcs)
