"""Building a trained pipeline's wheel, with its card."""

import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import srsly
from spacy import util
from spacy.cli.package import generate_readme, package

from ..errors import InputError

_METRICS = ("Words", "Sentences", "UAS", "LAS", "Entities")
_GIVEN_AS_GOLD = ("Words", "Sentences")
_SPACY_KEYS = {"UAS": "dep_uas", "LAS": "dep_las", "Sentences": "sents_f", "Entities": "ents_f"}


def build_wheel(
    model: Path, scratch: Path, name: str, version: str, scores: dict[str, Any] | None
) -> Path:
    """Do as `spacy package --build wheel`, which however needs the network for its build tools.

    The card gives `scores`, which are as in scores.json, or else the model's own on its dev set.
    """
    copy, packages = scratch / "model", scratch / "packages"
    shutil.copytree(model, copy)
    meta = util.load_meta(copy / "meta.json") | {"name": name, "version": version}
    if scores:
        from_text = scores["raw_text"]
        meta["performance"] = {
            key: from_text[x]["f1"] for x, key in _SPACY_KEYS.items() if x in from_text
        }
        meta["notes"] = _describe(scores)
    srsly.write_json(copy / "meta.json", meta)
    # Our table takes the place of spaCy's, which gives no setting.
    card = generate_readme((meta | {"performance": None}) if scores else meta)
    (copy / "README.md").write_text(card, "utf-8")
    packages.mkdir()
    with redirect_stdout(sys.stderr):
        package(copy, packages, name=name, version=version, create_sdist=False)
    (source,) = packages.iterdir()
    command = [sys.executable, "-c", "import setuptools.build_meta as m; m.build_wheel('dist')"]
    result = subprocess.run(command, cwd=source, capture_output=True, text=True)
    if result.returncode:
        raise InputError(f"cannot build the wheel: {result.stderr.strip().splitlines()[-1]}")
    (wheel,) = source.glob("dist/*.whl")
    return wheel


def _describe(scores: dict[str, Any]) -> str:
    split = "test set"
    if scores["file"] != "test.conllu":
        split = "dev set, by which the model was chosen (the treebank has no test set)"
    lines = [
        "### Scores",
        "",
        f"These are the CoNLL 2018 F1 scores on the {split}. Those in meta.json are from raw text.",
        "",
        "| Metric | From raw text | From gold words and sentences |",
        "| --- | --- | --- |",
    ]
    for metric in _METRICS:
        if metric not in scores["raw_text"]:  # the treebank has no entities
            continue
        from_text = f"{100 * scores['raw_text'][metric]['f1']:.2f}"
        from_gold = "given"
        if metric not in _GIVEN_AS_GOLD:
            from_gold = f"{100 * scores['gold_words_and_sentences'][metric]['f1']:.2f}"
        lines.append(f"| {metric} | {from_text} | {from_gold} |")
    return "\n".join(lines)
