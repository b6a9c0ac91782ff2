"""What each command of project.yml does. All paths are within the project's folder."""

import logging
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import srsly
from spacy.language import Language
from thinc.api import Config

from .. import __version__, load
from ..errors import InputError
from ..files import replacing, writing
from ..pipeline import configs
from ..pipeline.conversion import convert
from ..pipeline.devices import choose_device
from ..pipeline.generated import check_generated, generating
from ..pipeline.loading import load_parser
from ..pipeline.outputs import write_parses
from ..pipeline.streaming import list_inputs, parse_files
from ..render.learning_curve import plot_learning_curve
from ..treebank.reader import read_sentences
from ..treebank.spacing import raw_text
from ..treebank.splits import find_files, prepare_splits
from .download import download_treebank
from .scores import score_input
from .silver import write_silver

_HERE = Path(__file__).parent
_DOWNLOADS, _TREEBANK, _CONFIG = (Path("assets", x) for x in ("ud", "treebank", "config.cfg"))
_CORPUS, _TRAINING, _METRICS, _PACKAGES = map(Path, ("corpus", "training", "metrics", "packages"))
_MODEL = _TRAINING / "model-best"
_TEACHER, _TEACHER_CONFIG = Path("teacher"), Path("assets", "teacher.cfg")

logger = logging.getLogger("spacy_arcs")


def create_project(folder: Path) -> Path:
    target, content = folder / "project.yml", (_HERE / "project.yml").read_bytes()
    if target.exists() and target.read_bytes() != content:
        raise InputError(f"{target} exists already: move it away, or choose another folder")
    with replacing(target) as draft:
        draft.write_bytes(content)
    return target


def fetch_treebank(treebank: str, release: str, mirror: str) -> None:
    source = Path(treebank).expanduser()
    check_generated(_CORPUS, source)
    with generating(_TREEBANK, source) as draft:
        if treebank == "sample" and not source.exists():
            _label_sample(draft)
            return
        if not treebank or not source.exists():
            source = download_treebank(treebank, release, mirror, _DOWNLOADS)
        for paths in find_files(source).values():
            for path in paths:
                shutil.copyfile(path, draft / path.name)


def write_config(name: str, *, lang: str, vectors: str, max_steps: int) -> None:
    config = _read_config(name, lang, max_steps)
    if vectors:
        configs.add_static_vectors(config, vectors)
    _save_config(config, _CONFIG)


def write_teacher_config(
    name: str, *, lang: str, transformer: str, max_steps: int, raw_text: str
) -> None:
    # Checked here, or it would come to light only after the teacher's training.
    if not Path(raw_text).exists():
        raise InputError(f"there is no raw text at {raw_text!r}: set vars.raw_text")
    list_inputs([raw_text], "text")
    config = _read_config(name, lang, max_steps)
    if "transformer" in config["paths"]:
        config["paths"]["transformer"] = transformer
    _save_config(config, _TEACHER_CONFIG)


def label_text(raw_text: str, gpu_id: int) -> None:
    teacher = _load_model(_TEACHER / "model-best", gpu_id)
    count = write_silver(teacher, raw_text, _CORPUS, _TEACHER / "silver.conllu")
    logger.info(f"The teacher has labelled {count:,} sentences.")


def convert_treebank() -> None:
    with generating(_CORPUS) as draft:
        for path in prepare_splits(_TREEBANK, draft):
            convert(path, path.with_suffix(".spacy"))


def evaluate_model(gpu_id: int) -> None:
    """Score on the test split, or on dev if there is none."""
    gold = next(path for x in ("test", "dev") if (path := _CORPUS / f"{x}.conllu").exists())
    nlp = _load_model(_MODEL, gpu_id)
    scores: dict[str, object] = {"file": gold.name}
    texts = {"gold_words_and_sentences": None, "raw_text": "".join(raw_text(read_sentences(gold)))}
    for condition, text in texts.items():
        scores[condition] = result = score_input(nlp, gold, text)
        setting = condition.replace("_", " ")
        logger.info(f"{gold.name}, from {setting}: LAS {100 * result['LAS']['f1']:.2f}")
    with replacing(_METRICS / "scores.json") as draft:
        srsly.write_json(draft, scores)
    with writing(_METRICS / "learning-curve.svg") as file:
        file.write(plot_learning_curve(list(srsly.read_json(_TRAINING / "history.json"))))


def package_model(name: str, version: str) -> Path:
    """As `spacy package --build wheel`, which however needs the network to get its build tools."""
    from spacy.cli.package import package

    with TemporaryDirectory() as scratch:
        with redirect_stdout(sys.stderr):
            package(_MODEL, Path(scratch), name=name, version=version, create_sdist=False)
        (source,) = Path(scratch).iterdir()
        command = [sys.executable, "-c", "import setuptools.build_meta as m; m.build_wheel('dist')"]
        result = subprocess.run(command, cwd=source, capture_output=True, text=True)
        if result.returncode:
            raise InputError(f"cannot build the wheel: {result.stderr.strip().splitlines()[-1]}")
        (wheel,) = source.glob("dist/*.whl")
        with replacing(_PACKAGES / wheel.name) as draft:
            shutil.copyfile(wheel, draft)
    return _PACKAGES / wheel.name


@configs.explaining_config_errors()
def _read_config(name: str, lang: str, max_steps: int) -> Config:
    config = configs.read_config(name, {"training.max_steps": max_steps} if max_steps else {})
    configs.set_language(config, lang, _TREEBANK)
    return config


def _save_config(config: Config, path: Path) -> None:
    with writing(path) as file:
        # With the version in the file, an upgrade makes the model out of date.
        file.write(f"# Written by spacy-arcs {__version__}, and replaced on every run.\n\n")
        file.write(config.to_str(interpolate=False) + "\n")


def _load_model(folder: Path, gpu_id: int) -> Language:
    choose_device(configs.read_config(folder / "config.cfg", {}), gpu_id)
    return load_parser(str(folder))


def _label_sample(folder: Path) -> None:
    """A tiny treebank: our own sentences, model-labelled by the bundled pipeline."""
    labelled = folder / "labelled.conllu"
    write_parses(parse_files(load(), [_HERE / "sample.txt"], "lines"), labelled)
    sentences = [sentence.to_text() for sentence in read_sentences(labelled)]
    labelled.unlink()
    for split, remainders in ("train", range(8)), ("dev", [8]), ("test", [9]):
        with writing(folder / f"en_sample-{split}.conllu") as file:
            file.writelines(text for i, text in enumerate(sentences) if i % 10 in remainders)
