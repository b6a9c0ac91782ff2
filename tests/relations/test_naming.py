"""The entities that arguments stand for, on trees and entities that are made by hand.

A word is written form/UPOS/label/head, as in the tests of the rules, and "|" parts sentences.
"""

import json
import pickle
import time

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from support import trees

from spacy_arcs import InputError, extract_corpus_relations, extract_relations

VOCAB = spacy.blank("en").vocab
UPOS = {"N": "NOUN", "P": "PROPN", "V": "VERB", "R": "PRON", "A": "ADJ", "D": "DET", "": "ADP"}
LEMMAS = {"bought": "buy", "sold": "sell", "owns": "own", "owned": "own", "said": "say"}
LEMMAS |= {"told": "tell", "called": "call", "shares": "share", "investors": "investor"}
PAST = "Tense=Past|VerbForm=Fin"
PARTICIPLE = "Tense=Past|VerbForm=Part"
FEATURES = {"shares": "Number=Plur", "investors": "Number=Plur", "called": PARTICIPLE}
FEATURES |= {"bought": PAST, "sold": PAST, "said": PAST, "owned": PARTICIPLE}
TYPES = dict.fromkeys(["Acme", "Zenith", "Dravik", "Reuters"], "ORG")
TYPES |= {"Lund": "PERSON", "Roy": "PERSON", "Quorna": "PERSON"}  # the last is mistyped
TYPES |= {"Danish": "NORP", "Dutch": "NORP", "Ohio": "GPE", "Texas": "GPE", "May": "DATE"}
TYPES |= {"33%": "PERCENT", "100%": "PERCENT", "$5m": "MONEY"}


def sentence(text, vocab, positions=None):
    forms, tags, labels, heads = zip(*(word.split("/") for word in text.split()), strict=True)
    positions = positions or [forms.index(head) if head else -1 for head in heads]
    return Doc(
        vocab,
        list(forms),
        pos=[UPOS.get(tag, tag) for tag in tags],
        deps=[label or "ROOT" for label in labels],
        heads=[index if head < 0 else head for index, head in enumerate(positions)],
        lemmas=[LEMMAS.get(form, form) for form in forms],
        morphs=[FEATURES.get(form, "") for form in forms],
        ents=[f"B-{TYPES[form]}" if form in TYPES else "O" for form in forms],
    )


def parsed(text, vocab=VOCAB):
    return Doc.from_docs([sentence(part, vocab) for part in text.split("|")])


def names(doclike, **options):
    """Give the last deal's subject entity, object entity and any share, with "-" for none."""
    last = extract_relations(doclike, "buy,sell,own", **options)[-1]
    spans = last.subject_entity, last.object_entity
    shown = " ".join(span.text if span else "-" for span in spans)
    return f"{shown} [{last.share}]" if last.share else shown


def buys(noun, words=""):
    """Write "Acme bought" with this noun as the object."""
    return f"Acme/P/nsubj/bought bought/V// {words or '{}'}".format(f"{noun}/obj/bought")


def the(noun, adjective=""):
    """Write "The ... bought Zenith"."""
    modifier = f"{adjective}/A/amod/{noun}" if adjective else ""
    return f"the/D/det/{noun} {modifier} {noun}/N/nsubj/bought {BOUGHT}"


BOUGHT = "bought/V// Zenith/P/obj/bought"
IT = f"it/R/nsubj/bought {BOUGHT}"
GREW = "Acme/P/nsubj/grew grew/V//"
MET = "Acme/P/nsubj/met met/V// Dravik/P/obj/met"
THAT_IT = "it/R/nsubj/bought bought/V/ccomp/{} Zenith/P/obj/bought"
IN_ZENITH = "in//case/Zenith Zenith/P/nmod/{}"
OF_ZENITH = "of//case/Zenith Zenith/P/nmod/{}"
AIRLINE = "Danish/A/amod/airline airline/N/compound/Acme Acme/P/nsubj/met met/V//"

OWNS_STAKE = "Roy/P/nsubj/owns owns/V// stake/N/obj/owns in//case/{0} {0}/P/nmod/stake"
THE_STAKE = buys("stake/N", "the/D/det/stake {}")
THE_UNIT = "the/D/det/unit Zenith/P/compound/unit {}"
TALKS = "talks/N/nsubj/began began/V// {}/P/obl/began"
ABOUT_ACME = f"{GREW} | {GREW} | {GREW} | {MET} | talks/N/nsubj/began began/V//"

CASES = {
    "a stake that was spoken of": (
        f"{OWNS_STAKE.format('Zenith')}|{THE_STAKE}",
        "Acme Zenith [the stake]",
    ),
    "one of two stakes": (
        f"{OWNS_STAKE.format('Zenith')}|{OWNS_STAKE.format('Dravik')}|{THE_STAKE}",
        "Acme - [the stake]",
    ),
    "a stake in the buyer": (f"{OWNS_STAKE.format('Acme')}|{THE_STAKE}", "Acme - [the stake]"),
    "the object before": (
        "Acme/P/nsubj/made made/V// Zenith/P/obj/made sold/V/conj/made it/R/obj/sold",
        "Acme Zenith",
    ),
    "the conjunct before": (
        f"{MET} and/CCONJ/cc/unit its/R/nmod:poss/unit unit/N/conj/Dravik Zenith/P/appos/unit",
        "Dravik Zenith",
    ),
    "the firm's unit": (
        f"{GREW}|the/D/det/firm firm/N/nmod:poss/unit unit/N// Zenith/P/appos/unit",
        "Acme Zenith",
    ),
    "a league": (buys("club/N", "the/D/det/club Zenith/P/compound/club {}"), "Acme -"),
    "became": (
        "Acme/P/nsubj/become become/V// firm/N/xcomp/become that/R/nsubj/owns "
        "owns/V/acl:relcl/firm Zenith/P/obj/owns",
        "Acme Zenith",
    ),
    "a lone mistyped name": (f"Quorna/P/nsubj/grew grew/V//|{IT}", "Quorna Zenith"),
    "a name": (buys("Zenith/P"), "Acme Zenith"),
    "an untagged name": (buys("Lumeth/P"), "Acme -"),
    "a description": (buys("firm/N", "Dutch/A/amod/firm {} Zenith/P/appos/firm"), "Acme Zenith"),
    "a nationality": (buys("firm/N", "Dutch/A/amod/firm {}"), "Acme -"),
    "a place": (buys("firm/N", "the/D/det/firm Texas/P/compound/firm {}"), "Acme -"),
    "a possessor": (buys("plant/N", "Zenith/P/nmod:poss/plant {}"), "Acme -"),
    "a parent": (buys("unit/N", "a/D/det/unit Zenith/P/compound/unit {}"), "Acme -"),
    "its unit": (buys("unit/N", "its/R/nmod:poss/unit Zenith/P/compound/unit {}"), "Acme Zenith"),
    "called": (buys("firm/N", "{} called/V/acl/firm Zenith/P/xcomp/called"), "Acme Zenith"),
    "a copula": (
        "Acme/P/nsubj/firm is/AUX/cop/firm firm/N// that/R/nsubj/owns owns/V/acl:relcl/firm "
        "Zenith/P/obj/owns",
        "Acme Zenith",
    ),
    "a denied copula": (
        "Acme/P/nsubj/firm is/AUX/cop/firm not/PART/advmod/firm firm/N// that/R/nsubj/owns "
        "owns/V/acl:relcl/firm Zenith/P/obj/owns",
        "- Zenith",
    ),
    "a stake": (
        buys("stake/N", "a/D/det/stake 33%/SYM/compound/stake {} " + IN_ZENITH.format("stake")),
        "Acme Zenith [a 33% stake]",
    ),
    "a stake in May": (buys("stake/N", "{} in//case/May May/P/nmod/stake"), "Acme - [stake]"),
    "a holder's stake": (buys("stake/N", "Dravik/P/nmod:poss/stake {}"), "Acme - [Dravik stake]"),
    "a percentage": (buys("33%/SYM", "{} " + OF_ZENITH.format("33%")), "Acme Zenith [33%]"),
    "all": (buys("100%/SYM", "{} " + OF_ZENITH.format("100%")), "Acme Zenith"),
    "half of a stake": (
        buys("half/N", "{} of//case/stake stake/N/nmod/half ") + "from//case/Roy Roy/P/obl/bought",
        "Acme - [half of stake]",
    ),
    "half the firm": (
        "Zenith/P/nsubj/grew grew/V// | " + buys("firm/N", "half/D/det/firm the/D/det/firm {}"),
        "Acme Zenith [half]",
    ),
    "shares": (buys("shares/N", "Zenith/P/compound/shares {}"), "Acme Zenith [Zenith shares]"),
    "a market": (buys("shares/N", "{} in//case/Texas Texas/P/nmod/shares"), "Acme - [shares]"),
    "partly owned": (
        "Zenith/P/nsubj:pass/owned is/AUX/aux:pass/owned 33%/SYM/obl:unmarked/owned owned/V// "
        "by//case/Acme Acme/P/obl:agent/owned",
        "Acme Zenith [33%]",
    ),
    "said it": ("Acme/P/nsubj/said said/V// " + THAT_IT.format("said"), "Acme Zenith"),
    "a person said it": ("Lund/P/nsubj/said said/V// " + THAT_IT.format("said"), "- Zenith"),
    "told the press": (
        "Acme/P/nsubj/told told/V// Reuters/P/iobj/told " + THAT_IT.format("told"),
        "Acme Zenith",
    ),
    "the press said it": ("Reuters/P/nsubj/said said/V// " + THAT_IT.format("said"), "- Zenith"),
    "told a firm": (
        "Acme/P/nsubj/told told/V// Dravik/P/iobj/told " + THAT_IT.format("told"),
        "- Zenith",
    ),
    "it comes first": (
        f"after/SCONJ/mark/bought it/R/nsubj/bought bought/V/advcl/grew Zenith/P/obj/bought {GREW}",
        "Acme Zenith",
    ),
    "no antecedent": (IT, "- Zenith"),
    "the last subject": (f"{GREW} | {IT}", "Acme Zenith"),
    "a chain": (f"{GREW} | the/D/det/firm firm/N/nsubj/won won/V// | {IT}", "Acme Zenith"),
    "a rival": (f"{MET} | {IT}", "- Zenith"),
    "also": (f"{MET} | it/R/nsubj/bought also/ADV/advmod/bought {BOUGHT}", "Acme Zenith"),
    "a nameless rival": (f"{GREW} | rival/N/nsubj/came came/V// | {IT}", "- Zenith"),
    "two subjects": (f"Acme/P/nsubj/grew Dravik/P/conj/Acme grew/V// | {IT}", "- Zenith"),
    "not its own object": (f"Zenith/P/nsubj/grew grew/V// | {IT}", "- Zenith"),
    "an object": (f"Zenith/P/nsubj/grew grew/V// | {buys('it/R')}", "Acme Zenith"),
    "an object may be a thing": (
        f"Zenith/P/nsubj/made made/V// drug/N/obj/made | {buys('it/R')}",
        "Acme -",
    ),
    "they": (f"{GREW} | they/R/nsubj/bought {BOUGHT}", "Acme Zenith"),
    "they, of people": (
        f"investors/N/nsubj/met met/V// Acme/P/obj/met | they/R/nsubj/bought {BOUGHT}",
        "- Zenith",
    ),
    "we": (f"{GREW} | we/R/nsubj/bought {BOUGHT}", "- Zenith"),
    "he": (
        "Ms/P/nmod:desc/Lund Lund/P/nsubj/met met/V// Mr/P/nmod:desc/Roy Roy/P/obj/met | "
        f"he/R/nsubj/bought {BOUGHT}",
        "Roy Zenith",
    ),
    "he is no firm": (f"{GREW} | he/R/nsubj/bought {BOUGHT}", "- Zenith"),
    "the company": (f"{GREW} | {the('company')}", "Acme Zenith"),
    "the company, of two": (f"{MET} | {the('company')}", "- Zenith"),
    "a firm in the background": (
        f"{GREW} | talks/N/nsubj/began began/V// Dravik/P/obl/began | {the('company')}",
        "- Zenith",
    ),
    "the other company": (f"{GREW} | {the('company', 'other')}", "- Zenith"),
    "an earlier description": (f"{AIRLINE} Dravik/P/obj/met | {the('carrier')}", "Acme Zenith"),
    "another trade": (f"{AIRLINE} | {the('bank')}", "- Zenith"),
    "another country": (f"{AIRLINE} | {the('firm', 'Dutch')}", "- Zenith"),
    "a mistyped firm": (
        f"firm/N/compound/Quorna Quorna/P/nsubj/grew grew/V// | {the('company')}",
        "Quorna Zenith",
    ),
    "the main firm": (f"{ABOUT_ACME} | {the('company')}", "Acme Zenith"),
    "the main firm, and one just named": (f"{ABOUT_ACME} | {MET} | {the('company')}", "- Zenith"),
    "the main firm is not what is bought": (
        f"{ABOUT_ACME} | Roy/P/nsubj/bought bought/V// the/D/det/firm firm/N/obj/bought",
        "Roy -",
    ),
    "it, of the main firm": (f"{GREW} | {GREW} | {MET} | {IT}", "Acme Zenith"),
    "a firm just introduced": (
        f"Dravik/P/nsubj/grew grew/V// | {TALKS.format('Acme')} brewer/N/appos/Acme | {IT}",
        "Acme Zenith",
    ),
    "a firm's shares": (
        f"Acme/P/compound/shares shares/N/nsubj/rose rose/V// | {IT}",
        "Acme Zenith",
    ),
    "a unit": (buys("unit/N", THE_UNIT), "Acme Zenith"),
    "a known firm's unit": (f"Zenith/P/nsubj/grew grew/V// | {buys('unit/N', THE_UNIT)}", "Acme -"),
    "a firm that is typed as a place": (
        "firm/N/compound/Texas Texas/P/nsubj/grew grew/V// | "
        + buys("brand/N", "the/D/det/brand Texas/P/compound/brand {}"),
        "Acme Texas",
    ),
    "a bare percentage": (f"{OWNS_STAKE.format('Zenith')}|{buys('33%/SYM')}", "Acme Zenith [33%]"),
    "a shareholder": (
        f"Zenith/P/nmod:poss/shareholder shareholder/N/nsubj/came came/V// | {THE_STAKE}",
        "Acme Zenith [the stake]",
    ),
    "the nearer stake": (
        f"{OWNS_STAKE.format('Dravik')}|{GREW}|{OWNS_STAKE.format('Zenith')}|{THE_STAKE}",
        "Acme Zenith [the stake]",
    ),
    "its equity": (
        "Zenith/P/nsubj/grew grew/V// | Acme/P/nsubj/owns owns/V// 33%/SYM/obj/owns "
        "of//case/equity its/R/nmod:poss/equity equity/N/nmod/33%",
        "Acme Zenith [33% of its equity]",
    ),
    "a wire's spelling of per cent": (
        buys("pct/N", "33/NUM/nummod/pct {} of//case/Zenith Zenith/P/nmod/pct"),
        "Acme Zenith [33 pct]",
    ),
    "the firm's capital": (
        "Zenith/P/nsubj/grew grew/V// | "
        + buys("33%/SYM", "{} of//case/capital the/D/det/firm firm/N/nmod:poss/capital ")
        + "capital/N/nmod/33%",
        "Acme Zenith [33% of the firm capital]",
    ),
    "its, taken for the object": (
        "Acme/P/nsubj/sold sold/V// its/R/obj/sold loss/N/obj/making -/PUNCT/punct/loss "
        "making/V/advcl/sold Zenith/P/compound/label label/N/obj/making",
        "Acme Zenith",
    ),
    "between dashes": (
        "Acme/P// -/PUNCT/punct/sold the/D/det/exporter exporter/N/nsubj/sold "
        "--/PUNCT/punct/sold sold/V/parataxis/Acme Zenith/P/obj/sold",
        "Acme Zenith",
    ),
    "two firms with one description": (
        "Acme/P// Dravik/P/conj/Acme investors/N/appos/Acme that/R/nsubj/bought "
        "bought/V/acl:relcl/investors Zenith/P/obj/bought",
        "Dravik Zenith",
    ),
    "a list of places": (
        buys("shops/N", "{} in//case/Ohio Ohio/P/nmod/shops Texas/P/conj/shops"),
        "Acme -",
    ),
    "a mistyped firm's shares": (
        "Quorna/P/compound/shares shares/N/nsubj/rose rose/V// | Quorna/P/nsubj/said said/V// "
        + THAT_IT.format("said"),
        "Quorna Zenith",
    ),
    "much of its money": (
        "Acme/P/nsubj/made made/V// much/A/obj/made of//case/money money/N/nmod/much "
        "from/SCONJ/mark/sold sold/V/advcl/made Zenith/P/obj/sold",
        "Acme Zenith",
    ),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_names(text, expected):
    doc = parsed(text)
    assert names(doc) == expected
    assert names(list(doc.sents)[-1]) == expected
    relation = extract_relations(doc, "buy,sell,own")[-1]
    assert {relation.subject_entity, relation.object_entity} <= {None, *doc.ents}


@pytest.mark.parametrize("label", [None, "GPE"])
def test_a_name_that_was_tagged_better_before(label):
    doc = parsed(f"{GREW} | {buys('Zenith/P')}")
    first, _, last = doc.ents
    doc.ents = [first, last] + ([Span(doc, 2, 3, label)] if label else [])
    (relation,) = extract_relations(doc, "buy", subject_types="ORG")
    assert (relation.subject.start, relation.subject_entity) == (2, first)


def test_a_name_that_is_tagged_only_later():
    doc = parsed(f"{buys('Zenith/P')} | {GREW}")
    _, bought, later = doc.ents
    doc.ents = [bought, later]
    for doclike in doc, next(doc.sents):
        (relation,) = extract_relations(doclike, "buy")
        assert (relation.subject.start, relation.subject_entity) == (0, later)


def test_to_date_is_no_buyer():
    text = "Zenith/P/nsubj:pass/sold was/AUX/aux:pass/sold sold/V// to//case/{0} {0}/N/obl/sold"
    assert extract_relations(parsed(text.format("investors")), "buy")
    assert not extract_relations(parsed(text.format("date")), "buy")


def test_an_empty_it_stands_for_nothing():
    doc = parsed(f"{GREW} | it/R/nsubj/mean mean/V// trouble/N/obj/mean")
    assert [relation.subject_entity for relation in extract_relations(doc)] == [None]


def test_a_rise_is_no_share():
    (relation,) = extract_relations(parsed("Acme/P/nsubj/rose rose/V// 33%/SYM/obj/rose"))
    assert (relation.share, relation.object_entity.label_) == (None, "PERCENT")


DEAL = f"{GREW} | it/R/nsubj/bought bought/V// half/N/obj/bought {OF_ZENITH.format('half')} "
DEAL += "for//case/$5m $5m/SYM/obl/bought in//case/May May/P/obl/bought"


def assert_slices(record, text):
    """Each pair of offsets cuts the value of the same key out of the text."""

    def check(values, offsets):
        if isinstance(offsets, dict):
            for key in offsets:
                check(values[key], offsets[key])
        elif isinstance(values, list):
            for value, pair in zip(values, offsets, strict=True):
                check(value, pair)
        else:
            assert values == (offsets and text[slice(*offsets)])

    assert len(record["offsets"]) == 10
    check(record, record["offsets"])


def test_obliques_and_offsets():
    doc = parsed(DEAL)
    (relation,) = extract_relations(doc, "buy")
    assert [oblique.entity.label_ for oblique in relation.obliques] == ["MONEY", "DATE"]
    preposition, span, phrase = relation.obliques[0]
    assert (preposition, span.text, phrase.text) == ("for", "$5m", "$5m")
    record = relation.to_dict()
    assert [oblique["type"] for oblique in record["obliques"]] == ["MONEY", "DATE"]
    keys = "subject", "subject_entity", "subject_type", "object_entity", "share"
    assert [record[key] for key in keys] == ["it", "Acme", "ORG", "Zenith", "half"]
    assert_slices(record, doc.text)


def test_types():
    doc = parsed(f"{DEAL} | Lund/P/nsubj/bought {BOUGHT} | {buys('plant/N')}")

    def subjects(**options):
        return [relation.subject.text for relation in extract_relations(doc, "buy", **options)]

    assert subjects(subject_types=["ORG"]) == ["it", "Acme"]
    assert subjects(object_types="ORG") == ["it", "Lund"]
    assert subjects(subject_types="person, GPE", object_types=["ORG"]) == ["Lund"]
    with pytest.warns(UserWarning, match="no entity has the type 'COMPANY'"):
        assert subjects(subject_types="company") == []
    for types in "", [], [1]:
        with pytest.raises(InputError, match="object_types should"):
            subjects(object_types=types)
    doc.set_ents([], default="missing")
    assert names(doc[: len(parsed(DEAL))]) == "- - [half]"
    with pytest.raises(InputError, match="need entities"):
        subjects(subject_types="ORG")


def test_stored_relations():
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_relations", config={"predicates": ["buy"], "subject_types": "ORG"})
    nlp = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    doc = nlp(parsed(f"{DEAL} | Lund/P/nsubj/bought {BOUGHT}", nlp.vocab))
    before = nlp(parsed(MET, nlp.vocab))
    saved = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (loaded,) = DocBin().from_bytes(saved).get_docs(spacy.blank("en").vocab)
    merged = pickle.loads(pickle.dumps(doc))
    with merged.retokenize() as retokenizer:
        retokenizer.merge(merged[7:9])
    for other in loaded, merged, Doc.from_docs([before, doc]):
        (relation,) = other._.relations
        assert {relation.subject_entity, relation.object_entity} <= set(other.ents)
        assert (relation.subject_entity.text, relation.share.text) == ("Acme", "half")
        assert_slices(relation.to_dict(), other.text)
    # The name is cut off, and another then takes its place.
    cut = list(doc.sents)[1].as_doc(copy_user_data=True)
    for other in cut, Doc.from_docs([nlp(parsed("Lund/P/nsubj/grew grew/V//", nlp.vocab)), cut]):
        (relation,) = other._.relations
        assert (relation.subject_entity, relation.object_entity.text) == (None, "Zenith")


WORDS = "Acme/P Zenith/P Lund/P it/R its/R he/R they/R the/D firm/N stake/N 33%/SYM of/ bought/V"
LABELS = "nsubj obj obl nmod nmod:poss det appos compound flat conj ccomp acl:relcl case cop"


@given(st.lists(trees(max_words=9), min_size=1, max_size=3), st.data())
def test_any_trees(forest, data):
    """Whatever the parse, an entity is one of the Doc's, and a sentence agrees with its Doc."""
    sentences = []
    for heads in forest:
        words = []
        for head in heads:
            word = data.draw(st.sampled_from(WORDS.split()))
            label = data.draw(st.sampled_from(LABELS.split())) if head >= 0 else ""
            words.append(f"{word}/{label}/")
        sentences.append(sentence(" ".join(words), VOCAB, heads))
    doc = Doc.from_docs(sentences)
    relations = extract_relations(doc, prepositional=True)
    for relation in relations:
        assert {relation.subject_entity, relation.object_entity} <= {None, *doc.ents}
        assert_slices(relation.to_dict(), doc.text)
    assert [
        x for part in doc.sents for x in extract_relations(part, prepositional=True)
    ] == relations


def test_time_is_linear():
    def seconds(n_sentences):
        doc = Doc.from_docs([parsed(GREW), *[parsed(IT)] * n_sentences])
        start = time.process_time()
        assert len(extract_relations(doc)) == n_sentences
        assert sum(len(extract_relations(sentence)) for sentence in doc.sents) == n_sentences
        return time.process_time() - start

    assert seconds(200) < 20 * seconds(25)


@Language.component("trees_by_hand")
def trees_by_hand(doc):
    """Give each paragraph of the tests below its tree and its entities."""
    model = parsed(GREW if "grew" in doc.text else IT, doc.vocab)
    words = [token for token in doc if not token.is_space]
    for token in doc:
        token.head, token.dep_ = words[1], "dep"
    for token, like in zip(words, model, strict=True):
        token.pos, token.lemma, token.dep = like.pos, like.lemma, like.dep
    doc.ents = [Span(doc, words[x.start].i, words[x.start].i + 1, x.label) for x in model.ents]
    return doc


@pytest.fixture(scope="module")
def by_hand(english):
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_parser", source=english)
    nlp.add_pipe("trees_by_hand")
    return nlp


def records(path):
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


ARTICLE = "\n\nAcme grew\n\n\n  it bought Zenith\n\nit bought Zenith\n"


def test_the_command_reads_across_paragraphs(by_hand, tmp_path):
    (tmp_path / "a.txt").write_text(ARTICLE, newline="\r\n")
    (tmp_path / "b.txt").write_text("it bought Zenith")
    inputs, output = [tmp_path / "a.txt", tmp_path / "b.txt"], tmp_path / "out.jsonl"
    extract_corpus_relations(inputs, output, model=by_hand)
    first, second, third = records(output)
    assert [x["subject_entity"] for x in (first, second, third)] == ["Acme", "Acme", None]
    assert_slices(second, ARTICLE)
    extract_corpus_relations(inputs, output, model=by_hand, subject_types="ORG")
    assert records(output) == [first, second]
    extract_corpus_relations(inputs[0], output, model=by_hand, input_format="lines")
    for record in records(output):
        assert record["subject_entity"] is None
        assert_slices(record, ARTICLE)


def test_the_command_needs_entities_for_types(english, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("arc_parser", source=english)
    (tmp_path / "a.txt").write_text(ARTICLE)
    with pytest.raises(InputError, match=r"a\.txt: --subject-types and --object-types need"):
        extract_corpus_relations(tmp_path / "a.txt", model=nlp, subject_types="ORG")


def test_offsets_in_records_and_shards(by_hand, tmp_path):
    texts = [ARTICLE.replace("\n", "\r\n"), "it bought Zenith"]
    extract_corpus_relations(output=tmp_path / "out.jsonl", texts=texts, model=by_hand)
    _, second, third = records(tmp_path / "out.jsonl")
    assert (second["subject_entity"], third["subject_entity"]) == ("Acme", None)
    assert_slices(second, texts[0])
    (tmp_path / "a.txt").write_text(ARTICLE * 3)
    folder = tmp_path / "shards"
    extract_corpus_relations(tmp_path / "a.txt", f"{folder}/", model=by_hand, shard_size=4e-5)
    assert len(list(folder.glob("*.jsonl"))) > 1
    assert len(records(folder)) == 6
    for record in records(folder):
        assert_slices(record, ARTICLE * 3)
