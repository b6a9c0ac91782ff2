"""What the driver needs of any kind of output."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from spacy.language import Language

from ...errors import InputError
from ...faults import FaultHandler
from ...files import PathLike, writing_bytes
from ..kept_entities import EntityNeed, finds_entities
from ..parsing import ParsedBatch


class Chunk(NamedTuple):
    """One batch's part of the output."""

    data: Any  # UTF-8, unless the output's `write` takes something else
    n_sentences: int = 0  # if there are any, `data` has blanks for their numbers


class Output(ABC):
    """A kind of output. It is a frozen dataclass, whose fields decide all of its bytes."""

    format: ClassVar[str]  # as `--to` names it, and the extension of its shards
    # An output either reads annotated Docs, or writes the parser's arrays as named sentences.
    needs_docs: ClassVar[bool]

    @property
    def command(self) -> str:
        """Name the command that writes this kind, for a folder of shards to record."""
        return f"parse --to {self.format}"

    @property
    def entity_need(self) -> EntityNeed:
        """Say which entities it wants for CoNLL-U whose annotation is kept."""
        return "none"

    def check_pipeline(self, nlp: Language) -> None:
        """Refuse, before any work is done, a pipeline that cannot give this output."""
        if self.entity_need == "all" and not finds_entities(nlp):
            raise InputError(
                "--entities needs a pipeline that finds entities, and this one finds none: train "
                "it on data that has them, or leave out --entities"
            )

    @abstractmethod
    def render(self, batch: ParsedBatch, on_fault: FaultHandler | None) -> Chunk:
        """Make one batch's chunk. This runs in a worker, and sees no other batch."""

    def write(self, chunks: Iterable[Any], path: PathLike | None) -> None:
        """Write the data of each chunk in turn. A file appears only once it is complete."""
        with writing_bytes(path) as file:
            for data in chunks:
                file.write(data)
                file.flush()
