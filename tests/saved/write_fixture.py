"""Write the folder for the present format, by opening that of format 1 and saving it all anew.

    python tests/saved/write_fixture.py

It refuses to replace a folder, since that of a released format must never change.
"""

import shutil
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_arcs import constrain, read_conllu
from spacy_arcs.parser.saving import MODEL_FORMAT

PLUS = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC TOY:NE
# sent_id = 1
# text = Owls hunt
1\tOwls\towl\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\tB-BIRD
2\thunt\thunt\tVERB\tVBP\t_\t0\troot\t_\t_\t*

"""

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
