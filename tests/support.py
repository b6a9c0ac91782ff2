"""Helpers and sample sentences for all the tests. The sentences were written for this project."""

import io
import multiprocessing
import subprocess
import sys
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import spacy
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example
from udtools.validator import Validator

from spacy_arcs.layers.optimizer import make_adamw
from spacy_arcs.transitions.scoring import MoveWeights
from spacy_arcs.transitions.state import N_MOVES, N_SLOTS
from spacy_arcs.trees import ROOT

PROJECT = Path(__file__).parent.parent
START_METHODS = sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})

SMALL_ENCODER = {
    "@architectures": "spacy_arcs.GatedScanEncoder.v1",
    "width": 32,
    "depth": 2,
    "embed_width": 16,
    "piece_rows": 500,
}


def conllu(text):
    """CoNLL-U from indented rows whose columns are spaced out. "~" is a space inside a value."""
    lines = [line.strip() for line in text.strip().split("\n")]
    rows = [x if x[:1] in "#" else "\t".join(x.split()).replace("~", " ") for x in lines]
    return "\n".join(rows) + "\n\n"


ENGLISH = conllu("""
    # newdoc id = owls
    # note = a = b
    # sent_id = owls-1
    # text = Owls don't sing.
    1   Owls  owl  NOUN  NNS Number=Plur  4 nsubj  4:nsubj  _
    2-3 don't _    _     _   _            _ _      _        _
    2   do    do   AUX   VBP VerbForm=Fin 4 aux    4:aux    _
    3   n't   not  PART  RB  Polarity=Neg 4 advmod 4:advmod _
    4   sing  sing VERB  VB  VerbForm=Inf 0 root   0:root   SpaceAfter=No
    5   .     .    PUNCT .   _            4 punct  4:punct  _

    # sent_id = owls-2
    # valueless
    # valueless
    # text = Two hunt and one too
    1   Two  two  NUM   CD  Number=Plur|NumType=Card 2 nsubj  2:nsubj    Gloss=a=b
    2   hunt hunt VERB  VBP VerbForm=Fin             0 root   0:root     _
    3   and  and  CCONJ CC  _                        4 cc     4.1:cc     _
    4   one  one  NUM   CD  NumType=Card             2 conj   4.1:nsubj  _
    4.1 hunt hunt VERB  VBZ _                        _ _      2:conj:and CopyOf=2
    5   too  too  ADV   RB  _                        4 orphan 4.1:advmod _
""")

FRENCH = conllu("""
    # sent_id = port
    # text = Il va au port.
    1   Il   il    PRON  _ Person=3    2 nsubj _ _
    2   va   aller VERB  _ Mood=Ind    0 root  _ _
    3-4 au   _     _     _ _           _ _     _ _
    3   à    à     ADP   _ _           5 case  _ _
    4   le   le    DET   _ Gender=Masc 5 det   _ _
    5   port port  NOUN  _ Gender=Masc 2 obl   _ SpaceAfter=No
    6   .    .     PUNCT _ _           2 punct _ _

    # sent_id = pain
    # text = Le prix du pain.
    1   Le   le   DET   _ Gender=Masc 2 det   _ _
    2   prix prix NOUN  _ Gender=Masc 0 root  _ _
    3-4 du   _    _     _ _           _ _     _ _
    3   de   de   ADP   _ _           5 case  _ _
    4   le   le   DET   _ Gender=Masc 5 det   _ _
    5   pain pain NOUN  _ Gender=Masc 2 nmod  _ SpaceAfter=No
    6   .    .    PUNCT _ _           2 punct _ _
""")

# "à" is one letter and two words; "mesmo" hangs from the lesser word of "nele".
PORTUGUESE = conllu("""
    # text = Ela vai à praia
    1   Ela   ela   PRON _ _ 2 nsubj _ _
    2   vai   ir    VERB _ _ 0 root  _ _
    3-4 à     _     _    _ _ _ _     _ _
    3   a     a     ADP  _ _ 5 case  _ _
    4   a     o     DET  _ _ 5 det   _ _
    5   praia praia NOUN _ _ 2 obl   _ _

    # text = Pensa mesmo nele
    1   Pensa pensar VERB _ _ 0 root   _ _
    2   mesmo mesmo  ADV  _ _ 3 advmod _ _
    3-4 nele  _      _    _ _ _ _      _ _
    3   em    em     ADP  _ _ 4 case   _ _
    4   ele   ele    PRON _ _ 1 obl    _ _
""")

# (words, heads, relations). The first has a crossing arc; the second a rare label.
TREES = [
    ("A man came who sang", [1, 2, 2, 4, 1], "det nsubj ROOT nsubj acl:relcl"),
    ("Mira , sit down", [2, 0, 2, 2], "vocative punct ROOT compound:prt"),
    ("Ships sail . Rain fell .", [1, 1, 1, 4, 4, 4], "nsubj ROOT punct nsubj ROOT punct"),
]


def make_examples(vocab, trees=TREES):
    return [
        Example(
            Doc(vocab, words.split()), Doc(vocab, words.split(), heads=heads, deps=deps.split())
        )
        for words, heads, deps in trees
    ]


def small_pipeline(lang="en", encoder=SMALL_ENCODER, **config):
    nlp = spacy.blank(lang)
    model = {"@architectures": "spacy_arcs.ArcParser.v1", "tok2vec": encoder}
    nlp.add_pipe("arc_parser", config={"model": model, **config})
    return nlp


def fit(nlp, examples, steps=120, initialize=True, rate=0.01, **options):
    if initialize:
        nlp.initialize(lambda: examples)
    optimizer = make_adamw(rate)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer, **options)
    return nlp


def arcs(doc):
    return [(token.head.i, token.dep_) for token in doc]


def analysis(doc):
    return [(t.text, t.head.i, t.dep_, t.pos_, t.tag_, str(t.morph), t.is_sent_start) for t in doc]


def run(*arguments, stdin=b"", **options):
    """Run the command line as a user would."""
    command = [sys.executable, "-m", "spacy_arcs", *map(str, arguments)]
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    result = subprocess.run(command, input=stdin, capture_output=True, **options)
    result.out, result.err = result.stdout.decode(errors="replace"), result.stderr.decode()
    return result


def assert_valid(conllu):
    """The text, or the file at this path, passes the official validator at level 2."""
    text = conllu.read_text("utf-8") if isinstance(conllu, Path) else conllu
    report = io.StringIO()
    validator = Validator(lang="en", level=2, output=report)
    assert validator.validate_file_handle(io.StringIO(text, newline="\n")).passed(), (
        report.getvalue()
    )


def is_one_tree(heads):
    """Written apart from the package's own checks, to serve as their reference."""
    reached = {ROOT}
    while more := {word for word, head in enumerate(heads) if head in reached} - reached:
        reached |= more
    return list(heads).count(ROOT) == 1 and len(reached) == len(heads) + 1


def is_projective(heads):
    spans = [sorted(arc) for arc in enumerate(heads)]
    return not any(a < c < b < d for a, b in spans for c, d in spans)


def all_trees(n_words):
    candidates = product(range(ROOT, n_words), repeat=n_words)
    return [heads for heads in candidates if is_one_tree(heads)]


@st.composite
def trees(draw, min_words=1, max_words=25):
    order = draw(st.permutations(range(draw(st.integers(min_words, max_words)))))
    heads = [ROOT] * len(order)
    for rank, word in enumerate(order[1:], 1):
        heads[word] = order[draw(st.integers(0, rank - 1))]
    return heads


def random_weights(n_words, seed=0):
    random = np.random.default_rng(seed)
    shapes = (n_words + 2, N_SLOTS, 8), (N_MOVES, 8), (N_MOVES,)
    return MoveWeights(*(random.standard_normal(shape, np.float32) for shape in shapes))


def clone(record):
    return np.array([record], record.dtype)[0]


def moves_in(mask):
    return [move for move in range(N_MOVES) if mask >> move & 1]


def assert_well_formed(doc):
    """Every sentence is one labelled tree, in which whitespace is only ever a leaf."""
    starts = [token.i for token in doc if token.is_sent_start]
    assert starts[:1] == [0][: len(doc)]
    for first, stop in pairwise([*starts, len(doc)]):
        sentence = doc[first:stop]
        assert is_one_tree([ROOT if t.head == t else t.head.i - first for t in sentence])
        for token in sentence:
            assert token.dep_
            assert (token.dep_ == "ROOT") == (token.head == token)
            assert not token.head.is_space or doc.text.isspace()
