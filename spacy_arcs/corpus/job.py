"""What is done to each batch, in whichever process that may be."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import spacy
from spacy.language import Language

from ..about import __version__
from ..errors import InputError
from ..faults import FaultHandler
from ..files import PathLike
from ..formats.sentence_ids import SeenIds
from ..host import collecting_rarely
from ..pipeline.loading import load_parser, model_files
from .mixing import fit_together
from .outputs import Encoded
from .passages import Passage
from .streaming import (
    GoldUse,
    InputBatch,
    InputFormat,
    ParsedBatch,
    forgetting_new_words,
    parse_batch,
    read_batches,
)

ProgressHandler = Callable[[int], object]

# A Dask worker may have several threads, and a vocabulary is not safe to share between them.
_PIPELINE_LOCK = threading.Lock()


class Encoder(Protocol):
    """A kind of output. Its `repr` must show all that decides the bytes."""

    @property
    def format(self) -> str: ...

    @property
    def command(self) -> str:
        """The command that writes this kind, for a folder of shards to record."""

    @property
    def names_sentences(self) -> bool:
        """Whether the output has sent_ids."""

    def encode(
        self,
        batch: ParsedBatch,
        n_before: int | None,
        prefix: str = "",
        on_fault: FaultHandler | None = None,
    ) -> Encoded: ...

    def write(self, pieces: Iterable[Any], path: PathLike | None) -> None: ...


class Model(NamedTuple):
    name: str
    beam_width: int | None
    run_id: bytes  # a worker outlives a run, and the folder may hold a new model by the next


class Result(NamedTuple):
    encoded: Encoded
    n_tokens: int
    faults: list[InputError]

    def report(self, on_fault: FaultHandler | None, on_progress: ProgressHandler) -> None:
        for fault in self.faults:
            assert on_fault
            on_fault(fault)
        on_progress(self.n_tokens)


class Job(NamedTuple):
    """It is small, and goes to the workers with every task."""

    model: Model
    encoder: Encoder
    gold: GoldUse
    k: int | None
    skips_faults: bool
    digest: str | None = None  # the model's, where a worker on another machine must have the same

    def read(
        self,
        paths: Sequence[PathLike],
        input_format: InputFormat | None,
        encoding: str,
        on_fault: FaultHandler | None,
        taken_ids: Iterable[str] = (),
    ) -> Iterator[InputBatch]:
        """Read the inputs of one output, in which no JSON Lines id may stand twice."""
        options: dict[str, Any] = {"encoding": encoding, "on_fault": on_fault}
        if not self.encoder.names_sentences:
            yield from read_batches(paths, input_format, **options)
            return
        with closing(SeenIds(taken_ids)) as record_ids:
            batches = read_batches(paths, input_format, record_ids=record_ids, **options)
            yield from fit_together(batches, paths, input_format, encoding)

    def run(self, batch: InputBatch, n_before: int | None = None, prefix: str = "") -> Result:
        faults: list[InputError] = []
        on_fault = faults.append if self.skips_faults else None
        with _PIPELINE_LOCK:
            nlp = load_model(self.model)
            if self.digest and self.digest != model_digest(self.model):
                raise InputError(
                    f"a worker has another {self.model.name!r}, or another version of spaCy or "
                    "spacy-arcs: install the same on every machine"
                )
            with forgetting_new_words(nlp), collecting_rarely():
                parsed = parse_batch(nlp, batch, gold=self.gold, k=self.k, on_fault=on_fault)
                encoded = self.encoder.encode(parsed, n_before, prefix, on_fault)
                return Result(encoded, sum(map(len, parsed.docs)), faults)

    def run_in_turn(
        self,
        batches: Iterable[InputBatch],
        on_fault: FaultHandler | None,
        on_progress: ProgressHandler,
        prefix: str = "",
    ) -> Iterator[Any]:
        """The pieces of the output, all made in this process."""
        n_before = 0
        for batch in batches:
            result = self.run(batch, n_before, prefix)
            result.report(on_fault, on_progress)
            n_before += result.encoded.n_sentences
            yield result.encoded.data

    def warm_up(self) -> None:
        """Compile the kernels, so that the workers need not each do so."""
        batch = InputBatch([Passage("Owls don't sing. They hunt.", True)], "", "text", True)
        parse_batch(load_model(self.model), batch, k=self.k)


@lru_cache(maxsize=2)
def load_model(model: Model) -> Language:
    return load_parser(model.name, beam_width=model.beam_width)


@lru_cache(maxsize=2)
def model_digest(model: Model) -> str:
    """Of the pipeline's files, and the versions of the code that runs it."""
    digest = hashlib.sha256(f"{__version__} {spacy.__version__}".encode())
    for path in model_files(load_model(model)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
