"""Recognising a treebank that is distributed without its text, for reasons of copyright."""

from collections.abc import Sequence

from ..errors import InputError
from ..files import PathLike, display_name
from .sentence import EMPTY


class FormTally:
    """This counts the words of one file, and those of them whose FORM is `_`."""

    def __init__(self, path: PathLike) -> None:
        self.path = path
        self.n_words = 0
        self.n_blank = 0

    def add(self, forms: Sequence[str]) -> None:
        self.n_words += len(forms)
        self.n_blank += forms.count(EMPTY)

    def check(self) -> None:
        """Refuse the file if most of its words are blank."""
        if self.n_blank > self.n_words / 2:
            raise InputError(
                f"{display_name(self.path)}: the FORM of {self.n_blank:,} of its {self.n_words:,} "
                "words is _, as in a treebank that is distributed without its text. Merge the "
                "text in first, as the treebank's README says"
            )
