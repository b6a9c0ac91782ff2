"""Turning a trained pipeline into the bundled one."""

import shutil
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from spacy.language import Language
from spacy.util import load_model_from_config

import spacy_arcs
from spacy_arcs.doc.entities import expect_entities
from spacy_arcs.files import replacing
from spacy_arcs.parser.heads.lemmas import Lemmas
from spacy_arcs.parser.heads.tags import Tags
from spacy_arcs.parser.labels import GoldWord
from spacy_arcs.parser.survey import survey_examples
from spacy_arcs.pipeline.loading import load_parser
from spacy_arcs.pipeline.tokenizer import ArcTokenizer
from spacy_arcs.training.examples import ConlluCorpus

from .calibration import TeacherLabels, calibrate
from .lemmas import Sources, learn_lemmas

BUNDLE = Path(__file__).parents[2] / "spacy_arcs" / "pretrained" / "en"
_LEAST_SHARE = 0.002


def write_bundle(
    model: Path,
    corpus: Path,
    tokenizer: ArcTokenizer,
    sources: Sources,
    teacher_labels: TeacherLabels | None,
    output: Path,
) -> None:
    """Write the model with the English tokenizer and lemmas. A card in `output` is kept."""
    trained = load_parser(str(model))
    inventory = trained.get_pipe("arc_parser").inventory
    gold = survey_examples(ConlluCorpus(corpus / "train.conllu")(trained), count_lifted=False)
    words = gold.words.take()
    # The teacher's tags have combinations that the treebank never has.
    inventory.head(Tags).keep_combinations(_with_usual_tags(words))
    calibrate(trained, corpus / "dev.conllu", teacher_labels)
    inventory.heads[Lemmas.name] = learn_lemmas(words, sources)
    trained.tokenizer = tokenizer

    with replacing(output) as draft:
        if output.exists():
            shutil.copytree(output, draft)
        _fresh_copy(trained).to_disk(draft)
        shutil.copyfile(BUNDLE / "LICENSE", draft / "LICENSE")
        # A pipeline that is trained from this one inherits the texts in this file.
        (draft / "LICENSES_SOURCES").write_text(sources.licences, "utf-8")


def _with_usual_tags(words: Mapping[GoldWord, int]) -> list[GoldWord]:
    """Leave out each XPOS that a UPOS hardly ever has.

    Its score is noise, which wins where a user sets that UPOS.
    """
    upos_counts, pair_counts = Counter(), Counter()
    for word, count in words.items():
        upos_counts[word.upos] += count
        pair_counts[word.upos, word.xpos] += count
    return [x for x in words if pair_counts[x.upos, x.xpos] >= _LEAST_SHARE * upos_counts[x.upos]]


def _fresh_copy(trained: Language) -> Language:
    """Copy a pipeline without its paths, and without the words that it has read."""
    config = trained.config.copy()
    config["paths"] = dict.fromkeys(config["paths"])
    nlp = load_model_from_config(config)
    left_out = ["vocab", "meta", "config"]
    nlp.from_bytes(trained.to_bytes(exclude=left_out), exclude=left_out)
    expect_entities(nlp.vocab)
    nlp.meta.update(
        name="arcs",
        version=spacy_arcs.__version__,
        description="The English pipeline of spacy-arcs. README.md is its model card.",
        license="CC BY-SA 4.0",
        spacy_version=">=3.8.3,<3.9.0",
    )
    return nlp
