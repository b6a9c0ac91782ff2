"""What each command of project.yml does. All paths are within the project's folder."""

import logging
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import srsly

from .. import __version__, load
from ..errors import InputError
from ..files import replacing, writing
from ..pipeline import configs
from ..pipeline.conversion import convert
from ..pipeline.devices import choose_device
from ..pipeline.loading import load_parser
from ..pipeline.outputs import open_output
from ..pipeline.streaming import InputFormat, parse_files
from ..render.learning_curve import plot_learning_curve
from ..treebank.evaluation import evaluate
from ..treebank.reader import read_sentences
from ..treebank.spacing import raw_text
from ..treebank.splits import find_files, prepare_splits
from .download import download_treebank

_HERE = Path(__file__).parent
_DOWNLOADS, _TREEBANK, _CONFIG = (Path("assets", x) for x in ("ud", "treebank", "config.cfg"))
_CORPUS, _TRAINING, _METRICS, _PACKAGES = map(Path, ("corpus", "training", "metrics", "packages"))
_MODEL = _TRAINING / "model-best"

# Marks a folder as the workflow's own, which it may replace.
_MARKER = ".generated"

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
    for folder in _TREEBANK, _CORPUS:
        _check_ours(folder)
        if source.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"the workflow writes to {folder}: keep the treebank elsewhere")
    with replacing(_TREEBANK) as draft:
        draft.mkdir()
        (draft / _MARKER).touch()
        if treebank == "sample" and not source.exists():
            _label_sample(draft)
            return
        if not treebank or not source.exists():
            source = download_treebank(treebank, release, mirror, _DOWNLOADS)
        for paths in find_files(source).values():
            for path in paths:
                shutil.copyfile(path, draft / path.name)


def write_config(name: str, *, lang: str | None, vectors: str | None, max_steps: int) -> None:
    with configs.explaining_config_errors():
        config = configs.read_config(name, {"training.max_steps": max_steps} if max_steps else {})
        configs.set_language(config, lang, _TREEBANK)
        if vectors:
            configs.add_static_vectors(config, vectors)
    with writing(_CONFIG) as file:
        # With the version in the file, an upgrade makes the model out of date.
        file.write(f"# Written by spacy-arcs {__version__}, and replaced on every run.\n\n")
        file.write(config.to_str(interpolate=False) + "\n")


def convert_treebank() -> None:
    _check_ours(_CORPUS)
    with replacing(_CORPUS) as draft:
        for path in filter(None, prepare_splits(_TREEBANK, draft)):
            convert(path, path.with_suffix(".spacy"))
        (draft / _MARKER).touch()


def evaluate_model(gpu_id: int) -> None:
    """Score on the test split, or on dev if there is none."""
    gold = next(path for x in ("test", "dev") if (path := _CORPUS / f"{x}.conllu").exists())
    choose_device(configs.read_config(_MODEL / "config.cfg", {}), gpu_id)
    nlp = load_parser(str(_MODEL))
    scores: dict[str, object] = {"file": gold.name}
    with TemporaryDirectory() as scratch:
        text, system = Path(scratch, "raw.txt"), Path(scratch, "system.conllu")
        with writing(text) as file:
            file.writelines(raw_text(read_sentences(gold)))
        inputs: dict[str, tuple[Path, InputFormat]] = {
            "gold_words_and_sentences": (gold, "conllu"),
            "raw_text": (text, "text"),
        }
        for condition, (path, input_format) in inputs.items():
            with open_output(system) as write:
                for batch in parse_files(nlp, [path], input_format, keep_gold=False):
                    write(batch)
            scores[condition] = result = evaluate(gold, system, by_relation=True)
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


def _check_ours(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise InputError(f"the workflow writes to {folder}, which holds other files: move them")


def _label_sample(folder: Path) -> None:
    """A tiny treebank: our own sentences, model-labelled by the bundled pipeline."""
    labelled = folder / "labelled.conllu"
    with open_output(labelled) as write:
        for batch in parse_files(load(), [_HERE / "sample.txt"], "lines"):
            write(batch)
    sentences = [sentence.to_text() for sentence in read_sentences(labelled)]
    labelled.unlink()
    for split, remainders in ("train", range(8)), ("dev", [8]), ("test", [9]):
        with writing(folder / f"en_sample-{split}.conllu") as file:
            file.writelines(text for i, text in enumerate(sentences) if i % 10 in remainders)
