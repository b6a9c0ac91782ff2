"""Silver data: raw text as a teacher parses it."""

from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from ..corpus.streaming import parse_files
from ..errors import InputError
from ..files import PathLike, writing
from ..formats.to_conllu import SentenceWriter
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
    n_known, writer = len(seen), SentenceWriter()
    batches = parse_files(teacher, [raw_text], "text")
    sentences = (
        sentence for batch in batches for sentence in writer.convert(batch.docs, batch.openings)
    )
    with writing(target) as file:
        for sentence in tqdm(sentences, unit=" sentences", disable=None):
            if len(sentence.rows) <= _MOST_WORDS and (key := _fingerprint(sentence)) not in seen:
                seen.add(key)
                file.write(sentence.to_text())
        if len(seen) == n_known:
            raise InputError(f"{raw_text} holds no new sentence of up to {_MOST_WORDS} words")
    return len(seen) - n_known


def _fingerprint(sentence: Sentence) -> int:
    """Hash a sentence so that its case, spacing and tokenization make no difference."""
    text = "".join(token.row[FORM] for token in sentence.tokens())
    return hash("".join(text.lower().split()))
