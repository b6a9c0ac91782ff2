"""Write the folder for the present format, by opening that of format 1 and saving it all anew.

    python tests/saved/write_fixture.py

What format 1 could not hold is in `plus.spacy`, and in a second pipeline, `deals`, with its Doc.
It refuses to replace a folder, since that of a released format must never change.
"""

import shutil
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from thinc.api import fix_random_seed

from spacy_arcs import constrain, read_conllu
from spacy_arcs.layers.optimizer import make_adamw
from spacy_arcs.layers.storage import round_for_saving
from spacy_arcs.parser.saving import MODEL_FORMAT

PLUS = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC TOY:NE
# sent_id = 1
# text = Owls hunt
1\tOwls\towl\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\tB-BIRD
2\thunt\thunt\tVERB\tVBP\t_\t0\troot\t_\t_\t*

"""

# Each word has its lemma, UPOS, head, label and entity tag.
DEALS = """\
Dravik  Dravik PROPN 1  nsubj B-ORG
bought  buy    VERB  1  ROOT  O
a       a      DET   3  det   O
stake   stake  NOUN  1  obj   O
in      in     ADP   5  case  O
Quorna  Quorna PROPN 3  nmod  B-ORG
on      on     ADP   7  case  O
Monday  Monday PROPN 1  obl   B-DATE
.       .      PUNCT 1  punct O
Mira    Mira   PROPN 11 nsubj B-PERSON
Holt    Holt   PROPN 9  flat  I-PERSON
bought  buy    VERB  11 ROOT  O
Lumeth  Lumeth PROPN 11 obj   B-ORG
.       .      PUNCT 11 punct O
Lumeth  Lumeth PROPN 15 nsubj B-ORG
bought  buy    VERB  15 ROOT  O
land    land   NOUN  15 obj   O
.       .      PUNCT 15 punct O
"""

TINY_MODEL = {
    "@architectures": "spacy_arcs.ArcParser.v1",
    "hidden_width": 16,
    "label_width": 16,
    "tok2vec": {
        "@architectures": "spacy_arcs.GatedScanEncoder.v1",
        "width": 16,
        "depth": 1,
        "embed_width": 16,
        "piece_rows": 100,
    },
}


def write_deals(folder):
    """Save a pipeline with entities, int8 tables and type filters, and a Doc that it parsed."""
    fix_random_seed(0)
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("arc_parser", config={"model": TINY_MODEL})
    rows = [line.split() for line in DEALS.splitlines()]
    words, lemmas, upos, heads, deps, ents = map(list, zip(*rows, strict=True))
    heads = [int(head) for head in heads]
    gold = Doc(nlp.vocab, words, lemmas=lemmas, pos=upos, heads=heads, deps=deps, ents=ents)
    examples = [Example(Doc(nlp.vocab, words), gold)]
    nlp.initialize(lambda: examples)
    optimizer = make_adamw(0.01)
    for _ in range(200):
        nlp.update(examples, sgd=optimizer)
    round_for_saving(parser.model)
    nlp.add_pipe("arc_relations", config={"subject_types": ["ORG"], "object_types": ["ORG"]})
    nlp.to_disk(folder / "deals")
    DocBin(docs=[nlp(gold.text)], store_user_data=True).to_disk(folder / "deals.spacy")


first = Path(__file__).parent / "1"
folder = first.with_name(str(MODEL_FORMAT))
folder.mkdir()

nlp = spacy.load(first / "pipeline")
nlp.to_disk(folder / "pipeline")

# The expected outputs are those of format 1, so the new folder must give the same.
for name in "parsed.conllu", "read.conllu":
    shutil.copy(first / name, folder / name)
text = next(DocBin().from_disk(first / "docs.spacy").get_docs(nlp.vocab)).text
parsed = nlp(constrain(nlp.make_doc(text), heads={0: 1}, labels={0: "nsubj"}))
read = read_conllu(folder / "read.conllu", nlp.vocab)
DocBin(docs=[parsed, *read], store_user_data=True).to_disk(folder / "docs.spacy")

(folder / "plus.conllu").write_bytes(PLUS.encode())
plus = read_conllu(folder / "plus.conllu", nlp.vocab)
DocBin(docs=plus, store_user_data=True).to_disk(folder / "plus.spacy")

write_deals(folder)
