"""Which words are the arguments, on trees that are right and on trees with a parser's faults.

A word is written form/UPOS/label/head, then perhaps /lemma, /features and /entity tag. A word that
begins with + follows the one before it with no space. The sentences were written for these tests.
"""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from support import trees

from spacy_arcs import extract_relations
from spacy_arcs.doc.syntax_trees import TreeReader
from spacy_arcs.syntax.mending import mend
from spacy_arcs.syntax.whole_names import join_names
from spacy_arcs.syntax.word_lists import word_lists_for

VOCAB = spacy.blank("en").vocab
UPOS = {"N": "NOUN", "P": "PROPN", "V": "VERB", "R": "PRON", "A": "ADJ", "X": "AUX", "": "ADP"}
UPOS |= {"C": "CCONJ", ".": "PUNCT"}
DEALS = ["acquire", "buy", "merge with", "own", "purchase", "sell", "take over"]


def doc_of(text):
    words = text.split()
    forms, tags, labels, heads, lemmas, feats, ents = zip(
        *([*word.lstrip("+").split("/"), "", "", ""][:7] for word in words), strict=True
    )
    return Doc(
        VOCAB,
        list(forms),
        spaces=[not word.startswith("+") for word in [*words[1:], "+"]],
        pos=[UPOS.get(tag, tag) for tag in tags],
        deps=[label or "ROOT" for label in labels],
        heads=[forms.index(head) if head else index for index, head in enumerate(heads)],
        lemmas=[lemma or form for form, lemma in zip(forms, lemmas, strict=True)],
        morphs=list(feats),
        ents=[tag or "O" for tag in ents],
    )


def found(text, predicates=DEALS):
    relations = extract_relations(doc_of(text), predicates)
    return [f"{r.subject} | {r.predicate} | {r.object}" for r in relations]


A_BUYS = "Al/P/nsubj/buy buy/V//"
BUYS_B = "buy/V// Bo/P/obj/buy"
PRICE = "$/SYM/{}/{} +5/NUM/nummod/$"
PAST = "Tense=Past|VerbForm=Part"

NAMES = {
    "an entity of two conjuncts": (
        f"Hale/P/nsubj/buy///B-ORG and/C/cc/Lund///I-ORG Lund/P/conj/Hale///I-ORG {BUYS_B}",
        ["Hale and Lund | buy | Bo"],
    ),
    "two entities": (
        f"Hale/P/nsubj/buy///B-ORG and/C/cc/Lund Lund/P/conj/Hale///B-ORG {BUYS_B}",
        ["Hale | buy | Bo", "Lund | buy | Bo"],
    ),
    "and Sons": (
        f"Hale/P/nsubj/buy and/C/cc/Sons Sons/N/conj/Hale {BUYS_B}",
        ["Hale and Sons | buy | Bo"],
    ),
    "a singular verb": (
        "Hale/P/nsubj/owns and/C/cc/Lund Lund/P/conj/Hale owns/V///own/Number=Sing|Tense=Pres "
        "Bo/P/obj/owns",
        ["Hale and Lund | own | Bo"],
    ),
    "an ampersand after a noun": (
        f"Hale/N/nsubj/buy &/C/cc/Lund Lund/P/conj/Hale {BUYS_B}",
        ["Hale & Lund | buy | Bo"],
    ),
    "a hyphen": (
        f"Hale/P/nsubj/buy +-/./punct/buy +Lund/P/nsubj/buy {BUYS_B}",
        ["Hale-Lund | buy | Bo"],
    ),
    "a dateline as a subject": (
        f"OSLO/P/nsubj/buy -/./punct/buy Lund/P/nsubj/buy {BUYS_B}",
        ["Lund | buy | Bo"],
    ),
    "a dateline above the subject": (
        f"OSLO/P/nsubj/buy --/./punct/Lund Lund/P/appos/OSLO {BUYS_B}",
        ["Lund | buy | Bo"],
    ),
    "an entity that takes in the verb": (
        "AL/P/nsubj/BUYS///B-ORG BUYS/V///buy//I-ORG BO/P/obj/BUYS",
        ["AL | buy | BO"],
    ),
    "an entity's article": (
        f"{A_BUYS} the/DET/det/Group///B-ORG Bo/P/compound/Group///I-ORG Group/N/obj/buy///I-ORG",
        ["Al | buy | Bo Group"],
    ),
    "an article inside": (
        f"{A_BUYS} Bank/P/obj/buy of//case/West the/DET/det/West West/P/nmod/Bank",
        ["Al | buy | Bank of the West"],
    ),
    "a place after it": (
        f"{A_BUYS} Bo/P/obj/buy///B-ORG of//case/Oslo Oslo/P/nmod/Bo///B-GPE",
        ["Al | buy | Bo"],
    ),
    "an age": (f"Al/P/nsubj/buy +,/./punct/Al 52/NUM/nummod/Al {BUYS_B}", ["Al | buy | Bo"]),
    "an apostrophe": (f"{A_BUYS} Bo/P/obj/buy +'s/PART/case/Bo", ["Al | buy | Bo's"]),
    "half a word": (
        f"{A_BUYS} long/A/amod/term +-/./punct/term +term/N/compound/debt debt/N/obj/buy",
        ["Al | buy | long-term debt"],
    ),
}

MENDED = {
    "a description as a second object": (
        f"{A_BUYS} firm/N/obj/buy Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "a description as a conjunct": (
        f"{A_BUYS} Bo/P/obj/buy +,/./punct/maker maker/N/conj/Bo",
        ["Al | buy | Bo"],
    ),
    "a description as a second subject": (
        "Al/P/nsubj/left +,/./punct/left owner/N/nsubj/left of//case/Bo Bo/P/nmod/owner left/V//",
        ["Al | own | Bo"],
    ),
    "an object as a second subject": (f"{A_BUYS} firms/N/nsubj/buy", ["Al | buy | firms"]),
    "a subject as the root": (
        "Al/P// +,/./punct/Al firm/N/appos/Al buy/V/parataxis/Al Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "a stray relative clause": (
        "sell/V// Bo/P/obj/sell which/R/nsubj:pass/buy buy/V/conj/sell Al/P/obl:agent/buy",
        ["Al | buy | Bo"],
    ),
    "a relative pronoun with no noun": (f"which/R/nsubj/buy//PronType=Rel {BUYS_B}", []),
    "a percentage as the head": (
        "Bo/P/nsubj/% is/X/cop/%/be 80/NUM/nummod/% %/SYM// own/V/acl/% Al/P/obl:agent/own",
        ["Al | own | Bo"],
    ),
    "a percentage in apposition": (
        "Bo/P// +,/./punct/% 80/NUM/nummod/% %/SYM/appos/Bo own/V/acl/% Al/P/obl:agent/own",
        ["Al | own | Bo"],
    ),
    "an agent under the price": (
        f"Bo/P/nsubj:pass/buy buy/V// for//case/$ {PRICE.format('obl', 'buy')} "
        "by//case/Al Al/P/nmod/$",
        ["Al | buy | Bo"],
    ),
    "a past tense tagged as a passive": (
        f"Al/P/nsubj/buy buy/V////{PAST}|Voice=Pass Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "the next subject as a conjunct": (
        f"{A_BUYS} Bo/P/obj/buy and/C/cc/Cy Cy/P/conj/Bo sell/V/conj/buy Di/P/obj/sell",
        ["Al | buy | Bo", "Cy | sell | Di"],
    ),
    "a subject inside a date": (
        f"Al/P/compound/year last/A/amod/year year/N/obl/buy {BUYS_B}",
        ["Al | buy | Bo"],
    ),
    "a singular clause on a plural noun": (
        "ties/N////Number=Plur to//case/Al Al/P/nmod/ties which/R/nsubj/own "
        "own/V/acl:relcl/ties//Number=Sing|Tense=Pres Bo/P/obj/own",
        ["Al | own | Bo"],
    ),
    "a name as the first verb": (
        "Al/V// buy/V/conj/Al//VerbForm=Fin Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "an object as part of its verb": (f"{A_BUYS} Bo/P/flat/buy", ["Al | buy | Bo"]),
    "a subject as a second object": (
        "after//mark/buy buy/V/advcl/grew Bo/P/obj/buy Al/P/obj/buy grew/V//",
        ["Al | buy | Bo"],
    ),
    "an agent under the date": (
        "Bo/P/nsubj:pass/buy buy/V// today/N/obl/buy by//case/Al Al/P/nmod/today",
        ["Al | buy | Bo"],
    ),
    "a particle after the object": (
        "Al/P/nsubj/take take/V// Bo/P/obj/take over/ADV/advmod/take",
        ["Al | take over | Bo"],
    ),
    "the unit of the last conjunct": (
        "Cy/P// and/C/cc/Bo Bo/P/conj/Cy unit/N/appos/Cy//Number=Sing of//case/Al Al/P/nmod/unit",
        ["Al | own | Bo"],
    ),
    "the unit of the nearest name": (
        "Cy/P// chief/N/appos/Cy at//case/Bo Bo/P/nmod/chief +,/./punct/unit unit/N/appos/Cy "
        "of//case/Al Al/P/nmod/unit",
        ["Al | own | Bo"],
    ),
    "a participle as a verb": (
        f"Al/P/obl/own +-/./punct/own +own/V////{PAST} Bo/P/obj/own",
        ["Al | own | Bo"],
    ),
    "a state-owned firm": (f"state/N/obl/own +-/./punct/own +own/V////{PAST} Bo/P/obj/own", []),
}

VERBS = {
    "a price is no object": (f"shares/N/nsubj/sell sell/V// {PRICE.format('obj', 'sell')}", []),
    "a day is no object": (f"{A_BUYS} Monday/P/obj/buy", []),
    "a date is no agent": ("Bo/P/nsubj:pass/buy buy/V// by//case/May May/P/obl:agent/buy", []),
    "an album sells nothing": ("album/N/nsubj/sell sell/V// 9/NUM/nummod/copy copy/N/obj/sell", []),
    "a gapped clause": (
        f"{A_BUYS} 6%/SYM/obj/buy and/C/cc/Cy Cy/P/conj/6% 4%/SYM/orphan/Cy",
        ["Al | buy | 6%"],
    ),
    "including": (
        f"{A_BUYS} firms/N/obj/buy including/V/case/Bo/include Bo/P/nmod/firms Cy/P/conj/Bo",
        ["Al | buy | Bo", "Al | buy | Cy"],
    ),
    "such as": (
        f"firms/N/nsubj/buy such/A/case/Al as//fixed/such Al/P/nmod/firms {BUYS_B}",
        ["Al | buy | Bo"],
    ),
    "who own": (
        "Al/P// and/C/cc/Cy Cy/P/conj/Al who/R/nsubj/own own/V/acl:relcl/Al Bo/P/obj/own",
        ["Al | own | Bo", "Cy | own | Bo"],
    ),
    "who owns": (
        "Al/P// and/C/cc/Cy Cy/P/conj/Al who/R/nsubj/owns "
        "owns/V/acl:relcl/Al/own/Number=Sing|Tense=Pres Bo/P/obj/owns",
        ["Cy | own | Bo"],
    ),
    "money does not buy": (
        "Al/P/nsubj/made made/V// money/N/obj/made buy/V/xcomp/made Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "proceeds do not sell": (
        f"Al/P/nsubj/got got/V// {PRICE.format('obj', 'got')} from//mark/sell sell/V/advcl/got "
        "Bo/P/obj/sell",
        ["Al | sell | Bo"],
    ),
    "a passive's subject is not the means": (
        "gap/N/nsubj:pass/met met/V// by//mark/sell sell/V/advcl/met Bo/P/obj/sell",
        [],
    ),
    "a plan that is opposed": (
        "Cy/P/nsubj/oppose oppose/V// plan/N/obj/oppose to//mark/buy buy/V/acl/plan Bo/P/obj/buy",
        [],
    ),
    "then": (
        "Al/P/nsubj/left left/V// buy/V/parataxis/left//Tense=Past|VerbForm=Fin Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "fresh from": (
        "Al/P// fresh/A/amod/Al from//mark/buy buy/V/advcl/fresh Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "blamed for": (
        "Cy/P/nsubj/blame blame/V// Al/P/obj/blame for//mark/buy buy/V/acl/Al Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "a plan by": (
        "plan/N// by//case/Al Al/P/nmod/plan to//mark/buy buy/V/acl/plan Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "a headline's infinitive": (
        "Al/P// to//mark/buy buy/V/acl/Al//VerbForm=Inf Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "a place owns nothing": (f"US/P/compound/own///B-GPE own/V/amod/Bo//{PAST} Bo/P//", []),
}

PARAPHRASES = {
    "sold to": ("Bo/P/nsubj:pass/sell sell/V// to//case/Al Al/P/obl/sell", ["Al | buy | Bo"]),
    "bought from": ("Bo/P/nsubj:pass/buy buy/V// from//case/Al Al/P/obl/buy", ["Al | sell | Bo"]),
    "sold to, in a headline": (
        "Bo/P/nsubj/sell sell/V////Tense=Past to//case/Al Al/P/obl/sell",
        ["Al | buy | Bo"],
    ),
    "sold to, in a sentence": (
        "Cy/P/nsubj/sell sell/V////Tense=Past to//case/Al Al/P/obl/sell +././punct/sell",
        [],
    ),
    "a sale with its seller": (
        "Cy/P/nsubj/sell sell/V// Bo/P/obj/sell to//case/Al Al/P/obl/sell",
        ["Cy | sell | Bo"],
    ),
    "snapped up": (
        "Al/P/nsubj/snap snap/V// up//compound:prt/snap Bo/P/obj/snap",
        ["Al | buy | Bo"],
    ),
    "has a stake": ("Al/P/nsubj/have have/V// stake/N/obj/have", ["Al | own | stake"]),
    "paid for": (
        f"Al/P/nsubj/pay pay/V// {PRICE.format('obj', 'pay')} for//case/Bo Bo/P/obl/pay",
        ["Al | buy | Bo"],
    ),
    "paid for lunch": (
        f"Al/P/nsubj/pay pay/V// {PRICE.format('obj', 'pay')} for//case/lunch lunch/N/obl/pay",
        [],
    ),
}

NOUNS = {
    "a sale to": ("Bo/P/nmod:poss/sale sale/N// to//case/Al Al/P/nmod/sale", ["Al | buy | Bo"]),
    "a buyer under the thing sold": (
        "sale/N// of//case/Bo Bo/P/nmod/sale to//case/Al Al/P/nmod/Bo",
        ["Al | buy | Bo"],
    ),
    "revenue": ("Al/P/nmod:poss/sales sales/N///sale of//case/cars cars/N/nmod/sales", []),
    "a sale by auction": ("Bo/P/nmod:poss/sale sale/N// by//case/auction auction/N/nmod/sale", []),
    "a season is no seller": (
        "Easter/P/nmod:poss/sale///B-DATE sale/N// of//case/Bo Bo/P/nmod/sale",
        [],
    ),
    "a name before the noun": (
        "Al/P/nmod:poss/purchase Bo/P/compound/purchase purchase/N//",
        ["Al | purchase | Bo"],
    ),
    "completed its purchase": (
        "Al/P/nsubj/complete complete/V// its/R/nmod:poss/purchase purchase/N/obj/complete "
        "of//case/Bo Bo/P/nmod/purchase",
        ["Al | purchase | Bo"],
    ),
    "completed its sale to": (
        "Bo/P/nsubj/complete complete/V// its/R/nmod:poss/sale sale/N/obj/complete to//case/Al "
        "Al/P/obl/complete",
        ["Al | buy | Bo"],
    ),
    "a merger": (
        "Al/P/nmod:poss/merger merger/N// with//case/Bo Bo/P/nmod/merger",
        ["Al | merge with | Bo"],
    ),
    "a description among the compounds": (
        "Bo/P/compound/Al owner/N/compound/Al Al/P//",
        ["Al | own | Bo"],
    ),
    "owner and operator": (
        "Al/P// owner/N/appos/Al and/C/cc/boss boss/N/conj/owner of//case/Bo Bo/P/nmod/boss",
        ["Al | own | Bo"],
    ),
    "a parent company": (
        "Bo/P/nmod:poss/company parent/N/compound/company company/N// Al/P/appos/company",
        ["Al | own | Bo"],
    ),
    "parents": ("Bo/P/nmod:poss/parents parents/N///parent/Number=Plur Al/P/appos/parents", []),
    "a subsidiary": (
        "Bo/P/nsubj/subsidiary is/X/cop/subsidiary/be subsidiary/N// "
        "of//case/Al Al/P/nmod/subsidiary",
        ["Al | own | Bo"],
    ),
    "a named unit": (
        "Al/P/nmod:poss/unit Bo/P/compound/unit///B-ORG unit/N//",
        ["Al | own | Bo"],
    ),
    "a unit of no one known": ("its/R/nmod:poss/unit//Gender=Neut unit/N// Bo/P/appos/unit", []),
    "a unit in a place": ("Al/P/nmod:poss/unit US/P/compound/unit///B-GPE unit/N//", []),
    "a unit of length": ("Bo/P// unit/N/appos/Bo of//case/length length/N/nmod/unit", []),
    "a stake": ("Al/P/nmod:poss/stake stake/N// in//case/Bo Bo/P/nmod/stake", ["Al | own | stake"]),
}

CASES = NAMES | MENDED | VERBS | PARAPHRASES | NOUNS


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_deals(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Mr/P/nmod:desc/Al Al/P//",
        "year/N/nmod:poss/profit profit/N//",
        "Norway/P/nmod:poss/Al///B-GPE Al/P/////B-ORG",
        "shares/N/nsubj/rise rise/V// 8/NUM/nummod/% %/SYM/obj/rise",
        "OSLO/P// Reuters/P/appos/OSLO Al/P/nsubj/left left/V/parataxis/OSLO",
        "Austin/P/////B-GPE Texas/P/appos/Austin///B-GPE",
        "Bo/P// which/R/obj/say he/R/nsubj/say say/V/acl:relcl/Bo grows/V/ccomp/say",
        PARAPHRASES["sold to"][0],  # a paraphrase has to be asked for
    ],
)
def test_what_gives_no_relation_of_any_predicate(text):
    assert found(text, None) == []


def test_an_entity_that_is_half_a_name_is_made_whole():
    doc = doc_of(f"Hale/P/nsubj/buy///B-PERSON and/C/cc/Sons Sons/P/conj/Hale {BUYS_B}")
    (deal,) = extract_relations(doc)
    assert (deal.subject_entity.text, deal.subject_entity.label_) == ("Hale and Sons", "ORG")
    assert [entity.text for entity in doc.ents] == ["Hale"]


def test_a_possessor_leaves_its_apostrophe_out_of_its_entity():
    doc = doc_of(
        "Al/P/nmod:poss/sale///B-ORG +'s/PART/case/Al///I-ORG sale/N// of//case/Bo Bo/P/nmod/sale"
    )
    (deal,) = extract_relations(doc)
    assert deal.subject.text == deal.subject_entity.text == "Al"


OF_BO = "of//case/Bo Bo/P/nmod/{}"
BUYING = "buying/V/acl/{}/buy/VerbForm=Ger Bo/P/obj/buying"
FIRMS = "firms/N/{}/firm/Number=Plur"
TAKES_OVER = "Al/P/nsubj/take take/V// over//compound:prt/take"
OTHER_WORDINGS = {
    "holds a percentage": (
        f"Al/P/nsubj/hold hold/V// 5/NUM/nummod/% +%/SYM/obj/hold {OF_BO.format('%')}",
        ["Al | own | 5%"],
    ),
    "holds part of a market": (
        "Al/P/nsubj/hold hold/V// 5/NUM/nummod/% +%/SYM/obj/hold of//case/trade trade/N/nmod/%",
        [],
    ),
    "takes over a firm": (f"{TAKES_OVER} Bo/P/obj/take", ["Al | acquire | Bo"]),
    "takes over a job": (f"{TAKES_OVER} job/N/obj/take", []),
    "takes over a town": (f"{TAKES_OVER} Oslo/P/obj/take///B-GPE", []),
    "a means": (
        "Al/P/nsubj/grew grew/V// through//case/purchase purchase/N/obl/grew "
        + OF_BO.format("purchase"),
        ["Al | purchase | Bo"],
    ),
    "another's deal": (
        "Al/P/nsubj/grew grew/V// after//case/purchase purchase/N/obl/grew "
        + OF_BO.format("purchase"),
        [],
    ),
    "a count": (
        f"{A_BUYS} 900/NUM/obj/buy of//case/firms {FIRMS.format('nmod/900')}",
        ["Al | buy | firms"],
    ),
    "one of several": (
        f"{A_BUYS} one/NUM/obj/buy of//case/firms {FIRMS.format('nmod/one')} Bo/P/appos/firms",
        ["Al | buy | Bo"],
    ),
    "names before a plural": (
        f"{A_BUYS} Bo/P/compound/firms and/C/cc/Cy Cy/P/conj/Bo {FIRMS.format('obj/buy')}",
        ["Al | buy | Bo", "Al | buy | Cy"],
    ),
    "names after a relative clause": (
        f"{FIRMS.format('/')} that/R/obj/buy//PronType=Rel Al/P/nsubj/buy buy/V/acl:relcl/firms "
        ",/./punct/Bo Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "a clause on a time": (
        f"year/N/obl/grew after//mark/buying {BUYING.format('year')} Al/P/nsubj/grew grew/V//",
        ["Al | buy | Bo"],
    ),
    "a clause on a sum": (
        f"Al/P/nsubj/spend spend/V// {PRICE.format('obj', 'spend')} {BUYING.format('$')}",
        ["Al | buy | Bo"],
    ),
    "a subject in apposition": (
        "in//case/Oslo Oslo/P/obl/buy ,/./punct/Al Al/P/appos/Oslo buy/V////VerbForm=Fin "
        "Bo/P/obj/buy",
        ["Al | buy | Bo"],
    ),
    "two firms in one entity": (
        f"{A_BUYS} Bo/P/obj/buy///B-ORG &/C/cc/Cy///I-ORG Cy/P/conj/Bo///I-ORG "
        "and/C/cc/Di///I-ORG Di/P/conj/Bo///I-ORG",
        ["Al | buy | Bo & Cy", "Al | buy | Di"],
    ),
    "a clause on a deal": (
        "talk/N// with//case/Al Al/P/nmod/talk ,/./punct/own which/R/nsubj/own//PronType=Rel "
        "own/V/acl:relcl/talk Bo/P/obj/own",
        ["Al | own | Bo"],
    ),
    "a clause on a firm": (
        "rival/N// of//case/Al Al/P/nmod/rival ,/./punct/own which/R/nsubj/own//PronType=Rel "
        "own/V/acl:relcl/rival Bo/P/obj/own",
        ["rival | own | Bo"],
    ),
    "a conjunct after a relative clause": (
        "Al/P// which/R/nsubj/own//PronType=Rel own/V/acl:relcl/Al Bo/P/obj/own +,/./punct/Cy "
        "and/C/cc/Cy Cy/P/conj/Bo",
        ["Al | own | Bo"],
    ),
    "a conjunct in apposition": (
        f"Al/P// unit/N/appos/Al {OF_BO.format('unit')} and/C/cc/Cy Cy/P/appos/unit",
        ["Bo | own | Al"],
    ),
    "one unit and another firm": (
        "Al/P/nmod:poss/unit unit/N////Number=Sing Bo/P/appos/unit and/C/cc/Cy Cy/P/conj/Bo",
        ["Al | own | Bo"],
    ),
    "the owner of a mistyped firm": (
        "Bo/P/nmod:poss/owner///B-GPE owner/N// Al/P/appos/owner",
        ["Al | own | Bo"],
    ),
    "the unit of an unknown firm": ("firm/N/nmod:poss/unit unit/N// Bo/P/appos/unit", []),
    "partners": (
        f"{A_BUYS} Bo/P/obj/buy +,/./punct/Cy Cy/P/conj/Bo &/C/cc/Co. Co./P/conj/Bo",
        ["Al | buy | Bo, Cy & Co."],
    ),
}


@pytest.mark.parametrize(("text", "expected"), OTHER_WORDINGS.values(), ids=OTHER_WORDINGS)
def test_a_deal_is_found_in_other_wordings(text, expected):
    assert found(text, ["acquire", "buy", "own", "purchase"]) == expected


@pytest.mark.parametrize(
    "text",
    [
        f"{A_BUYS} Bo/P/obj/buy Cy/P/nsubj/say say/V/parataxis/Bo",
        "rumour/N// that/R/obj/buy//PronType=Rel Al/P/nsubj/buy buy/V/acl/rumour Bo/P/obj/buy",
        "Will/X/aux/buy///B-PERSON Al/P/nsubj/buy///I-PERSON buy/V// Bo/P/obj/buy",
    ],
)
def test_a_slip_of_the_parser_makes_no_fact(text):
    (deal,) = extract_relations(doc_of(text), "buy")
    assert deal.subject.text == "Al" and not deal.asserted


def test_a_deal_gets_back_its_terms_and_the_doc_keeps_its_arcs():
    doc = doc_of(
        f"{A_BUYS} Bo/P/obj/buy from//case/Cy Cy/P/nmod/Bo "
        f"for//case/$ {PRICE.format('nmod', 'Cy')} in//case/May May/P/nmod/$"
    )
    arcs = [(token.head.i, token.dep_) for token in doc]
    (deal,) = extract_relations(doc)
    assert deal.object_phrase.text == "Bo"
    terms = [(oblique.preposition, oblique.phrase.text) for oblique in deal.obliques]
    assert terms == [("from", "Cy"), ("for", "$5"), ("in", "May")]
    assert [(token.head.i, token.dep_) for token in doc] == arcs


LABELS = "nsubj obj obl conj cc acl advcl cop case appos compound flat nmod nmod:poss advmod punct"
FORMS = ["OSLO", "Al", "firm", "unit", "buy", "sale", "which", "%", "$", ",", "-", "&", "to", "May"]
FORMS += ["have", "stake", "owner", "sell", "Co."]


@given(heads=trees(max_words=10), data=st.data())
def test_any_tree_is_still_a_tree_when_mended(heads, data):
    def column(values):
        return [data.draw(st.sampled_from(values)) for _ in heads]

    forms, labels = column(FORMS), column(LABELS.split())
    doc = Doc(
        VOCAB,
        forms,
        spaces=column([True, False]),
        lemmas=forms,
        pos=column(["NOUN", "PROPN", "PROPN", "PRON", "VERB", "CCONJ"]),
        heads=[index if head < 0 else head for index, head in enumerate(heads)],
        deps=["ROOT" if head < 0 else label for head, label in zip(heads, labels, strict=True)],
    )
    start = data.draw(st.integers(0, len(doc) - 1))
    doc.ents = [("ORG", start, data.draw(st.integers(start + 1, len(doc))))]
    lists = word_lists_for("en")
    tree = TreeReader([doc], ("deprel", "upos", "lemma")).tree(0).tree
    mended = mend(join_names(tree, lists), lists)
    assert len(mended.top_down) == len(heads) and len(set(mended.roots)) == 1
    for relation in extract_relations(doc, DEALS, prepositional=True):
        assert relation.subject.text in relation.subject_phrase.text
    # With a rule of one's own, no sentence is passed over.
    unmatched = [{"RIGHT_ID": "subject", "RIGHT_ATTRS": {"ORTH": "?"}}]
    unmatched.append({"LEFT_ID": "subject", "REL_OP": ">", "RIGHT_ID": "object", "RIGHT_ATTRS": {}})
    rule = {"name": "none", "predicate": "none", "pattern": unmatched}
    for predicate in DEALS:
        expected = extract_relations(doc, predicate, patterns=[rule])
        assert extract_relations(doc, predicate) == expected
