"""The credit and the licences that a trained pipeline takes from its sources."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy import util

from ..treebank.credit import Credit, read_texts


@dataclass
class Credits:
    """This collects credits as spaCy's pipelines hold them: in meta.json and LICENSES_SOURCES."""

    entries: list[dict[str, str]] = field(default_factory=list)
    licences: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    def add(self, credit: Credit) -> None:
        self.entries.append(
            {"name": credit.name, "author": credit.author, "license": credit.license}
        )
        if credit.license:
            self.licences += credit.license.split(" AND ")
        if credit.license_text:
            self.texts.append(f"# {credit.name}\n\n{credit.license_text}\n")

    def add_pipeline(self, folder: Path) -> None:
        """Add a base model or a donor of vectors, with all that it credits in its turn."""
        meta = util.load_meta(folder / "meta.json")
        name = f"{meta['lang']}_{meta['name']} {meta['version']}"
        text = read_texts(folder, "LICENSE", "LICENSES_SOURCES", "README.md")
        self.add(Credit(name, meta.get("author", ""), meta.get("license", ""), text))
        for source in meta.get("sources") or []:
            self.entries.append(source if isinstance(source, dict) else {"name": source})

    def to_meta(self) -> dict[str, Any]:
        return {"sources": self.entries, "license": " AND ".join(dict.fromkeys(self.licences))}

    def save_texts(self, folder: Path) -> None:
        if self.texts:
            (folder / "LICENSES_SOURCES").write_text("\n".join(self.texts), "utf-8")
