"""What is saved of a pipeline in training: calibrated, and with nothing of the trainer's in it."""

import copy
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.strings import StringStore
from spacy.training import Example
from spacy.vocab import Vocab, create_vocab
from thinc.api import Config

from ..files import PathLike
from ..pipeline.loading import SplitPipeline
from ..pipeline.parser import ArcParser
from ..text.private import is_private
from .devices import has_transformer, layers_of, torch_modules
from .examples import ConlluCorpus

_TRAINING_SECTIONS = ("by_size", "corpora", "training", "pretraining", "initialize")


def prepare_to_save(nlp: Language) -> Language:
    """Calibrate on the dev corpus and `paths.calibration`, and return a copy only for `to_disk`.

    The copy shares its components with `nlp`, which can go on training.
    """
    config = nlp.config.interpolate()
    (dev_corpus,) = util.resolve_dot_names(config, [config["training"]["dev_corpus"]])
    further = read_calibration(nlp, config["paths"].get("calibration"))
    calibrate(nlp, [*dev_corpus(nlp), *further], skip=config["training"]["frozen_components"])
    _forget_transformer_paths(nlp)
    saved = copy.copy(nlp)
    saved.vocab = _needed_vocab(nlp)
    saved.config = _portable_config(nlp.config)
    saved.meta = {
        **nlp.meta,
        **_describe_scores(nlp.meta.get("performance", {}), dev_corpus),
        "requirements": [_requirement(config)],
    }
    return saved


def read_calibration(nlp: Language, path: PathLike | None) -> list[Example]:
    """Read a file or a folder of held-out trees, if there is one, with their sentences given."""
    return list(ConlluCorpus(Path(path), known_starts=1.0)(nlp)) if path else []


def calibrate(nlp: Language, examples: list[Example], skip: Sequence[str] = ()) -> None:
    """Calibrate each `arc_parser` on Docs as they reach it."""
    for name, component in nlp.pipeline:
        if isinstance(component, ArcParser) and name not in skip:
            pipeline = SplitPipeline.around(nlp, name)
            docs = pipeline.run(pipeline.before, [example.predicted.copy() for example in examples])
            references = [example.reference for example in examples]
            component.calibrate(map(Example, docs, references))


def _needed_vocab(nlp: Language) -> Vocab:
    """Make a vocabulary without the words of the training data, which spaCy's has gathered."""
    strings, vectors = nlp.vocab.strings, nlp.vocab.vectors
    packages = {type(component).__module__.partition(".")[0] for _, component in nlp.components}
    if packages <= {"spacy", "spacy_arcs", "spacy_transformers"}:
        words = [strings[key] for key in getattr(vectors, "key2row", ()) if key in strings]
    else:
        words = list(strings)  # as there is no telling which of them another component needs
    vocab = create_vocab(nlp.lang, nlp.Defaults)
    for word in words:
        if not is_private(word):
            vocab.strings.add(word)
    for _, component in nlp.components:
        for label in getattr(component, "labels", ()):
            if isinstance(label, str):
                vocab.strings.add(label)
    vocab.lookups = nlp.vocab.lookups
    # A vocabulary copies all the strings of the vectors that it is given.
    vectors.strings = StringStore()
    vocab.vectors = vectors
    vectors.strings = strings
    return vocab


def _forget_transformer_paths(nlp: Language) -> None:
    """Remove the path from which a transformer was loaded, from its layer and its own config."""
    for layer in layers_of(nlp):
        if layer.name == "transformer" and _is_absolute(layer.attrs.get("name")):
            layer.attrs["name"] = Path(layer.attrs["name"]).name
    for module in torch_modules(nlp):
        if _is_absolute(getattr(module, "name_or_path", None)):
            module.config.name_or_path = Path(module.name_or_path).name


def _portable_config(config: Config) -> Config:
    """Copy a config so that it neither names nor needs the files of this machine."""
    portable, resolved = config.copy(), config.interpolate()
    for name in _TRAINING_SECTIONS:
        if name in portable:
            _detach(portable[name], resolved[name])
    paths = portable["paths"]
    used_to_load = str([config["nlp"], config["components"]])
    for name, path in paths.items():
        if name == "transformer" and _is_absolute(path):
            paths[name] = Path(path).name  # its weights are saved with the pipeline
        elif _is_absolute(path) and (name == "subwords" or f"paths.{name}}}" not in used_to_load):
            paths[name] = None
    return portable


def _detach(section: dict[str, Any], resolved: dict[str, Any]) -> None:
    """Blank absolute paths, and work out the settings that depend on the data at them."""
    for key, value in section.items():
        if _is_absolute(value):
            section[key] = None
        elif isinstance(value, dict) and value.get("@misc") == "spacy_arcs.ByTreebankSize.v1":
            section[key] = util.registry.resolve({key: resolved[key]})[key]
        elif isinstance(value, dict):
            _detach(value, resolved[key])


def _is_absolute(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_is_absolute, value))
    return isinstance(value, str) and Path(value).is_absolute()


def _describe_scores(performance: dict[str, Any], dev_corpus: Any) -> dict[str, Any]:
    """Keep the figures that measure accuracy, and say how they were measured.

    spaCy adds the losses, and a zero for each score that had no gold.
    """
    scores = {key: x for key, x in performance.items() if x and not key.endswith("_loss")}
    setting = ""
    if isinstance(dev_corpus, ConlluCorpus) and dev_corpus.gold_tokens:
        setting = ", from gold words"
        if dev_corpus.known_starts:
            scores = {key: x for key, x in scores.items() if not key.startswith("sents_")}
            setting += " and sentences" if dev_corpus.known_starts >= 1 else " and some sentences"
    notes = f"The scores are on the dev set, by which the model was chosen{setting}."
    return {"performance": scores, "notes": notes}


def _requirement(config: Config) -> str:
    """Name this package with the extra that the pipeline needs, which spaCy cannot work out."""
    modules = [
        util.registry.find("architectures", name)["module"]
        for path, name in util.walk_dict(config["components"])
        if path[-1] == "@architectures"
    ]
    extra = ""
    if has_transformer(config):
        extra = "[transformers]"
    elif any(str(module).startswith("spacy_arcs.classic") for module in modules):
        extra = "[torch]"
    return f"spacy-arcs{extra}{util.get_minor_version_range(version('spacy-arcs'))}"
