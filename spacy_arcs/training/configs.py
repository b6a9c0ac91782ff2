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
import spacy
from catalogue import RegistryError
from spacy import util
from spacy.language import DEFAULT_CONFIG_PATH, Language
from thinc.api import Config, ConfigValidationError

from ..errors import InputError
from ..files import PathLike, file_type, files_in, read_lines
from ..formats.doc_bins import DOC_BIN_TYPE, TREEBANK_TYPES, read_doc_bin
from ..parser import subword_vectors
from ..pipeline.loading import load_pipeline
from ..subwords.source import model_folder
from ..treebank.splits import SplitFiles, guess_language

_PACKAGE = Path(__file__).resolve().parent.parent
# A clone has project.yml and the configs beside the package, and a wheel has them inside it.
SHIPPED_FILES = _PACKAGE if (_PACKAGE / "project.yml").exists() else _PACKAGE.parent
CONFIG_FOLDER = SHIPPED_FILES / "configs"
_FIXED_SECTIONS = ("paths", "system", "nlp", "training", "initialize")

logger = logging.getLogger("spacy_arcs")


def read_config(name: PathLike, overrides: dict[str, Any]) -> Config:
    """Read one of our configs by name, or a file, and replace values by their dotted names."""
    shipped = {path.stem: path for path in sorted(CONFIG_FOLDER.glob("*.cfg"))}
    path = shipped.get(str(name), Path(name))
    if not path.is_file():
        raise InputError(f"the config {name} is neither a file nor one of: {', '.join(shipped)}")
    # spaCy would refuse a misspelt argument of a registered function, but not other settings.
    known = with_defaults(util.load_config(path))
    for key in overrides:
        section, _, setting = key.partition(".")
        if section in _FIXED_SECTIONS and setting.split(".")[0] not in known[section]:
            raise InputError(f"--{key} is no setting; [{section}] has {', '.join(known[section])}")
    return util.load_config(path, overrides=overrides)


def with_defaults(config: Config) -> Config:
    """Copy a config, with spaCy's defaults for the settings that it leaves out."""
    return util.load_config(DEFAULT_CONFIG_PATH).merge(config)


@contextmanager
def explaining_config_errors() -> Iterator[None]:
    """Turn the errors of a faulty config into a brief `InputError`."""
    try:
        yield
    except ConfigValidationError as error:
        brief = ConfigValidationError.from_error(error, show_config=False)
        raise InputError(brief.text.strip()) from None
    except (configparser.Error, RegistryError) as error:
        raise InputError(f"the config is faulty: {error}") from None


def set_language(config: Config, code: str | None, files: SplitFiles) -> None:
    """Use `code`, or else the config's language, or else that of the treebank's file names."""
    code = code or config["nlp"].get("lang") or guess_language(files)
    if code is None:
        names = ", ".join(map(str, files["train"]))
        raise InputError(f"{names}: the file names do not begin with one language: use --lang")
    try:
        config["nlp"]["lang"] = util.get_lang_class(code).lang
    except ImportError:
        logger.warning(f"spaCy has no rules for the language {code!r}, so it is saved as 'xx'.")
        config["nlp"]["lang"] = "xx"


def tuned_language(base: Language, files: SplitFiles) -> str:
    """Choose the language of the treebank's file names if they give one, or else the base's.

    A name such as my_train.conllu gives none.
    """
    code = guess_language(files)
    if code is None:
        return str(base.lang)
    if all("-ud-" in path.name for path in files["train"]):
        return code
    try:
        util.get_lang_class(code)
    except ImportError:
        return str(base.lang)
    return code


def start_from(config: Config, base: Language, scratch: Path) -> None:
    """Take the whole pipeline from `base`, with all but its `arc_parser` frozen."""
    parsers = [name for name in base.pipe_names if base.get_pipe_meta(name).factory == "arc_parser"]
    if not parsers:
        raise InputError(f"{base.path} has no arc_parser to fine-tune: it holds {base.pipe_names}")
    source = str(base.path)
    lang = config["nlp"]["lang"]
    if lang != base.lang:
        # spaCy sources components only from a pipeline of the same language.
        logger.warning(f"The base model's language is {base.lang!r}; the new one's is {lang!r}.")
        relabelled = load_pipeline(source, config={"nlp": {"lang": lang}})
        source = str(scratch / "base")
        relabelled.to_disk(source)
    config["components"] = {name: {"source": source} for name in base.pipe_names}
    for name in parsers:
        if "Listener" in base.get_pipe_config(name)["model"]["tok2vec"]["@architectures"]:
            config["components"][name]["replace_listeners"] = ["model.tok2vec"]
    config["training"]["frozen_components"] = [n for n in base.pipe_names if n not in parsers]
    config["nlp"]["pipeline"] = list(base.pipe_names)
    initialize = config.setdefault("initialize", {})
    initialize["before_init"] = {"@callbacks": "spacy.copy_from_base_model.v1", "vocab": source}
    if lang == base.lang:
        config["nlp"]["tokenizer"] = base.config["nlp"]["tokenizer"]
        initialize["before_init"]["tokenizer"] = source
    else:
        config["nlp"]["tokenizer"] = {"@tokenizers": "spacy_arcs.Tokenizer.v1"}
        initialize["tokenizer"] = {"path": config["paths"]["train"]}


def add_static_vectors(config: Config, name: str) -> None:
    """Make the encoder read a spaCy pipeline's static vectors, or a model's subword embeddings."""
    encoder = config["components"].get("arc_parser", {}).get("model", {}).get("tok2vec", {})
    is_ours = encoder.get("@architectures") == "spacy_arcs.GatedScanEncoder.v1"
    if not is_ours or encoder.get("pretrained"):
        raise InputError("--vectors needs a config whose encoder has no pretrained part yet")
    if not _is_pipeline(name):
        folder = model_folder(name)
        paths = config.setdefault("paths", {})
        paths["subwords"] = str(folder.resolve()) if Path(name).is_dir() else str(name)
        encoder["pretrained"] = {
            "@architectures": subword_vectors.ARCHITECTURE,
            "name": "${paths.subwords}",
        }
        return
    donor = load_pipeline(name)
    if not donor.vocab.vectors.size:
        raise InputError(f"the pipeline {name} has no static vectors")
    encoder["pretrained"] = {"@architectures": "spacy_arcs.StaticVectors.v1"}
    config.setdefault("initialize", {})["vectors"] = str(donor.path)


def _is_pipeline(name: str) -> bool:
    """Tell a spaCy pipeline from a language model, whose name on the hub has a slash or a dash."""
    if Path(name).is_dir() and not util.is_package(name):
        return Path(name, "meta.json").exists()
    return util.is_package(name) or name.isidentifier()


def subword_models(section: dict[str, Any]) -> Iterator[str]:
    """Yield the name of each model whose subword embeddings a section of a config asks for."""
    if section.get("@architectures") == subword_vectors.ARCHITECTURE and section.get("name"):
        yield section["name"]
    for value in section.values():
        if isinstance(value, dict):
            yield from subword_models(value)


def add_lexicon(config: Config, path: PathLike) -> None:
    """Make the parser read a lexicon when it is initialized."""
    components = config.setdefault("initialize", {}).setdefault("components", {})
    components.setdefault("arc_parser", {})["lexicon"] = str(path)


def add_other_treebanks(config: Config, paths: Sequence[Path]) -> None:
    """Make the config's reader read these after its treebank, and its settings by size count them.

    A config of the user's own need not provide for them.
    """
    reader = util.dot_to_object(config, with_defaults(config)["training"]["train_corpus"])
    if reader.get("@readers") != "spacy_arcs.ConlluCorpus.v1":
        raise InputError("several treebanks need a config that reads by spacy_arcs.ConlluCorpus.v1")
    config["paths"]["others"] = list(map(str, paths))
    reader["others"] = "${paths.others}"
    for keys, value in list(util.walk_dict(config)):
        if value == "spacy_arcs.ByTreebankSize.v1":
            util.dot_to_object(config, ".".join(keys[:-1]))["others"] = "${paths.others}"


def fit_vectors_to_language(config: Config, donor: Language, scratch: Path) -> None:
    """Pass the vectors through a pipeline of the config's language, as spaCy takes no other."""
    if donor.lang != config["nlp"]["lang"]:
        # spaCy's own tokenizers for some languages need further packages.
        tokenizer = {"@tokenizers": "spacy_arcs.Tokenizer.v1"}
        carrier = spacy.blank(config["nlp"]["lang"], config={"nlp": {"tokenizer": tokenizer}})
        carrier.vocab.vectors = donor.vocab.vectors
        carrier.to_disk(scratch / "vectors")
        config.setdefault("initialize", {})["vectors"] = str(scratch / "vectors")


def by_treebank_size(
    path: Path | None,
    points: Sequence[Sequence[float]],
    silver: Path | None = None,
    others: list[Path] | Path | None = None,
) -> float:
    """Work out a setting from the number of words in the training data, of every kind.

    `points` are (words, value) pairs. Between them the value is linear in the log of the words.
    """
    if path is None:
        raise InputError("the config needs the training data: set --paths.train")
    n_words = sum(map(count_words, [path, *listed(silver), *listed(others)]))
    sizes, values = zip(*points, strict=True)
    value = np.interp(math.log1p(n_words), np.log1p(sizes), values)
    return round(value) if isinstance(values[0], int) else float(value)


def listed(paths: list[Path] | Path | None) -> list[Path]:
    """Make a list of a setting that may name no path, one, or several."""
    if isinstance(paths, list):
        return paths
    return [paths] if paths else []


def count_words(path: Path) -> int:
    """Count closely enough for a setting: range lines and empty nodes count too."""
    files = map(Path, files_in(path, TREEBANK_TYPES))
    return sum(_count_in_file(file, file.stat().st_mtime_ns) for file in files)


@cache
def _count_in_file(file: Path, modified: int) -> int:
    """Count once for each version of a file, though spaCy resolves a setting several times."""
    if file_type(file) == DOC_BIN_TYPE:
        return sum(map(len, read_doc_bin(file).tokens))
    return sum(line[0].isdigit() for line in read_lines(file))
