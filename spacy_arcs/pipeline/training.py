"""Training a pipeline on a treebank, around spaCy's own loop."""

import gc
import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy import util
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example, loop
from spacy.training.initialize import init_nlp
from thinc.api import fix_random_seed
from tqdm import tqdm
from tqdm.contrib import DummyTqdmFile

from ..errors import InputError
from ..files import DEFAULT_ENCODING, PathLike, replacing
from ..treebank.reader import FaultHandler
from ..treebank.splits import prepare_splits
from .configs import (
    add_static_vectors,
    explaining_config_errors,
    read_config,
    set_language,
    start_from,
)
from .devices import choose_device, mixed_precision
from .generated import generating
from .parser import ArcParser


@explaining_config_errors()
def train(
    treebank: PathLike,
    output: PathLike,
    *,
    lang: str | None = None,
    config: PathLike | None = None,
    overrides: dict[str, Any] | None = None,
    base_model: str | None = None,
    vectors: str | None = None,
    gpu_id: int = -1,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> Path:
    """Train on a folder of CoNLL-U files, and return the folder of the best model.

    The arguments are those of `spacy-arcs train`. `overrides` replaces values of the config by
    their dotted names.
    """
    output = Path(output)
    best = output / "model-best"
    if base_model and best.exists() and Path(base_model).resolve() == best.resolve():
        raise InputError(f"{best} is the base model: write to another folder")
    overrides = {
        "paths.train": str(output / "corpus" / "train.conllu"),
        "paths.dev": str(output / "corpus" / "dev.conllu"),
        **(overrides or {}),
    }
    settings = read_config(config or ("fine-tune" if base_model else "default"), overrides)
    if base_model:
        if vectors or any(key.startswith("components.") for key in overrides):
            raise InputError("a base model brings its own components and vectors: set neither")
        start_from(settings, base_model)
    if vectors:
        add_static_vectors(settings, vectors)
    set_language(settings, lang, treebank)
    gpu_id = choose_device(settings, gpu_id)
    with generating(output / "corpus", treebank) as corpus:
        prepare_splits(treebank, corpus, encoding=encoding, on_fault=on_fault)
    nlp = init_nlp(settings, use_gpu=gpu_id)
    with mixed_precision(settings):
        _run(nlp, output)
    return best


def calibrate(nlp: Language, examples: list[Example], skip: Sequence[str] = ()) -> None:
    """Calibrate each `arc_parser` on Docs as they reach it."""
    for place, (name, parser) in enumerate(nlp.pipeline):
        if isinstance(parser, ArcParser) and name not in skip:
            docs = nlp.pipe(
                (eg.predicted.copy() for eg in examples), disable=nlp.pipe_names[place:]
            )
            parser.calibrate(map(Example, docs, (eg.reference for eg in examples)))


def _run(nlp: Language, output: Path) -> None:
    """As `spacy.training.loop.train`, which however deletes the best model before it replaces it,
    and keeps no history.
    """
    config = nlp.config.interpolate()
    if config["training"]["seed"] is not None:
        fix_random_seed(config["training"]["seed"])
    T = util.registry.resolve(config["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = util.resolve_dot_names(config, [T["train_corpus"], T["dev_corpus"]])
    if T["eval_frequency"] < 1:
        raise InputError("training.eval_frequency must be 1 or more")
    dev_examples = list(dev_corpus(nlp))
    evaluate = loop.create_evaluation_callback(nlp, lambda _: dev_examples, T["score_weights"])
    optimizer, frozen = T["optimizer"], T["frozen_components"]
    steps = loop.train_while_improving(
        nlp,
        optimizer,
        loop.create_train_batches(nlp, train_corpus, T["batcher"], T["max_epochs"]),
        evaluate,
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
        log_step, close_log = T["logger"](nlp, DummyTqdmFile(sys.stderr), sys.stderr)
    history, best_score = [], -math.inf

    def checkpoint(info: dict[str, Any], *, is_last: bool = False) -> None:
        nonlocal best_score
        scores = {k: v for k, v in info["other_scores"].items() if isinstance(v, float)}
        history.append({key: info[key] for key in ("step", "epoch", "words")} | scores)
        with replacing(output / "history.json") as draft:
            srsly.write_json(draft, history)
        # The model of step 0 has learned nothing, and must not replace that of an earlier run.
        if (info["step"] or is_last) and info["score"] >= best_score:
            best_score = info["score"]
            with nlp.select_pipes(disable=frozen):
                loop.update_meta(T, nlp, info)
            with nlp.use_params(optimizer.averages), replacing(output / "model-best") as draft:
                calibrate(nlp, dev_examples, skip=frozen)
                before_to_disk(nlp).to_disk(draft)
        log_step(info)

    try:
        for _, info, _ in tqdm(steps, total=T["max_steps"] or None, leave=False, disable=None):
            if info["score"] is not None:
                checkpoint(info)
            if info["step"] == 0:
                gc.freeze()  # or every full collection would walk all the examples
        if info["score"] is None or not info["step"]:
            with nlp.use_params(optimizer.averages):
                info["score"], info["other_scores"] = evaluate()
            checkpoint(info, is_last=True)
    finally:
        gc.unfreeze()
        close_log()
