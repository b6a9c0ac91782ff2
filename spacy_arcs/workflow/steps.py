"""What each command of project.yml does. All paths are within the project's folder."""

import logging
import re
import shutil
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.language import Language
from thinc.api import Config

from ..about import __version__
from ..corpus.commands import parse_corpus
from ..errors import InputError
from ..files import compression_of, files_in, replacing, types_of, writing
from ..files.generated import check_file, check_folder, generating_file, generating_folder
from ..formats.conversion import convert
from ..formats.lexicon_files import read_lexicon
from ..pipeline.loading import load_parser, model_files
from ..render.learning_curve import plot_learning_curve
from ..training import configs
from ..training.devices import choose_device
from ..treebank.credit import Credit, read_credit
from ..treebank.download import download_treebank
from ..treebank.reader import read_sentences
from ..treebank.spacing import raw_text
from ..treebank.splits import find_files, named_split, prepare_splits
from .labelling import label_entities, label_trees
from .scores import score_input
from .silver import read_all, write_silver
from .silver_entities import load_recognizer

_HERE = Path(__file__).parent
_DOWNLOADS = Path("assets/ud")
_TREEBANK = Path("assets/treebank")
_CONFIG = Path("assets/config.cfg")
_TEACHER_CONFIG = Path("assets/teacher.cfg")
_LABELLING = Path("assets/labelling.json")
_CORPUS = Path("corpus")
_TEACHER = Path("teacher/model-best")
_TREE_SHARDS = Path("teacher/trees")
_ENTITY_SHARDS = Path("teacher/entities")
_SILVER = Path("teacher/silver.conllu")
_MODEL = Path("training/model-best")
_HISTORY = Path("training/history.json")
_SCORES = Path("metrics/scores.json")
_CURVE = Path("metrics/learning-curve.svg")
_PACKAGES = Path("packages")

logger = logging.getLogger("spacy_arcs")


def create_project(folder: Path) -> Path:
    """Put project.yml in a folder, and return its path."""
    target = folder / "project.yml"
    content = (configs.SHIPPED_FILES / "project.yml").read_bytes()
    if target.exists() and target.read_bytes() != content:
        raise InputError(f"{target} exists already: move it away, or choose another folder")
    with replacing(target) as draft:
        draft.write_bytes(content)
    return target


def check_vars() -> None:
    """Refuse a var of project.yml that no command uses, as it must be misspelt."""
    project: Any = srsly.read_yaml("project.yml")
    used = set(re.findall(r"\$\{vars\.(\w+)", str(project)))
    if unused := sorted(set(project.get("vars", ())) - used):
        raise InputError(
            f"project.yml sets vars that nothing uses: {', '.join(unused)}. "
            f"The vars are {', '.join(sorted(used))}"
        )


def fetch_treebank(treebank: str, release: str, mirror: str) -> None:
    """Copy the treebank into the project: the sample, a local folder, or a UD download."""
    source = Path(treebank).expanduser()
    check_folder(_CORPUS, [source])
    if treebank == "sample" and not source.exists():
        logger.warning(
            "vars.treebank is not set, so this trains on a sample, which makes no useful parser. "
            "If you did set it, check its spelling."
        )
        with generating_folder(_TREEBANK) as draft:
            _label_sample(draft)
        return
    if not treebank or not source.exists():
        source = download_treebank(treebank, release, mirror, _DOWNLOADS)
    files = find_files(source)
    inputs = [path for paths in files.values() for path in paths]
    check_folder(_CORPUS, inputs)
    with generating_folder(_TREEBANK, [source, *inputs]) as draft:
        for split, paths in files.items():
            for number, path in enumerate(paths, 1):
                shutil.copyfile(path, draft / _copy_name(path, split, number, draft))
        read_credit(source).save_in(draft)


def write_config(name: str, *, lang: str, vectors: str, max_steps: int, lexicon: str = "") -> None:
    config = _read_config(name, lang, max_steps)
    if vectors:
        configs.add_static_vectors(config, vectors)
    note = ""
    if lexicon:
        path = Path(lexicon).expanduser()
        configs.add_lexicon(config, path)
        # With this in the file, a change to the lexicon makes the model out of date.
        note = f"# The lexicon's checksum is {zlib.crc32(repr(read_lexicon(path)).encode())}.\n"
    _save_config(config, _CONFIG, name, note)


def write_teacher_config(
    name: str, *, lang: str, transformer: str, max_steps: int, gpu_id: int = -1
) -> None:
    """Write the named config, or with no name, the one that suits the device."""
    name = name or ("transformer" if gpu_id >= 0 else "small-transformer")
    config = _read_config(name, lang, max_steps)
    if transformer and "transformer" in config["paths"]:
        config["paths"]["transformer"] = transformer
    _save_config(config, _TEACHER_CONFIG, name)


def check_labelling(raw_text: str, entities: str, exclude: str) -> None:
    """Check now what would otherwise fail only after the teacher's training.

    The checksums that this writes make the silver data out of date when their files change.
    """
    if not Path(raw_text).exists():
        raise InputError(f"there is no raw text at {raw_text!r}: set vars.raw_text")
    files_in(raw_text, types_of("text"))
    checksums = {"entities": 0, "exclude": 0}
    if entities:
        for path in model_files(load_recognizer(entities)):
            checksums["entities"] = zlib.crc32(path.read_bytes(), checksums["entities"])
    for sentence in read_all(_excluded(exclude)):
        checksums["exclude"] = zlib.crc32(sentence.to_text().encode(), checksums["exclude"])
    with generating_file(_LABELLING) as draft:
        srsly.write_json(draft, checksums)


def label_text(
    raw_text: str, gpu_id: int, *, entities: str = "", exclude: str = "", jobs: int = 0
) -> None:
    inputs = [Path(raw_text), *_excluded(exclude)]
    check_file(_SILVER, inputs)
    choose_device(configs.read_config(_TEACHER / "config.cfg", {}), gpu_id)
    label_trees(_TEACHER, raw_text, _TREE_SHARDS, jobs)
    if entities:
        label_entities(entities, _TREE_SHARDS, _ENTITY_SHARDS, jobs)
    labelled = _ENTITY_SHARDS if entities else _TREE_SHARDS
    with generating_file(_SILVER, inputs) as draft:
        count = write_silver(labelled, [*_CORPUS.glob("*.conllu"), *_excluded(exclude)], draft)
    logger.info(f"The teacher has labelled {count:,} sentences.")


def convert_treebank() -> None:
    with generating_folder(_CORPUS) as draft:
        for path in prepare_splits(_TREEBANK, find_files(_TREEBANK), draft):
            convert(path, path.with_suffix(".spacy"))
        read_credit(_TREEBANK).save_in(draft)


def evaluate_model(gpu_id: int) -> None:
    with generating_file(_SCORES) as scores, generating_file(_CURVE) as curve:
        srsly.write_json(scores, _score_model(gpu_id))
        with writing(curve) as file:
            file.write(plot_learning_curve(list(srsly.read_json(_HISTORY))))


def package_model(name: str, version: str, gpu_id: int = -1) -> Path:
    from .packaging import build_wheel

    # The scores in metrics/ may be those of an earlier model.
    scores = _score_model(gpu_id) if _CORPUS.exists() else None
    with TemporaryDirectory() as scratch:
        wheel = build_wheel(_MODEL, Path(scratch), name, version, scores)
        with generating_file(_PACKAGES / wheel.name) as draft:
            shutil.copyfile(wheel, draft)
    return _PACKAGES / wheel.name


def _excluded(exclude: str) -> list[Path]:
    return [Path(exclude).expanduser()] if exclude else []


def _score_model(gpu_id: int) -> dict[str, Any]:
    """Score on the test split, or on dev if there is none."""
    gold = _CORPUS / "test.conllu"
    if not gold.exists():
        gold = _CORPUS / "dev.conllu"
    nlp = _load_model(_MODEL, gpu_id)
    scores: dict[str, Any] = {"file": gold.name}
    texts = {"gold_words_and_sentences": None, "raw_text": "".join(raw_text(read_sentences(gold)))}
    for condition, text in texts.items():
        scores[condition] = result = score_input(nlp, gold, text)
        setting = condition.replace("_", " ")
        logger.info(f"{gold.name}, from {setting}: LAS {100 * result['LAS']['f1']:.2f}")
    return scores


def _copy_name(path: Path, split: str, number: int, folder: Path) -> str:
    """Keep a file's name, unless it is taken or does not give the file's split."""
    if named_split(path.name) == split and not (folder / path.name).exists():
        return path.name
    stem, conll, rest = path.name.lower().rpartition(".conll")
    if not conll:
        stem, conll, rest = path.stem, ".conllu", compression_of(path)
    return f"{stem}.{number}.{split}{conll}{rest}"


@configs.explaining_config_errors()
def _read_config(name: str, lang: str, max_steps: int) -> Config:
    config = configs.read_config(name, {"training.max_steps": max_steps} if max_steps else {})
    configs.set_language(config, lang, find_files(_TREEBANK))
    return config


def _save_config(config: Config, path: Path, source: str, note: str = "") -> None:
    with generating_file(path, [source]) as draft, writing(draft) as file:
        # With the version in the file, an upgrade makes the model out of date.
        file.write(f"# Written by spacy-arcs {__version__}, and replaced on every run.\n{note}\n")
        file.write(config.to_str(interpolate=False) + "\n")


def _load_model(folder: Path, gpu_id: int) -> Language:
    choose_device(configs.read_config(folder / "config.cfg", {}), gpu_id)
    return load_parser(str(folder))


def _label_sample(folder: Path) -> None:
    """Make a tiny treebank of our own sentences, model-labelled by the bundled pipeline."""
    labelled = folder / "labelled.conllu"
    parse_corpus(_HERE / "sample.txt", labelled, input_format="lines")
    sentences = [sentence.to_text() for sentence in read_sentences(labelled)]
    labelled.unlink()
    for split, remainders in ("train", range(8)), ("dev", [8]), ("test", [9]):
        with writing(folder / f"en_sample-{split}.conllu") as file:
            file.writelines(text for i, text in enumerate(sentences) if i % 10 in remainders)
    Credit("The sample sentences of spacy-arcs, model-labelled", license="MIT").save_in(folder)
