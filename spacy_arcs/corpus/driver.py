"""The one way from batches of input to an output, whoever does the work."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ..errors import InputError
from ..faults import FaultHandler
from ..files import PathLike
from ..host import collecting_rarely
from .inputs import Files, InputBatch, Texts
from .mixing import read_for_one_file
from .model import PortableModel
from .numbering import fill_blanks
from .outputs.base import Chunk, Output
from .parsing import BatchParser, Keep, forgetting_new_words
from .passages import Passage
from .workers.tasks import Workers

ProgressHandler = Callable[[int], object]

# A Dask worker may have several threads, and a vocabulary is not safe to share between them.
_PIPELINE_LOCK = threading.Lock()


class Result(NamedTuple):
    chunk: Chunk
    n_tokens: int
    faults: list[InputError]


class Job(NamedTuple):
    """What is to be done to each batch. Every worker gets a copy, once."""

    model: PortableModel
    output: Output
    keep: Keep
    k: int | None
    skips_faults: bool

    @property
    def reads_entities(self) -> bool:
        """Whether the entities of CoNLL-U are read. A plain parse is shown none of them."""
        return self.keep != "nothing" and self.output.entity_need != "none"

    def run(self, batch: InputBatch) -> Result:
        """Parse a batch, and render it."""
        faults: list[InputError] = []
        on_fault = faults.append if self.skips_faults else None
        output = self.output
        with _PIPELINE_LOCK, forgetting_new_words(self.model.nlp), collecting_rarely():
            parser = BatchParser(
                self.model.nlp, self.keep, self.k, output.needs_docs, output.entity_need
            )
            parsed = parser.parse(batch, on_fault)
            return Result(output.render(parsed, on_fault), sum(map(len, parsed.docs)), faults)

    def warm_up(self) -> None:
        """Compile the kernels, so that the workers need not each do so."""
        passage = Passage("Owls don't sing. They hunt.", opens_paragraph=True)
        self._replace(keep="nothing").run(InputBatch("", "text", passages=[passage]))


def write_output(
    job: Job,
    workers: Workers,
    inputs: Files | Texts,
    path: PathLike | None,
    on_fault: FaultHandler | None,
    on_progress: ProgressHandler,
    *,
    id_prefix: str = "",
    taken_ids: Iterable[str] = (),
) -> None:
    """Read the inputs, have the workers run the job on each batch, and write one file.

    A shard is made the same way, by a worker that does all of this itself. The last two arguments
    keep its sent_ids apart from those of other shards.
    """
    if isinstance(inputs, Files):
        inputs = inputs._replace(reads_entities=job.reads_entities)
    if job.output.needs_docs:  # and so has no sent_ids or columns to agree on
        batches = inputs.batches(on_fault)
    else:
        batches = read_for_one_file(inputs, on_fault, id_prefix=id_prefix, taken_ids=taken_ids)
    results = workers.stream(type(job).run, batches, inputs.is_waiting)
    job.output.write(_in_order(results, on_fault, on_progress), path)


def _in_order(
    results: Iterable[Result], on_fault: FaultHandler | None, on_progress: ProgressHandler
) -> Iterator[Any]:
    """Report on each result, and give its data with the sentences numbered through the file."""
    n_before = 0
    for chunk, n_tokens, faults in results:
        for fault in faults:
            assert on_fault  # or the worker would have raised it
            on_fault(fault)
        on_progress(n_tokens)
        yield fill_blanks(chunk.data, n_before) if chunk.n_sentences else chunk.data
        n_before += chunk.n_sentences
