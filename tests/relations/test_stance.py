"""Which deals a text asserts. The sentences and their trees were written for these tests.

A word is written form/tag/label/head, where the head is another word's form, and then perhaps
/lemma. The tag of a verb gives its form too.
"""

import pytest
import spacy
from spacy.tokens import Doc

from spacy_arcs import extract_relations

TAGS = {
    "": ("PART", ""),
    "A": ("ADJ", ""),
    "N": ("NOUN", ""),
    "Ns": ("NOUN", "Number=Plur"),
    "P": ("PROPN", ""),
    "R": ("PRON", ""),
    "a": ("DET", "Definite=Ind"),
    "the": ("DET", "Definite=Def"),
    "rel": ("PRON", "PronType=Rel"),
    ",": ("PUNCT", ""),
    "past": ("VERB", "Tense=Past|VerbForm=Fin"),
    "pres": ("VERB", "Tense=Pres|VerbForm=Fin"),
    "fut": ("VERB", "Tense=Fut|VerbForm=Fin"),
    "sub": ("VERB", "Mood=Sub|Tense=Pres|VerbForm=Fin"),
    "inf": ("VERB", "VerbForm=Inf"),
    "ing": ("VERB", "Tense=Pres|VerbForm=Part"),
    "ed": ("VERB", "Tense=Past|VerbForm=Part"),
    "X": ("AUX", "Tense=Pres|VerbForm=Fin"),
    "Xing": ("AUX", "VerbForm=Ger"),
}
LEMMAS = {"bought": "buy", "buying": "buy", "buys": "buy", "owns": "own", "is": "be"}
VOCABS = {lang: spacy.blank(lang).vocab for lang in ("en", "fr")}


def stance(text, lang="en"):
    """Return "fact" or the modality of the one deal, after "not" if that is negated."""
    words = [[*word.split("/"), ""][:5] for word in text.split()]
    forms, tags, labels, heads, lemmas = map(list, zip(*words, strict=True))
    doc = Doc(
        VOCABS[lang],
        forms,
        pos=[TAGS[tag][0] for tag in tags],
        morphs=[TAGS[tag][1] for tag in tags],
        deps=[label or "ROOT" for label in labels],
        heads=[forms.index(head) if head else index for index, head in enumerate(heads)],
        lemmas=[lemma or LEMMAS.get(form, form) for form, lemma in zip(forms, lemmas, strict=True)],
    )
    (deal,) = extract_relations(doc, ["buy", "purchase", "own", "acheter"])
    modality = deal.modality or "fact"
    return f"not {modality}" if deal.negated else modality


def main(verb, tag="past", before=""):
    """Return a main clause about A, whose verb has the form "v" and the given lemma."""
    return f"A/P/nsubj/v {before} v/{tag}///{verb}"


def gerund(marker):
    return f"{marker}//mark/buying buying/ing/advcl/v B/P/obj/buying"


def clause(marker, verb="bought/past", label="advcl"):
    form = verb.split("/")[0]
    return f"{marker}//mark/{form} C/P/nsubj/{form} {verb}/{label}/v B/P/obj/{form}"


def purchase(label, modifier="", head="v"):
    return (
        f"C/P/nmod:poss/purchase {modifier} purchase/N/{label}/{head} of//case/B B/P/nmod/purchase"
    )


WILL = main("grow", "inf", "will/X/aux/v")
WOULD = main("grow", "inf", "would/X/aux/v")
TO_BUY = "to//mark/buy buy/inf/{}/v B/P/obj/buy"


@pytest.mark.parametrize(
    ("verb", "marker", "expected"),
    [
        ("grow", "after", "fact"),
        ("grow", "by", "fact"),
        ("grow", "despite", "fact"),
        ("apologise", "for", "fact"),
        ("succeed", "in", "fact"),
        ("grow", "without", "not fact"),
        ("decide", "against", "modal"),
        ("vote", "for", "modal"),
        ("dabble", "in", "modal"),
        ("fail", "before", "modal"),
        ("try", "by", "modal"),
    ],
)
def test_a_gerund_goes_by_its_marker_and_governor(verb, marker, expected):
    assert stance(f"{main(verb)} {gerund(marker)}") == expected


@pytest.mark.parametrize(
    ("verb", "expected"),
    [
        ("complete", "fact"),
        ("regret", "fact"),
        ("announce", "reported"),
        ("approve", "modal"),
        ("scrutinise", "modal"),
        ("block", "not modal"),
    ],
)
def test_an_event_noun_as_object_goes_by_its_verb(verb, expected):
    assert stance(f"{main(verb)} {purchase('obj')}") == expected


@pytest.mark.parametrize(
    ("modifier", "rest", "expected"),
    [
        ("", "v/past///close in//case/May May/P/obl/v", "fact"),
        ("", "v/past///boost profit/N/obj/v", "fact"),
        ("", "v/pres///boost profit/N/obj/v", "modal"),
        ("", "v/past///end in//case/failure failure/N/obl/v", "modal"),
        ("", "v/past///collapse", "modal"),
        ("", "v/past///fizzle", "modal"),
        ("", "never//advmod/v v/past///close", "modal"),
        ("", "will/X/aux/v v/inf///close", "modal"),
        ("2005//nummod/purchase", "v/pres///rankle", "fact"),
        ("recent/A/amod/purchase", "will/X/aux/v v/inf///help", "fact"),
        ("2005//nummod/purchase", "v/past///collapse", "modal"),
        ("attempted/ed/amod/purchase", "v/past///cost", "modal"),
        ("failed/ed/amod/purchase/fail", "v/past///cost", "not modal"),
        ("", "which/rel/nsubj/close close/past/acl:relcl/purchase v/pres///rankle", "fact"),
        ("", "which/rel/nsubj/stall stall/past/acl:relcl/B v/past///cost", "modal"),
    ],
)
def test_an_event_noun_as_subject_needs_a_date_or_an_outcome(modifier, rest, expected):
    assert stance(f"{purchase('nsubj', modifier)} {rest}") == expected


@pytest.mark.parametrize(
    ("above", "marker", "verb", "expected"),
    [
        (main("grow"), "after", "bought/past", "fact"),
        (main("grow"), "until", "bought/past", "fact"),
        (main("collapse"), "before", "bought/past", "conditional"),
        (main("soar", "pres"), "after", "buys/pres", "fact"),
        (main("idle", "pres"), "until", "buys/pres", "conditional"),
        (WILL, "after", "buys/pres", "conditional"),
        (WILL, "after", "bought/past", "fact"),
        (WOULD, "after", "bought/past", "conditional"),
        (WOULD, "because", "bought/past", "fact"),
        (main("act"), "like", "bought/past", "modal"),
    ],
)
def test_an_adverbial_clause_goes_by_its_marker_and_the_tenses(above, marker, verb, expected):
    assert stance(f"{above} {clause(marker, verb)}") == expected


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        (main("say"), "reported"),
        (main("mutter"), "reported"),
        (main("deny"), "not reported"),
        (main("wish"), "modal"),
        (main("confirm"), "fact"),
        (main("confirm", before="never//advmod/v"), "reported"),
        ("nobody/R/nsubj/v v/past///confirm", "reported"),
        (main("know", before="never//advmod/v"), "fact"),
    ],
)
def test_a_complement_clause_goes_by_its_verb(above, expected):
    assert stance(f"{above} {clause('that', label='ccomp')}") == expected


OWNS = "that/rel/nsubj/owns owns/pres/acl:relcl/firm B/P/obj/owns"
CASES = {
    "after, in the future": (f"{gerund('after')} {WILL}", "modal"),
    "after, with a date": (
        f"{gerund('after')} last/A/amod/year year/N/obl/buying {WILL}",
        "fact",
    ),
    "since, in the future": (f"{gerund('since')} {WILL}", "fact"),
    "by, in the future": (f"{WILL} {gerund('by')}", "modal"),
    "before, at the start": (f"{gerund('before')} {main('grow')}", "fact"),
    "after a noun": (f"{main('grow')} after//case/purchase {purchase('obl')}", "fact"),
    "on a noun": (f"{main('vote')} on//case/purchase {purchase('obl')}", "modal"),
    "thanks to": (f"{main('grow')} thanks/N/obl/v to//case/purchase {purchase('obl')}", "fact"),
    "a free adjunct": (
        f"{main('grow')} ,/,/punct/v buying/ing/advcl/v B/P/obj/buying",
        "fact",
    ),
    "a complement parsed as an adjunct": (
        f"{main('ponder')} buying/ing/advcl/v B/P/obj/buying",
        "modal",
    ),
    "talks": (
        f"{main('hold')} talks/N/obj/v on//mark/buying buying/ing/acl/talks B/P/obj/buying",
        "modal",
    ),
    "a headline's root": ("A/P/nsubj/buy to//mark/buy buy/inf// B/P/obj/buy", "modal"),
    "a headline's reduced clause": ("A/P// to//mark/buy buy/inf/acl/A B/P/obj/buy", "modal"),
    "a headline parsed as finite": ("A/P/nsubj/buy to//case/buy buy/pres// B/P/obj/buy", "modal"),
    "a headline's gerund": ("A/P/nsubj/buying buying/ing// B/P/obj/buying", "modal"),
    "a headline's present": ("A/P/nsubj/buys buys/pres// B/P/obj/buys", "fact"),
    "is buying a firm": ("A/P/nsubj/buying is/X/aux/buying buying/ing// B/P/obj/buying", "modal"),
    "is buying toys": ("A/P/nsubj/buying is/X/aux/buying buying/ing// toys/Ns/obj/buying", "fact"),
    "is being bought": (
        "B/P/nsubj:pass/bought is/X/aux/bought being/Xing/aux:pass/bought bought/ed// "
        "by//case/A A/P/obl:agent/bought",
        "modal",
    ),
    "buys tomorrow": ("A/P/nsubj/buys buys/pres// B/P/obj/buys tomorrow/N/obl/buys", "modal"),
    "no question mark": ("did/X/aux/buy A/P/nsubj/buy buy/inf// B/P/obj/buy", "question"),
    "refused": (f"{main('refuse')} {TO_BUY.format('xcomp')}", "not modal"),
    "was able": (f"{main('able')} {TO_BUY.format('xcomp')}", "fact"),
    "is able": (f"{main('able', 'pres')} {TO_BUY.format('xcomp')}", "modal"),
    "made a bid": (f"{main('make')} bid/N/obj/v {TO_BUY.format('xcomp')}", "modal"),
    "a reported plan": (
        "say/past// A/P/nsubj/v v/pres/ccomp/say/plan " + TO_BUY.format("xcomp"),
        "modal",
    ),
    "a conjunct parsed too high": (
        f"{main('plan', 'pres')} to//mark/grow grow/inf/xcomp/v and//cc/buy buy/inf/conj/v "
        "B/P/obj/buy",
        "modal",
    ),
    "a conjunct parsed too low": (
        f"{main('plan', 'pres')} to//mark/grow grow/inf/xcomp/v and//cc/bought C/P/nsubj/bought "
        "bought/past/conj/grow B/P/obj/bought",
        "fact",
    ),
    "either or": (
        f"either//cc:preconj/v {main('fail', 'pres')} or//cc/buys C/P/nsubj/buys buys/pres/conj/v "
        "B/P/obj/buys",
        "modal",
    ),
    "a firm that is sought": (f"{main('seek')} a/a/det/firm firm/N/obj/v {OWNS}", "modal"),
    "the firm that is sought": (f"{main('seek')} the/the/det/firm firm/N/obj/v {OWNS}", "fact"),
    "a firm that is met": (f"{main('meet')} a/a/det/firm firm/N/obj/v {OWNS}", "fact"),
    "any firm": (f"any//det/firm firm/N/nsubj/v {OWNS} v/pres///thrive", "modal"),
    "may be the firm": (f"A/P/nsubj/firm may/X/aux/firm be/X/cop/firm firm/N// {OWNS}", "modal"),
    "a report parsed as a relative clause": (
        "report/N// A/P/nsubj/bought bought/past/acl:relcl/report B/P/obj/bought",
        "reported",
    ),
    "would-be": (
        "A/P// would/X/aux/be -/,/punct/be be/X/amod/buyer buyer/N/appos/A of//case/B "
        "B/P/nmod/buyer",
        "modal",
    ),
    "the likely buyer is": (
        "likely/A/amod/buyer buyer/N/nsubj/A of//case/B B/P/nmod/buyer is/X/cop/A A/P//",
        "modal",
    ),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_constructions(text, expected):
    assert stance(text) == expected


@pytest.mark.parametrize(
    ("above", "marker", "verb", "expected"),
    [
        ("past", "quand", "acheter/past", "fact"),
        ("pres", "puisque", "acheter/pres", "fact"),
        ("fut", "puisque", "acheter/past", "fact"),
        ("fut", "si", "acheter/pres", "conditional"),
        ("past", "pour", "acheter/sub", "conditional"),
    ],
)
def test_a_language_without_lists_goes_by_features(above, marker, verb, expected):
    assert stance(f"{main('grandir', above)} {clause(marker, verb)}", "fr") == expected


@pytest.mark.parametrize(
    ("above", "form", "expected"),
    [("past", "ing", "fact"), ("fut", "ing", "modal"), ("past", "inf", "modal")],
)
def test_a_nonfinite_clause_without_lists_goes_by_its_form(above, form, expected):
    below = f"en//mark/acheter acheter/{form}/advcl/v B/P/obj/acheter"
    assert stance(f"{main('grandir', above)} {below}", "fr") == expected
