"""The words of a fused token are words to the rules, and spans are made of whole Tokens."""

import pytest
import spacy
from spacy.tokens import Doc
from support import FRENCH, conllu

from spacy_arcs import extract_relations, noun_chunks, read_conllu

WITHIN = conllu("""
    1   Il     il        PRON _ _ 2 nsubj _ _
    2   siège  siéger    VERB _ _ 0 root  _ _
    3-4 au     _         _    _ _ _ _     _ _
    3   à      à         ADP  _ _ 8 case  _ _
    4   le     le        DET  _ _ 3 fixed _ _
    5   sein   sein      NOUN _ _ 3 fixed _ _
    6-7 du     _         _    _ _ _ _     _ _
    6   de     de        ADP  _ _ 3 fixed _ _
    7   le     le        DET  _ _ 8 det   _ _
    8   comité comité    NOUN _ _ 2 obl   _ _
""")
IN_HIM = conllu("""
    1   Ela   ela    PRON _ _ 2 nsubj _ _
    2   pensa pensar VERB _ _ 0 root  _ _
    3-4 nele  _      _    _ _ _ _     _ _
    3   em    em     ADP  _ _ 4 case  _ _
    4   ele   ele    PRON _ _ 2 obl   _ _
""")
CLITICS = conllu("""
    1   Mira   Mira   PROPN _ _ 4 nsubj _ _
    2-3 glielo _      _     _ _ _ _     _ _
    2   gli    gli    PRON  _ _ 4 iobj  _ _
    3   lo     lo     PRON  _ _ 4 obj   _ _
    4   vende  vendere VERB _ _ 0 root  _ _

    1   Ana     Ana     PROPN _ _ 2 nsubj _ _
    2-3 vendê-lo _      _     _ _ _ _     _ _
    2   vender  vender  VERB  _ _ 0 root  _ _
    3   o       o       PRON  _ _ 2 obj   _ _
""")


@pytest.fixture
def read(write):
    return lambda text: list(read_conllu(write(text), spacy.blank("fr").vocab))


@pytest.mark.parametrize(
    ("text", "predicate", "words", "phrase"),
    [
        (FRENCH, "aller à", ["va", "au"], "port"),
        (WITHIN, "siéger à le sein de", ["siège", "au", "sein", "du"], "comité"),
        (IN_HIM, "pensar em", ["pensa", "nele"], "nele"),
    ],
)
def test_a_preposition_inside_a_token_is_found(read, text, predicate, words, phrase):
    (relation,) = extract_relations(read(text)[0], prepositional=True)
    assert relation.predicate == predicate
    assert [token.text for token in relation.predicate_tokens] == words
    assert relation.object.text == relation.object_phrase.text == phrase


def test_an_object_inside_a_token_is_found(read):
    found = [repr(extract_relations(doc)) for doc in read(CLITICS)]
    assert found == ["[(Mira, vendere, glielo)]", "[(Ana, vender, vendê-lo)]"]


def test_chunks_are_whole_tokens_and_never_overlap(read):
    chunks = [[span.text for span in noun_chunks(doc)] for doc in read(FRENCH + IN_HIM + CLITICS)]
    assert chunks == [
        ["Il", "port"],
        ["Le prix", "pain"],
        ["Ela", "nele"],
        ["Mira", "glielo"],
        ["Ana"],
    ]


def test_a_span_and_a_batch_are_read_as_one_doc_is(read):
    docs = read(WITHIN + IN_HIM + CLITICS)
    expected = [extract_relations(doc, prepositional=True) for doc in docs]
    assert all(expected)
    sentences = Doc.from_docs(docs).sents
    assert [extract_relations(span, prepositional=True) for span in sentences] == expected
    nlp = spacy.blank("fr")
    extractor = nlp.add_pipe("arc_relations", config={"prepositional": True})
    assert list(extractor.extract_each(docs)) == expected
    assert [doc._.relations for doc in extractor.pipe(docs, batch_size=3)] == expected


def test_a_pattern_matches_tokens_and_gives_their_top_words(read):
    def below(name, label):
        attributes = {"DEP": label}
        return {"LEFT_ID": "predicate", "REL_OP": ">", "RIGHT_ID": name, "RIGHT_ATTRS": attributes}

    verb = {"RIGHT_ID": "predicate", "RIGHT_ATTRS": {"POS": "VERB"}}
    rule = {"name": "own", "pattern": [verb, below("subject", "nsubj"), below("object", "obl")]}
    found = [repr(extract_relations(doc, patterns=[rule])) for doc in read(WITHIN + IN_HIM)]
    assert found == ["[(Il, siéger, comité)]", "[(Ela, pensar, nele)]"]


def test_an_error_handler_loses_only_the_faulty_doc(read):
    nlp = spacy.blank("fr")
    nlp.add_pipe("arc_relations", name="facts")
    refused = []
    nlp.set_error_handler(lambda name, _, docs, error: refused.append((name, docs[0].text)))
    first, second = read(CLITICS)
    assert list(nlp.pipe([first, "Sans arbre", second])) == [first, second]
    assert refused == [("facts", "Sans arbre")]
