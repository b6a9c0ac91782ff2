"""Finding a training config, and fitting it to a treebank."""

import configparser
import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from catalogue import RegistryError
from spacy import util
from spacy.language import DEFAULT_CONFIG_PATH
from thinc.api import Config, ConfigValidationError

from ..errors import InputError
from ..files import PathLike, files_in, read_lines
from ..treebank.reader import CONLLU_TYPES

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


def spacy_language(code: str) -> str:
    """`code` if spaCy knows the language, and otherwise its code for any language."""
    try:
        return util.get_lang_class(code).lang or code
    except ImportError:
        logger.warning(f"spaCy has no rules for the language {code!r}, so it is saved as 'xx'.")
        return "xx"


def by_treebank_size(path: Path | None, points: Sequence[Sequence[float]]) -> float:
    """A setting that depends on the number of words in the training data.

    `points` are (words, value) pairs. Between them the value is linear in the log of the words.
    """
    if path is None:
        raise InputError("the config needs the training data: set --paths.train")
    sizes, values = zip(*points, strict=True)
    value = np.interp(math.log1p(_count_words(path)), np.log1p(sizes), values)
    return round(value) if isinstance(values[0], int) else float(value)


def _count_words(path: Path) -> int:
    lines = (line for file in files_in(path, CONLLU_TYPES) for line in read_lines(file))
    return sum(line[0].isdigit() for line in lines)
