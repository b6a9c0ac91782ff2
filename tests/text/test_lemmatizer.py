import numpy as np
import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st

from spacy_arcs.text.characters import lower
from spacy_arcs.text.edits import Edit
from spacy_arcs.text.expansions import apply_rule, find_rule
from spacy_arcs.text.hashing import distinct
from spacy_arcs.text.lemmatizer import Lemmatizer
from spacy_arcs.text.lexicon import LexiconEntry

PAST, PLURAL, NAME = ("VERB", "VBD"), ("NOUN", "NNS"), ("PROPN", "NNP")
KNOWN = [
    ("walked", PAST, "walk", 1),
    ("carried", PAST, "carry", 1),
    ("saw", PAST, "see", 9),
    ("saw", PAST, "saw", 1),
    ("saws", PLURAL, "saw", 1),
    ("Owls", PLURAL, "owl", 1),
    ("Paris", NAME, "Paris", 1),
    ("n't", ("PART", "RB"), "not", 1),
    ("gemacht", ("VERB", "VVPP"), "machen", 1),
]


def lemmatize(lemmatizer, form, tags):
    return lemmatizer.lemmatize([form], lemmatizer.groups([tags]))[0]


@pytest.fixture
def lemmatizer():
    lemmatizer = Lemmatizer()
    lemmatizer.learn(KNOWN)
    return Lemmatizer.from_data(srsly.msgpack_loads(srsly.msgpack_dumps(lemmatizer.to_data())))


@pytest.mark.parametrize(
    ("form", "tags", "lemma"),
    [
        ("saw", PAST, "see"),
        ("SAW", PAST, "see"),
        ("saw", ("VERB", "other"), "see"),
        ("n’t", ("PART", "RB"), "not"),
        ("paris", NAME, "Paris"),
        ("stalked", PAST, "stalk"),
        ("ferried", PAST, "ferry"),
        ("Herons", PLURAL, "heron"),
        ("Veltrix", NAME, "Veltrix"),
        ("gelacht", ("VERB", "VVPP"), "lachen"),
        ("macht", ("VERB", "VVPP"), "macht"),
        ("WALKED", ("VERB", "unseen"), "walk"),
        ("s", PLURAL, "s"),
        ("🦉", ("SYM", ""), "🦉"),
    ],
)
def test_known_and_unseen_words(lemmatizer, form, tags, lemma):
    assert lemmatize(lemmatizer, form, tags) == lemma


def test_new_lessons_outvote_loaded_ones_and_count_among_themselves(lemmatizer):
    lemmatizer.learn([("saw", PAST, "saw", 1)])
    assert lemmatize(lemmatizer, "saw", PAST) == "saw"
    lemmatizer.learn([("saw", PAST, "see", 1)] * 2)
    assert lemmatize(lemmatizer, "saw", PAST) == "see"


SINGULAR, BASE, PARTICIPLE = ("NOUN", "NN"), ("VERB", "VB"), ("VERB", "VBN")
MORE = [
    *[(stem + "ped", PAST, stem, 1) for stem in ("stop", "drop", "tap", "slip")],
    *[(stem + "d", PAST, stem, 1) for stem in ("hope", "like", "name")],
    *[(stem + "ed", PAST, stem, 1) for stem in ("help", "jump", "claim", "seem")],
    *[(word, BASE, word, 1) for word in ("blame", "walk", "go")],
    *[(word, SINGULAR, word, 1) for word in ("owl", "cell", "desk")],
    *[(word.capitalize(), SINGULAR, word, 1) for word in ("owl", "cell", "desk", "saw", "cat")],
    ("TV", SINGULAR, "TV", 1),
    ("seen", PARTICIPLE, "see", 1),
    ("led", PAST, "lead", 1),
    ("boxes", PLURAL, "box", 1),
    ("Ebay", NAME, "Ebay", 1),
    ("amanda", NAME, "amanda", 1),
]
LEXICON = [
    LexiconEntry("", "wipe", "VERB"),
    LexiconEntry("", "snore", ""),
    LexiconEntry("", "wound", "VERB"),
    LexiconEntry("", "Ruritania", "PROPN"),
    LexiconEntry("wound", "wind", "VERB"),
    LexiconEntry("swam", "swim", "VERB"),
    LexiconEntry("geese", "goose", ""),
]


@pytest.fixture
def informed(lemmatizer):
    lemmatizer.learn(MORE)
    lemmatizer.add_lexicon(LEXICON)
    return Lemmatizer.from_data(srsly.msgpack_loads(srsly.msgpack_dumps(lemmatizer.to_data())))


@pytest.mark.parametrize(
    ("form", "tags", "lemma"),
    [
        ("blamed", PAST, "blame"),  # a word of the treebank, though "claimed" ends alike
        ("wiped", PAST, "wipe"),
        ("snored", PAST, "snore"),
        ("dry-wiped", PAST, "dry-wipe"),
        ("yelped", PAST, "yelp"),
        ("geese", PLURAL, "goose"),
        ("wound", PAST, "wind"),
        ("wound", BASE, "wound"),
        ("ligand", SINGULAR, "ligand"),
        # Wrong tags
        ("wiped", PARTICIPLE, "wipe"),
        ("swam", BASE, "swim"),
        ("swam", SINGULAR, "swim"),
        ("Ruritania", SINGULAR, "Ruritania"),
        # Capitals
        ("Wiped", PAST, "wipe"),
        ("WIPED", PAST, "wipe"),
        ("GEESE", PLURAL, "goose"),
        ("LIGANDS", PLURAL, "ligand"),
        ("RURITANIA", NAME, "Ruritania"),
        ("Amanda", NAME, "Amanda"),
        ("eBay", NAME, "eBay"),
        ("EBAY", NAME, "Ebay"),
        ("Owls", NAME, "Owls"),
        ("HVAC", SINGULAR, "HVAC"),
        ("mRNA", SINGULAR, "mRNA"),
        ("T", SINGULAR, "T"),
    ],
)
def test_edits_are_weighed_by_their_results(informed, form, tags, lemma):
    assert lemmatize(informed, form, tags) == lemma


def test_the_treebank_wins_over_a_lexicon_and_a_new_lexicon_over_an_old(informed):
    informed.add_lexicon(
        [LexiconEntry("walked", "stroll", "VERB"), LexiconEntry("swam", "swem", "VERB")]
    )
    lemmas = [lemmatize(informed, form, PAST) for form in ("walked", "swam", "wiped")]
    assert lemmas == ["walk", "swem", "wipe"]


def test_a_lexicon_stores_nothing_private(lemmatizer):
    secrets = [
        LexiconEntry("", "ann@quux.org", ""),
        LexiconEntry("quux.com", "site", ""),
        LexiconEntry("", "wipe", ""),
    ]
    lemmatizer.add_lexicon([*secrets, LexiconEntry("call", "555-010-0143", "NOUN")])
    saved = srsly.msgpack_dumps(lemmatizer.to_data())
    assert b"wipe" in saved and b"quux" not in saved and b"0143" not in saved


def test_names_are_edited_where_the_treebank_inflects_them():
    lemmatizer = Lemmatizer()
    lemmatizer.learn([("Marcum", NAME, "Marcus", 1), ("Titum", NAME, "Titus", 1)])
    lemmatizer.learn([("M", NAME, "Marcus", 1)])
    assert lemmatize(lemmatizer, "Crassum", NAME) == "Crassus"


@given(form=st.text(min_size=1).filter(str.strip), tags=st.sampled_from([PAST, PLURAL, NAME]))
def test_every_word_has_a_lemma(form, tags):
    lemmatizer = Lemmatizer()
    lemmatizer.learn(KNOWN + MORE)
    assert lemmatize(lemmatizer, form, tags)


@given(form=st.text("abAİß", min_size=1), lemma=st.text("abAİß+", min_size=1))
def test_an_edit_gives_the_lemma_that_it_came_from(form, lemma):
    assert Edit.between(form, lemma).apply(form) == lemma


@given(text=st.text() | st.text("ΣİẞǅΑb "))
def test_lower_goes_letter_by_letter(text):
    assert lower(text) == "".join(letter.lower()[0] for letter in text)


@given(keys=st.lists(st.integers(0, 5) | st.integers(0, 2**64 - 1)))
def test_distinct_numbers_keys_by_their_first_place(keys):
    sample, index_of = distinct(np.array(keys, np.uint64))
    assert [keys[i] for i in sample] == list(dict.fromkeys(keys))
    assert [keys[i] for i in sample[index_of]] == keys


def test_a_final_sigma_is_lowered_as_greek_spells_it():
    lemmatizer = Lemmatizer()
    lemmatizer.learn([("Νερό", PLURAL, "νερό", 1), ("Δρομους", PAST, "δρομος", 1)])
    assert lemmatize(lemmatizer, "ΣΕΙΣΜΟΣ", PLURAL) == "σεισμος"
    assert lemmatize(lemmatizer, "ΔΡΟΜΟΥΣ", PAST) == "δρομος"
    assert lemmatize(lemmatizer, "ΝΟΜΟΥΣ", PAST) == "νομος"


def test_a_final_sigma_in_an_expansion():
    rule = find_rule("στις", ["σε", "τις"])
    assert apply_rule(rule, "ΣΤΙΣ") == ["ΣΕ", "ΤΙΣ"]
    assert apply_rule(find_rule("ΣΑΣ", ["ΣΕ", "ΑΣ"]), "σας") == ["σε", "ας"]
    assert apply_rule("σασ\tσε\tασ", "ΣΑΣ") == ["ΣΕ", "ΑΣ"]  # as format 1 has it
