"""Training a pipeline on a treebank, around spaCy's own loop."""

import math
import os
import sys
from pathlib import Path
from typing import Any

import srsly
from spacy import util
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from thinc.api import Config, fix_random_seed
from tqdm import tqdm
from tqdm.contrib import DummyTqdmFile

from ..errors import InputError
from ..faults import FaultHandler
from ..files import DEFAULT_ENCODING, PathLike, files_in, replacing
from ..files.generated import is_within
from ..formats.doc_bins import TREEBANK_TYPES
from ..pipeline.loading import load_pipeline
from ..treebank.credit import read_credit
from ..treebank.splits import SplitFiles, find_files, prepare_splits
from . import configs
from .callbacks import round_and_prepare
from .devices import choose_device, mixed_precision
from .global_state import restoring_global_state
from .run_folder import BEST, Run, running_in
from .saving import prepare_to_save
from .sources import Sources


@configs.explaining_config_errors()
@restoring_global_state()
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
    output, overrides = Path(output), overrides or {}
    config = config or ("fine-tune" if base_model else "default")
    settings = configs.read_config(config, overrides)
    files = find_files(treebank)
    base = load_pipeline(base_model) if base_model else None
    if base:
        if vectors or any(key.startswith("components.") for key in overrides):
            raise InputError("a base model brings its own components and vectors: set neither")
        if is_within(str(base.path), output / BEST):
            raise InputError(f"{output / BEST} is the base model: write to another folder")
        lang = lang or settings["nlp"]["lang"] or configs.tuned_language(base, files)
    if vectors:
        configs.add_static_vectors(settings, vectors)
    configs.set_language(settings, lang, files)
    gpu_id = choose_device(settings, gpu_id)
    donor_name = settings.interpolate().get("initialize", {}).get("vectors")
    donor = load_pipeline(donor_name) if donor_name else None

    pipelines = [Path(str(nlp.path)) for nlp in (base, donor) if nlp]
    sources = Sources()
    sources.add(read_credit(treebank))
    for folder in pipelines:
        sources.add_pipeline(folder)
    inputs = [treebank, config, *pipelines, *_data_files(files, settings, overrides, output)]
    with running_in(output, inputs) as run:
        prepare_splits(treebank, files, run.corpus, encoding=encoding, on_fault=on_fault)
        for split in "train", "dev":
            if f"paths.{split}" not in overrides:
                settings.setdefault("paths", {})[split] = str(run.corpus / f"{split}.conllu")
        if base:
            configs.start_from(settings, base, run.scratch)
        if donor:
            configs.fit_vectors_to_language(settings, donor, run.scratch)
        nlp = init_nlp(settings, use_gpu=gpu_id)
        with mixed_precision(nlp):
            _run(nlp, run, sources)
    return output / BEST


def _data_files(
    files: SplitFiles, settings: Config, overrides: dict[str, Any], output: Path
) -> list[PathLike]:
    """List what training reads. A folder's files count one by one, since any may be a link."""
    found: list[PathLike] = [path for paths in files.values() for path in paths]
    paths = settings.get("paths", {})
    if silver := paths.get("silver"):
        if is_within(output, Path(silver)):
            raise InputError(f"{output} would be read as silver data: keep it outside {silver}")
        found += files_in(silver, TREEBANK_TYPES)
    values = [*overrides.values(), *(paths[key] for key in paths.keys() - {"train", "dev"})]
    return [*found, *(x for x in values if isinstance(x, str) and os.path.lexists(x))]


def _run(nlp: Language, run: Run, sources: Sources) -> None:
    """Do as `spacy.training.loop.train`, which however deletes the best model before it replaces
    it, and keeps no history.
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
        srsly.write_json(run.history, history)
        # The model of step 0 has learned nothing.
        if (info["step"] or is_last) and info["score"] >= best_score:
            best_score = info["score"]
            with nlp.select_pipes(disable=frozen):
                loop.update_meta(T, nlp, info)
            with nlp.use_params(optimizer.averages), replacing(run.model) as draft:
                saved = before_to_disk(nlp)
                if T["before_to_disk"] is not round_and_prepare:
                    saved = prepare_to_save(saved)
                saved.meta.update(sources.to_meta())
                saved.to_disk(draft)
                sources.save_texts(draft)
        log_step(info)

    try:
        for _, info, _ in tqdm(steps, total=T["max_steps"] or None, leave=False, disable=None):
            if info["score"] is not None:
                checkpoint(info)
        if info["score"] is None or not info["step"]:
            with nlp.use_params(optimizer.averages):
                info["score"], info["other_scores"] = evaluate()
            checkpoint(info, is_last=True)
    finally:
        close_log()
