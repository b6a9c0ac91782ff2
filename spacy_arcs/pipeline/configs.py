"""Finding a training config, and fitting it to a treebank."""

import configparser
import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from catalogue import RegistryError
from spacy import util
from spacy.language import DEFAULT_CONFIG_PATH
from thinc.api import Config, ConfigValidationError

from ..errors import InputError
from ..files import PathLike, file_type, files_in, read_lines
from ..treebank.splits import guess_language
from .doc_bins import DOC_BIN_TYPE, TREEBANK_TYPES, read_doc_bin
from .loading import load_pipeline

CONFIG_FOLDER = Path(__file__).parent.parent / "configs"
_FIXED_SECTIONS = ("paths", "system", "nlp", "training", "initialize")

logger = logging.getLogger("spacy_arcs")


def read_config(name: PathLike, overrides: dict[str, Any]) -> Config:
    """One of our configs by name, or a file, with values replaced by their dotted names."""
    shipped = {path.stem: path for path in sorted(CONFIG_FOLDER.glob("*.cfg"))}
    path = shipped.get(str(name), Path(name))
    if not path.is_file():
        raise InputError(f"the config {name} is neither a file nor one of: {', '.join(shipped)}")
    # spaCy would refuse a misspelt argument of a registered function, but not other settings.
    known = util.load_config(DEFAULT_CONFIG_PATH).merge(util.load_config(path))
    for key in overrides:
        section, _, setting = key.partition(".")
        if section in _FIXED_SECTIONS and setting.split(".")[0] not in known[section]:
            raise InputError(f"--{key} is no setting; [{section}] has {', '.join(known[section])}")
    return util.load_config(path, overrides=overrides)


@contextmanager
def explaining_config_errors() -> Iterator[None]:
    try:
        yield
    except ConfigValidationError as error:
        brief = ConfigValidationError.from_error(error, show_config=False)
        raise InputError(brief.text.strip()) from None
    except (configparser.Error, RegistryError) as error:
        raise InputError(f"the config is faulty: {error}") from None


def set_language(config: Config, code: str | None, treebank: PathLike) -> None:
    """Use `code`, or else the config's language, or else that of the treebank's file names."""
    code = code or config["nlp"]["lang"] or guess_language(treebank)
    if code is None:
        raise InputError(f"{treebank}: the file names do not begin with a language: use --lang")
    try:
        config["nlp"]["lang"] = util.get_lang_class(code).lang
    except ImportError:
        logger.warning(f"spaCy has no rules for the language {code!r}, so it is saved as 'xx'.")
        config["nlp"]["lang"] = "xx"


def start_from(config: Config, base_model: str) -> None:
    """Take the whole pipeline from `base_model`, with all but its `arc_parser` frozen."""
    base = load_pipeline(base_model)
    parsers = [name for name in base.pipe_names if base.get_pipe_meta(name).factory == "arc_parser"]
    if not parsers:
        raise InputError(f"{base_model} has no arc_parser to fine-tune: it holds {base.pipe_names}")
    source = str(base.path)
    config["components"] = {name: {"source": source} for name in base.pipe_names}
    for name in parsers:
        if "Listener" in base.get_pipe_config(name)["model"]["tok2vec"]["@architectures"]:
            config["components"][name]["replace_listeners"] = ["model.tok2vec"]
    config["training"]["frozen_components"] = [n for n in base.pipe_names if n not in parsers]
    config["nlp"].update({key: base.config["nlp"][key] for key in ("lang", "tokenizer")})
    config["nlp"]["pipeline"] = list(base.pipe_names)
    copy = {"@callbacks": "spacy.copy_from_base_model.v1", "tokenizer": source, "vocab": source}
    config.setdefault("initialize", {})["before_init"] = copy


def add_static_vectors(config: Config, pipeline: str) -> None:
    encoder = config["components"].get("arc_parser", {}).get("model", {}).get("tok2vec", {})
    if encoder.get("@architectures") != "spacy_arcs.GatedScanEncoder.v1" or encoder.get(
        "pretrained"
    ):
        raise InputError("--vectors needs a config whose encoder has no pretrained part yet")
    donor = load_pipeline(pipeline)
    if not donor.vocab.vectors.size:
        raise InputError(f"the pipeline {pipeline} has no static vectors")
    encoder["pretrained"] = {"@architectures": "spacy_arcs.StaticVectors.v1"}
    config.setdefault("initialize", {})["vectors"] = str(donor.path)


def by_treebank_size(
    path: Path | None, points: Sequence[Sequence[float]], silver: Path | None = None
) -> float:
    """A setting that depends on the number of words in the training data, silver included.

    `points` are (words, value) pairs. Between them the value is linear in the log of the words.
    """
    if path is None:
        raise InputError("the config needs the training data: set --paths.train")
    n_words = _count_words(path) + (_count_words(silver) if silver else 0)
    sizes, values = zip(*points, strict=True)
    value = np.interp(math.log1p(n_words), np.log1p(sizes), values)
    return round(value) if isinstance(values[0], int) else float(value)


def _count_words(path: Path) -> int:
    """Near enough for a setting: range lines and empty nodes count too."""
    files = map(Path, files_in(path, TREEBANK_TYPES))
    return sum(_count_in_file(file, file.stat().st_mtime_ns) for file in files)


@cache
def _count_in_file(file: Path, modified: int) -> int:
    """Cached, since spaCy resolves each setting several times."""
    if file_type(file) == DOC_BIN_TYPE:
        return sum(map(len, read_doc_bin(file).tokens))
    return sum(line[0].isdigit() for line in read_lines(file))
