"""Silver data: raw text as a teacher parses it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language
from tqdm import tqdm

from ..corpus.commands import parse_corpus
from ..errors import InputError
from ..files import PathLike, writing
from ..treebank.reader import read_sentences
from ..treebank.sentence import FORM, Sentence

# Anything longer is a table or a list, more often than not.
_MOST_WORDS = 150


def write_silver(teacher: Language, raw_text: PathLike, treebank: list[Path], target: Path) -> int:
    """Write the teacher's parses of the raw text, and return the number of sentences written.

    Repeats are left out, and so is any sentence of the treebank: its dev and test sets must not
    find their way into training.
    """
    seen = {_fingerprint(sentence) for path in treebank for sentence in read_sentences(path)}
    n_known = len(seen)
    with TemporaryDirectory(dir=target.parent) as scratch, writing(target) as file:
        parsed = Path(scratch, "parsed.conllu")
        with tqdm(unit=" tokens", unit_scale=True, disable=None) as bar:
            parse_corpus(
                raw_text, parsed, model=teacher, input_format="text", on_progress=bar.update
            )
        for sentence in read_sentences(parsed):
            key = _fingerprint(sentence)
            if len(sentence.rows) <= _MOST_WORDS and key not in seen:
                seen.add(key)
                file.write(sentence.to_text())
        if len(seen) == n_known:
            raise InputError(f"{raw_text} holds no new sentence of up to {_MOST_WORDS} words")
    return len(seen) - n_known


def _fingerprint(sentence: Sentence) -> int:
    """Hash a sentence so that its case, spacing and tokenization make no difference."""
    text = "".join(token.row[FORM] for token in sentence.tokens())
    return hash("".join(text.lower().split()))
