"""Setting up a training run: its config, its data, and the pipelines that it builds on."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from thinc.api import Config

from ..about import UD_MIRROR, UD_RELEASE
from ..doc.entities import expect_entities
from ..errors import InputError
from ..faults import FaultHandler
from ..files import DEFAULT_ENCODING, PathLike, files_in
from ..files.generated import is_within
from ..formats.doc_bins import TREEBANK_TYPES
from ..formats.lexicon_files import read_lexicon
from ..parser.heads.entities import EntityTagger
from ..parser.heads.lemmas import Lemmas
from ..pipeline.loading import load_pipeline
from ..pipeline.parser import ArcParser, has_own_recognizer
from ..subwords.source import model_credit, model_folder
from ..text.lexicon import LexiconEntry
from ..treebank.credit import read_credit
from ..treebank.splits import prepare_splits
from . import configs
from .credits import Credits
from .devices import choose_device, mixed_precision
from .global_state import restoring_global_state
from .loop import run_loop
from .run_folder import BEST, running_in
from .saving import read_calibration
from .treebanks import Treebank, check_is_no_treebank, find_treebanks, prepare_others

# The keys of [paths] that may name a folder of CoNLL-U files.
_FURTHER_DATA = {
    "silver": "silver data",
    "documents": "documents",
    "calibration": "calibration data",
}

logger = logging.getLogger("spacy_arcs")


@contextmanager
def _logging_each_message_once() -> Iterator[None]:
    """Drop repeated messages. A run lists its data in every epoch, and meets the same faults."""
    seen = set()

    def is_new(entry: logging.LogRecord) -> bool:
        message = entry.getMessage()
        if message in seen:
            return False
        seen.add(message)
        return True

    logger.addFilter(is_new)
    try:
        yield
    finally:
        logger.removeFilter(is_new)


@configs.explaining_config_errors()
@_logging_each_message_once()
@restoring_global_state()
def train(
    treebank: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    lang: str | None = None,
    config: PathLike | None = None,
    overrides: dict[str, Any] | None = None,
    base_model: str | None = None,
    vectors: str | None = None,
    lexicon: PathLike | None = None,
    release: str = UD_RELEASE,
    mirror: str = UD_MIRROR,
    gpu_id: int = -1,
    encoding: str = DEFAULT_ENCODING,
    on_fault: FaultHandler | None = None,
) -> Path:
    """Train on a treebank or a list of them, and return the folder of the best model.

    The arguments are those of `spacy-arcs train`. `overrides` replaces values of the config by
    their dotted names.
    """
    given = [treebank] if isinstance(treebank, str | os.PathLike) else list(treebank)
    check_is_no_treebank(output, given)
    output = Path(output)
    overrides = overrides or {}
    config = config or ("fine-tune" if base_model else "default")
    settings = configs.read_config(config, overrides)
    if settings.get("paths", {}).get("others"):
        raise InputError(
            "paths.others is for spacy train: here, name them after the first treebank"
        )
    first, *others = treebanks = find_treebanks(given, release, mirror)
    entries = read_lexicon(lexicon, encoding) if lexicon else []
    base = load_pipeline(base_model) if base_model else None
    if base:
        if vectors or any(key.startswith("components.") for key in overrides):
            raise InputError("a base model brings its own components and vectors: set neither")
        if is_within(str(base.path), output / BEST):
            raise InputError(f"{output / BEST} is the base model: write to another folder")
        lang = lang or settings["nlp"].get("lang") or configs.tuned_language(base, first.files)
    if vectors:
        configs.add_static_vectors(settings, vectors)
    configs.set_language(settings, lang, first.files)
    gpu_id = choose_device(settings, gpu_id)
    resolved = configs.with_defaults(settings).interpolate()
    donor_name = resolved["initialize"]["vectors"]
    donor = load_pipeline(donor_name) if donor_name else None

    pipelines = [Path(str(nlp.path)) for nlp in (base, donor) if nlp]
    credits = Credits()
    for source in treebanks:
        credits.add(read_credit(source.path))
    for folder in pipelines:
        credits.add_pipeline(folder)
    inputs = [config, *pipelines, *_data_files(treebanks, settings, overrides, output)]
    if lexicon:
        inputs.append(lexicon)
    for name in configs.subword_models(resolved["components"]):
        credits.add(model_credit(name))
        inputs.append(model_folder(name))
    with running_in(output, inputs) as run:
        _, *held_out = prepare_splits(
            first.path, first.files, run.corpus, encoding=encoding, on_fault=on_fault
        )
        for split in "train", "dev":
            if f"paths.{split}" not in overrides:
                settings.setdefault("paths", {})[split] = str(run.corpus / f"{split}.conllu")
        if others:
            held_out.append(Path(settings["paths"]["dev"]))  # which an override may have replaced
            paths = prepare_others(
                others, held_out, run.corpus, encoding=encoding, on_fault=on_fault
            )
            configs.add_other_treebanks(settings, paths)
        if base:
            configs.start_from(settings, base, run.scratch)
        if donor:
            configs.fit_vectors_to_language(settings, donor, run.scratch)
        nlp = init_nlp(settings, use_gpu=gpu_id)
        # A fault in these files would otherwise end the run when it first saves a model.
        read_calibration(nlp, nlp.config.interpolate()["paths"].get("calibration"))
        if entries:
            _add_lexicon(nlp, entries)
        if not has_own_recognizer(nlp):
            expect_entities(nlp.vocab)  # a parser from a base model is not initialized
        with mixed_precision(nlp):
            run_loop(nlp, run, credits)
        _warn_of_lost_entities(nlp)
    return output / BEST


def _add_lexicon(nlp: Language, entries: list[LexiconEntry]) -> None:
    """Give each parser the lexicon. One from a base model is not initialized, so no config can."""
    for _, component in nlp.pipeline:
        if isinstance(component, ArcParser):
            component.inventory.head(Lemmas).add_lexicon(entries)


def _warn_of_lost_entities(nlp: Language) -> None:
    for _, component in nlp.pipeline:
        if isinstance(component, ArcParser) and component.inventory.head(EntityTagger).is_stale:
            logger.warning(
                "The new model finds no entities, since the training data has none. To keep them, "
                "first add them to the data with: spacy-arcs parse --keep-trees --entities"
            )


def _data_files(
    treebanks: list[Treebank], settings: Config, overrides: dict[str, Any], output: Path
) -> list[PathLike]:
    """List what training reads. A folder's files count one by one, since any may be a link."""
    found: list[PathLike] = []
    for treebank in treebanks:
        found += [treebank.path, *chain(*treebank.files.values())]
    paths = settings.get("paths", {})
    for name, description in _FURTHER_DATA.items():
        if data := paths.get(name):
            if is_within(output, Path(data)):
                raise InputError(f"{output} would be read as {description}: keep it outside {data}")
            found += files_in(data, TREEBANK_TYPES)
    # Any other setting may name a file too.
    other_paths = [path for name, path in paths.items() if name not in ("train", "dev")]
    for value in [*overrides.values(), *other_paths]:
        if isinstance(value, str) and os.path.lexists(value):
            found.append(value)
    return found
