"""Copy into the built package the files that a clone keeps elsewhere. setup.cfg has the rest."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithCopies(build_py):
    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        package = Path(self.build_lib, "spacy_arcs")
        shutil.copytree("configs", package / "configs", dirs_exist_ok=True)
        shutil.copy("project.yml", package)
        # This is where `spacy info spacy_arcs` looks.
        shutil.copy("spacy_arcs/pretrained/en/meta.json", package)


setup(cmdclass={"build_py": BuildWithCopies})
