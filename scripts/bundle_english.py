"""Make a trained pipeline the bundled one.

python scripts/bundle_english.py OUT_DIR
"""

import sys
from collections import Counter
from pathlib import Path

import spacy

import spacy_arcs
from spacy_arcs.parser.heads.tags import Tags
from spacy_arcs.parser.survey import survey_examples
from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.training.saving import calibrate

BUNDLE = Path(__file__).parent.parent / "spacy_arcs" / "pretrained" / "en"
LEAST_SHARE = 0.002

trained = spacy.load(Path(sys.argv[1], "model-best"))
# The silver data's teacher chose each tag on its own, which makes many impossible combinations.
gold = survey_examples(
    ConlluCorpus(Path(sys.argv[1], "corpus", "train.conllu"))(trained), count_lifted=False
)
words = gold.words.take()
# The score of an XPOS that a UPOS hardly ever has is noise, which wins where a user sets that UPOS.
upos_counts, pair_counts = Counter(), Counter()
for word, count in words.items():
    upos_counts[word.upos] += count
    pair_counts[word.upos, word.xpos] += count
usual = [x for x in words if pair_counts[x.upos, x.xpos] >= LEAST_SHARE * upos_counts[x.upos]]
trained.get_pipe("arc_parser").inventory.head(Tags).keep_combinations(usual)
dev = ConlluCorpus(Path(sys.argv[1], "corpus", "dev.conllu"), known_starts=1.0)
calibrate(trained, list(dev(trained)))

config = trained.config.copy()
config["paths"] = dict.fromkeys(config["paths"])
# A fresh vocabulary, since the trained one holds every word of the training data.
nlp = spacy.util.load_model_from_config(config)
left_out = ["vocab", "meta", "config"]
nlp.from_bytes(trained.to_bytes(exclude=left_out), exclude=left_out)
nlp.meta.update(
    name="arcs",
    version=spacy_arcs.__version__,
    description="The English pipeline of spacy-arcs. README.md is its model card.",
    license="CC BY-SA 4.0",
    spacy_version=">=3.8.3,<3.9.0",
)
nlp.to_disk(BUNDLE)
