"""Training a pipeline on a treebank, around spaCy's own loop."""

import gc
import logging
import sys
from pathlib import Path
from typing import Any

import srsly
from spacy import util
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from thinc.api import fix_random_seed

from ..errors import InputError
from ..files import DEFAULT_ENCODING, PathLike, replacing
from ..treebank.reader import FaultHandler
from ..treebank.splits import guess_language, prepare_splits
from .configs import explaining_config_errors, read_config, spacy_language

logger = logging.getLogger("spacy_arcs")


@explaining_config_errors()
def train(
    treebank: PathLike,
    output: PathLike,
    *,
    lang: str | None = None,
    config: PathLike = "default",
    overrides: dict[str, Any] | None = None,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> Path:
    """Train on a folder of CoNLL-U files, and return the folder of the best model.

    `overrides` replaces values of the config by their dotted names, as in `spacy train`.
    """
    output = Path(output)
    overrides = {
        "paths.train": str(output / "corpus" / "train.conllu"),
        "paths.dev": str(output / "corpus" / "dev.conllu"),
        **(overrides or {}),
    }
    settings = read_config(config, overrides)
    lang = lang or settings["nlp"]["lang"] or guess_language(treebank)
    if lang is None:
        raise InputError(f"{treebank}: the file names do not begin with a language: use --lang")
    settings["nlp"]["lang"] = spacy_language(lang)
    prepare_splits(treebank, output / "corpus", encoding=encoding, on_fault=on_fault)
    _run(init_nlp(settings), output)
    return output / "model-best"


def _run(nlp: Language, output: Path) -> None:
    """As `spacy.training.loop.train`, which however deletes the best model before it replaces it,
    and keeps no history.
    """
    config = nlp.config.interpolate()
    if config["training"]["seed"] is not None:
        fix_random_seed(config["training"]["seed"])
    T = util.registry.resolve(config["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = util.resolve_dot_names(config, [T["train_corpus"], T["dev_corpus"]])
    dev_examples = list(dev_corpus(nlp))
    optimizer, frozen = T["optimizer"], T["frozen_components"]
    steps = loop.train_while_improving(
        nlp,
        optimizer,
        loop.create_train_batches(nlp, train_corpus, T["batcher"], T["max_epochs"]),
        loop.create_evaluation_callback(nlp, lambda _: dev_examples, T["score_weights"]),
        dropout=T["dropout"],
        accumulate_gradient=T["accumulate_gradient"],
        patience=T["patience"],
        max_steps=T["max_steps"],
        eval_frequency=T["eval_frequency"],
        exclude=frozen,
        annotating_components=T["annotating_components"],
        before_update=T["before_update"],
    )
    before_to_disk = loop.create_before_to_disk_callback(T["before_to_disk"])
    with nlp.select_pipes(disable=frozen):
        log_step, close_log = T["logger"](nlp, sys.stderr, sys.stderr)
    history = []
    try:
        for _, info, is_best in steps:
            if is_best is not None:
                scores = {k: v for k, v in info["other_scores"].items() if isinstance(v, float)}
                history.append({key: info[key] for key in ("step", "epoch", "words")} | scores)
                with replacing(output / "history.json") as draft:
                    srsly.write_json(draft, history)
            if is_best:
                with nlp.select_pipes(disable=frozen):
                    loop.update_meta(T, nlp, info)
                with nlp.use_params(optimizer.averages), replacing(output / "model-best") as draft:
                    before_to_disk(nlp).to_disk(draft)
            log_step(None if is_best is None else info)
            if info["step"] == 0:
                gc.freeze()  # or every full collection would walk all the examples
    finally:
        gc.unfreeze()
        close_log()
