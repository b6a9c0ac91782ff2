"""A spaCy tokenizer that is learned from a treebank."""

# No `from __future__ import annotations` here: spaCy resolves the hints of `initialize` elsewhere.
import logging
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import compress, count, repeat
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.attrs import ORTH
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..doc import user_data
from ..doc.words import PLACEHOLDER_TEXT
from ..errors import InputError, check_format, refusing_damage
from ..files import DEFAULT_ENCODING
from ..formats.doc_bins import read_any_sentences
from ..formats.from_conllu import group_sentences
from ..formats.to_conllu import to_sentences
from ..layers.storage import unpack
from ..text.characters import CASELESS, DIGIT, LOWER, UPPER, read_characters
from ..text.cutter import Cutter, train_cutter
from ..text.protected import force_token, protect
from ..text.segmenter import INSIDE, TOKEN, WORD, Segmenter, SplitText
from ..text.spellings import Spellings
from ..treebank.sentence import Sentence
from ..treebank.spacing import gaps_around
from ..treebank.table import Table
from .chunk_tokens import ChunkTokens, Tokens, as_columns
from .lexemes import quicken_lexemes

TOKENIZER_FORMAT = 2

_SENTENCES_PER_TEXT = 5

logger = logging.getLogger("spacy_arcs")


def make_tokenizer() -> Callable[[Language], "ArcTokenizer"]:
    return _create


def _create(nlp: Language) -> "ArcTokenizer":
    return ArcTokenizer(nlp.vocab)


class ArcTokenizer:
    """This splits text as its treebank does. Until it is initialized, it splits at whitespace."""

    def __init__(self, vocab: Vocab) -> None:
        quicken_lexemes(vocab)
        self.vocab = vocab
        self.cutter: Cutter | None = None
        self.special_cases: dict[str, list[str]] = {}
        self._special_pattern: re.Pattern[str] | None = None
        self._chunks: ChunkTokens | None = None

    def __call__(self, text: str) -> Doc:
        cases = self._find_special_cases(text) if self.special_cases else []
        cutter = self.cutter
        if cutter is None or cases or cutter.segmenter.joins_spaces or cutter.needs_context(text):
            words, spaces, joined = self._split_in_context(text, cases)
        else:
            words, spaces, joined = self._chunks_of(cutter).split(text)
        doc = Doc(self.vocab, words, spaces)
        if any(joined):
            for index in compress(count(), joined):
                user_data.put(doc, user_data.JOINED, doc[index].idx)
        return doc

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)

    def add_special_case(self, string: str, substrings: Sequence[str | Mapping[Any, str]]) -> None:
        """Always split `string` into these tokens, wherever it is not part of a longer word.

        Each is a string or, as for spaCy's tokenizer, `{"ORTH": string}`.
        """
        tokens = []
        for substring in substrings:
            if isinstance(substring, str):
                tokens.append(substring)
            elif set(substring) in ({"ORTH"}, {ORTH}):
                tokens.extend(substring.values())
            else:
                raise InputError(f"the special case for {string!r} may set ORTH, and nothing else")
        stripped = all(text and text == text.strip() for text in (string, *tokens))
        if not (stripped and re.fullmatch(r"\s*".join(map(re.escape, tokens)), string)):
            raise InputError(f"the tokens {tokens} do not spell the special case {string!r}")
        self.special_cases[string] = tokens
        self._special_pattern = None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] = list,
        *,
        nlp: Language | None = None,
        path: Path | None = None,
        encoding: str = DEFAULT_ENCODING,
        skip_bad: bool = False,
        # spaCy passes these to whatever tokenizer a Chinese pipeline has.
        pkuseg_model: Any = None,
        pkuseg_user_dict: Any = None,
    ) -> None:
        """Learn from the CoNLL-U or .spacy data at `path`, or else from the examples.

        A trained tokenizer stays as it is, since spaCy calls this whenever any component is added.
        """
        if self.cutter is not None:
            return
        faults: list[InputError] = []
        sentences: Iterable[Sentence]
        if path is None:
            own = (x for x in get_examples() if not user_data.treebank_number(x.predicted))
            sentences = to_sentences(example.reference for example in own)
        else:
            on_fault = faults.append if skip_bad else None
            sentences = read_any_sentences(path, encoding=encoding, on_fault=on_fault)
        groups = group_sentences(sentences, repeat(_SENTENCES_PER_TEXT))
        split_texts = [_split_text(group) for group in groups]
        if faults:
            logger.warning(f"The tokenizer skipped {len(faults):,} faulty sentences: {faults[0]}")
        # With no examples, spaCy makes one up, which would teach nothing.
        if [text for text, _ in split_texts] not in ([], [PLACEHOLDER_TEXT]):
            self.cutter = train_cutter(split_texts)

    def to_bytes(self, **options: Any) -> bytes:
        segmenter = Segmenter.untrained() if self.cutter is None else self.cutter.segmenter
        data = {
            "format": TOKENIZER_FORMAT,
            "weights": segmenter.weights.astype("<f2"),
            "counts": segmenter.counts.astype("<u2"),
            "joins_spaces": segmenter.joins_spaces,
            "spellings": None if self.cutter is None else asdict(self.cutter.spellings),
            "special_cases": self.special_cases,
        }
        return zlib.compress(srsly.msgpack_dumps(data))

    def from_bytes(self, bytes_data: bytes, **options: Any) -> "ArcTokenizer":
        return self._load(bytes_data, "the saved tokenizer")

    def to_disk(self, path: str | Path, **options: Any) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **options: Any) -> "ArcTokenizer":
        return self._load(Path(path).read_bytes(), str(path))

    def _load(self, saved: bytes, name: str) -> "ArcTokenizer":
        with refusing_damage(name):  # zlib has a checksum of its own
            data = unpack(zlib.decompress(saved))
            check_format("this tokenizer", data["format"], TOKENIZER_FORMAT)
            weights = data["weights"].astype(np.float32)
            counts = data["counts"].astype(np.uint16)
            segmenter = Segmenter(weights, counts, data["joins_spaces"])
            if data["format"] == 1:
                data["spellings"] = {} if weights.any() else None
            is_trained = data["spellings"] is not None
            self.cutter = Cutter(segmenter, Spellings(**data["spellings"])) if is_trained else None
            self.special_cases = data["special_cases"]
            self._special_pattern = None
        return self

    def _chunks_of(self, cutter: Cutter) -> ChunkTokens:
        """Return what is remembered, unless the cutter or the vocabulary has been replaced."""
        chunks = self._chunks
        if chunks is None or chunks.cutter is not cutter or chunks.vocab is not self.vocab:
            chunks = self._chunks = ChunkTokens(cutter, self.vocab)
        return chunks

    def _split_in_context(self, text: str, cases: list[re.Match[str]]) -> Tokens:
        """Split a text in which the way to cut one chunk may hang on its neighbours."""
        if self.cutter is None:
            segmenter, forced = Segmenter.untrained(), protect(text)
        else:
            segmenter, forced = self.cutter.segmenter, self.cutter.label(text)
        if cases:
            self._force_special_cases(text, cases, forced)
        starts, stops, labels = segmenter.split(text, forced).T.tolist()
        words = [text[start:stop] for start, stop in zip(starts, stops, strict=True)]
        # As in spaCy's tokenizer, one space belongs to the token before, and more is a Token.
        spaces = list(map(text.startswith, repeat(" "), stops))
        tokens = words, spaces, [label == WORD for label in labels]
        if sum(stops) - sum(starts) + sum(spaces) < len(text):
            return _with_whitespace(text, starts, tokens)
        return tokens

    def _find_special_cases(self, text: str) -> list[re.Match[str]]:
        if self._special_pattern is None:
            longest_first = sorted(self.special_cases, key=len, reverse=True)
            self._special_pattern = re.compile("|".join(map(_whole_word_pattern, longest_first)))
        return list(self._special_pattern.finditer(text))

    def _force_special_cases(
        self, text: str, matches: list[re.Match[str]], forced: np.ndarray
    ) -> None:
        protected = protect(text)
        for match in matches:
            stop = match.start()
            if INSIDE in (protected[stop], protected[match.end()]):  # it lies in a URL or a number
                continue
            for token in self.special_cases[match[0]]:
                start = text.index(token, stop)
                stop = start + len(token)
                force_token(forced, start, stop)


def _with_whitespace(text: str, starts: list[int], tokens: Tokens) -> Tokens:
    """Add a Token for each stretch of the text that the words and their spaces leave out."""
    items: list[Any] = []
    end = 0
    for start, word, space, is_joined in zip(starts, *tokens, strict=True):
        if start > end:
            items += text[end:start], False, False
        items += word, space, is_joined
        end = start + len(word) + space
    if end < len(text):
        items += text[end:], False, False
    return as_columns(items)


def _whole_word_pattern(string: str) -> str:
    """Match the string, but where its script has spaces, only with no letter adjoining it."""

    def is_spaced(character: str) -> bool:
        return read_characters(character).kinds[0] in (UPPER, LOWER, CASELESS, DIGIT)

    before = r"(?<!\w)" if is_spaced(string[0]) else ""
    after = r"(?!\w)" if is_spaced(string[-1]) else ""
    return before + re.escape(string) + after


def _split_text(sentences: list[Sentence]) -> SplitText:
    """Return the sentences' text, and the words that the tokenizer should find in it."""
    units = Table(sentences).units
    gaps = (gap for x in sentences for gap in gaps_around(x, x.token_rows())[1:])
    text = ""
    words = []
    label = TOKEN
    for form, ends_token in zip(units.texts.tolist(), units.ends_token.tolist(), strict=True):
        words.append((len(text), len(text) + len(form), label))
        text += form
        if ends_token:
            text += next(gaps)
        label = TOKEN if ends_token else WORD
    return text, words
