"""Learn the bundled pipeline's lemma table anew, and leave its weights as they are.

python scripts/rebuild_lemmas.py UD_English-EWT/en_ewt-ud-train.conllu
"""

import sys
from pathlib import Path

import spacy

from spacy_arcs.parser.heads.lemmas import Lemmas
from spacy_arcs.parser.inventory import Inventory
from spacy_arcs.parser.survey import survey_examples
from spacy_arcs.training.examples import ConlluCorpus

BUNDLE = Path(__file__).parent.parent / "spacy_arcs" / "pretrained" / "en"

nlp = spacy.load(BUNDLE)
survey = survey_examples(ConlluCorpus(Path(sys.argv[1]))(nlp), count_lifted=False)
learned = Inventory()
learned.add_words(survey.words.take())
parser = nlp.get_pipe("arc_parser")
parser.inventory.heads[Lemmas.name] = learned.head(Lemmas)
parser.to_disk(BUNDLE / "arc_parser", exclude=["vocab"])
