"""The training loop.

It does as `spacy.training.loop.train`, which however keeps no history, and deletes the best model
before it has written the next.
"""

import math
import sys
from collections.abc import Callable
from typing import Any

import srsly
from spacy import util
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop as spacy_loop
from thinc.api import fix_random_seed
from tqdm import tqdm
from tqdm.contrib import DummyTqdmFile

from ..errors import InputError
from ..files import replacing
from .callbacks import round_and_prepare
from .credits import Credits
from .run_folder import RunFolder
from .saving import prepare_to_save

Settings = dict[str, Any]  # the config's [training] block, resolved
Report = dict[str, Any]  # what spaCy says of a step: its number, losses and any scores


def run_loop(nlp: Language, run: RunFolder, credits: Credits) -> None:
    """Train an initialized pipeline, and write its best model and its history to the run."""
    config = nlp.config.interpolate()
    if config["training"]["seed"] is not None:
        fix_random_seed(config["training"]["seed"])
    settings = util.registry.resolve(config["training"], schema=ConfigSchemaTraining)
    corpus_names = [settings["train_corpus"], settings["dev_corpus"]]
    train_corpus, dev_corpus = util.resolve_dot_names(config, corpus_names)
    if settings["eval_frequency"] < 1:
        raise InputError("training.eval_frequency must be 1 or more")
    dev_examples = list(dev_corpus(nlp))
    evaluate = spacy_loop.create_evaluation_callback(
        nlp, lambda _: dev_examples, settings["score_weights"]
    )
    steps = spacy_loop.train_while_improving(
        nlp,
        settings["optimizer"],
        spacy_loop.create_train_batches(
            nlp, train_corpus, settings["batcher"], settings["max_epochs"]
        ),
        evaluate,
        dropout=settings["dropout"],
        accumulate_gradient=settings["accumulate_gradient"],
        patience=settings["patience"],
        max_steps=settings["max_steps"],
        eval_frequency=settings["eval_frequency"],
        exclude=settings["frozen_components"],
        annotating_components=settings["annotating_components"],
        before_update=settings["before_update"],
    )
    with nlp.select_pipes(disable=settings["frozen_components"]):
        log_step, close_log = settings["logger"](nlp, DummyTqdmFile(sys.stderr), sys.stderr)
    checkpoints = _Checkpoints(nlp, settings, run, credits, log_step)
    try:
        total = settings["max_steps"] or None
        for _, report, _ in tqdm(steps, total=total, leave=False, disable=None):
            if report["score"] is not None:
                # The model of step 0 has learned nothing.
                checkpoints.add(report, may_be_best=report["step"] > 0)
        # The last step gets its chance to be the best, even between two evaluations.
        if report["score"] is None or report["step"] == 0:
            with nlp.use_params(settings["optimizer"].averages):
                report["score"], report["other_scores"] = evaluate()
            checkpoints.add(report, may_be_best=True)
    finally:
        close_log()


class _Checkpoints:
    """This notes each evaluation in the history and the log, and saves each best model."""

    def __init__(
        self,
        nlp: Language,
        settings: Settings,
        run: RunFolder,
        credits: Credits,
        log_step: Callable[[Report], None],
    ) -> None:
        self.nlp = nlp
        self.settings = settings
        self.run = run
        self.credits = credits
        self.log_step = log_step
        self.history: list[dict[str, float]] = []
        self.best_score = -math.inf

    def add(self, report: Report, *, may_be_best: bool) -> None:
        progress = {key: report[key] for key in ("step", "epoch", "words")}
        scores = {key: x for key, x in report["other_scores"].items() if isinstance(x, float)}
        self.history.append(progress | scores)
        srsly.write_json(self.run.history, self.history)
        if may_be_best and report["score"] >= self.best_score:
            self.best_score = report["score"]
            self._save(report)
        self.log_step(report)

    def _save(self, report: Report) -> None:
        nlp, settings = self.nlp, self.settings
        with nlp.select_pipes(disable=settings["frozen_components"]):
            spacy_loop.update_meta(settings, nlp, report)
        before_to_disk = spacy_loop.create_before_to_disk_callback(settings["before_to_disk"])
        with nlp.use_params(settings["optimizer"].averages), replacing(self.run.model) as draft:
            saved = before_to_disk(nlp)
            if settings["before_to_disk"] is not round_and_prepare:
                saved = prepare_to_save(saved)
            saved.meta.update(self.credits.to_meta())
            saved.to_disk(draft)
            self.credits.save_texts(draft)
