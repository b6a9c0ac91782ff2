"""A treebank's name, authors and licence, from the files that come with it."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from ..files import PathLike

# A copy of a treebank under other names carries the original's credit in this file.
CREDIT_FILE = ".credit.json"

_CREATIVE_COMMONS = re.compile(
    r"Attribution((?:-\s*(?:NonCommercial|ShareAlike|NoDeriv\w*))*)\s+(\d\.\d)"
)
_TERMS = {"NonCommercial": "-NC", "ShareAlike": "-SA", "NoDeriv": "-ND"}


class Credit(NamedTuple):
    """A model's card says this of one source. Whatever is not known is empty."""

    name: str
    author: str = ""
    license: str = ""
    license_text: str = ""

    def save_in(self, folder: Path) -> None:
        (folder / CREDIT_FILE).write_text(json.dumps(self._asdict(), indent=2), "utf-8")


def read_credit(treebank: PathLike) -> Credit:
    """Read the licence file and UD's README, in the treebank's folder or beside its one file."""
    path = Path(treebank).resolve()
    folder = path if path.is_dir() else path.parent
    if (folder / CREDIT_FILE).is_file():
        return Credit(**json.loads((folder / CREDIT_FILE).read_bytes()))
    text = read_texts(folder, "LICENSE.txt", "LICENSE.md", "LICENSE")
    _, _, metadata = read_texts(folder, "README.md", "README.txt").partition("Machine-readable")
    fields = dict(re.findall(r"^(License|Contributors): *(.*\S)", metadata, re.MULTILINE))
    licence = fields.get("License") or _name_licence(text)
    return Credit(path.name, fields.get("Contributors", ""), licence, text)


def read_texts(folder: Path, *names: str) -> str:
    """Join the texts of those of the named files that exist."""
    paths = [folder / name for name in names if (folder / name).is_file()]
    return "\n\n".join(path.read_text("utf-8-sig", "replace").strip() for path in paths)


def _name_licence(text: str) -> str:
    """Name a licence only where the text leaves no doubt: some treebanks have several."""
    names = set()
    for terms, version in _CREATIVE_COMMONS.findall(text):
        codes = "".join(code for term, code in _TERMS.items() if term in terms)
        names.add(f"CC BY{codes} {version}")
    if "lesser general public license for linguistic resources" in text.lower():
        names.add("LGPL-LR")
    if len(names) == 1:
        return names.pop()
    return "see LICENSES_SOURCES" if text else ""
