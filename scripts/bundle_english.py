"""Make a trained pipeline the bundled one.

python scripts/bundle_english.py OUT_DIR/model-best
"""

import sys
from pathlib import Path

import spacy

import spacy_arcs

BUNDLE = Path(__file__).parent.parent / "spacy_arcs" / "pretrained" / "en"

trained = spacy.load(sys.argv[1])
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
    spacy_version=">=3.8.7,<3.9.0",
)
nlp.to_disk(BUNDLE)
