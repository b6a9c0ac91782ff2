"""Writing shards: each worker reads and writes its own, and a rerun does only what is missing."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import InputError
from ...faults import FaultHandler, Skipped
from ...files import display_name, open_bytes, read_lines, reading
from ...formats.sentence_ids import SeenIds, id_stem
from ..job import Job, ProgressHandler, model_digest
from ..passages import read_records
from .folder import Receipt, ShardFolder
from .planning import Shard

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_logger = logging.getLogger("spacy_arcs")


class Survey(NamedTuple):
    """What a first reading shows of a shard's input."""

    digest: str
    n_lines: int
    record_ids: list[str]


class Task(NamedTuple):
    shard: Shard
    fingerprint: str
    taken_ids: list[str]  # those of its records that an earlier shard has too


class ShardJob(NamedTuple):
    job: Job
    folder: ShardFolder
    encoding: str
    settings: str  # all that decides a shard's bytes, apart from its input

    @classmethod
    def of(cls, job: Job, folder: ShardFolder, encoding: str) -> "ShardJob":
        model = model_digest(job.model), job.model.beam_width
        return cls(job, folder, encoding, _hash(model, job.encoder, job.gold, job.k, encoding))

    def survey(self, shard: Shard) -> Survey:
        source = shard.source
        with reading(source), open_bytes(source) as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        n_lines, ids = 0, []
        with suppress(InputError):  # it comes up again when the shard is written
            if not shard.is_last:
                n_lines = sum(line.endswith("\n") for line in read_lines(source, self.encoding))
            if shard.format == "jsonl" and self.job.encoder.names_sentences:
                passages = read_records(source, self.encoding, on_fault=lambda fault: None)
                ids = [*dict.fromkeys(id_stem(passage.record_id) for passage in passages)]
        return Survey(digest, n_lines, ids)

    def check(self, task: Task) -> Receipt | None:
        """Return the shard's receipt if it is finished, and otherwise remove it."""
        receipt = self.folder.receipt(task.shard.name)
        if receipt and receipt.fingerprint == task.fingerprint:
            return receipt
        self.folder.discard(task.shard.name)
        return None

    def write(self, task: Task) -> Receipt | InputError:
        """An error is returned, so that one damaged file does not stop the others."""
        shard = task.shard
        faults: list[Any] = []
        counts: list[int] = []
        on_fault = faults.append if self.job.skips_faults else None
        batches = self.job.read(
            [shard.source], shard.format, self.encoding, on_fault, task.taken_ids
        )
        pieces = self.job.run_in_turn(batches, on_fault, counts.append, f"{shard.stem}-")
        with self.folder.store.drafting(shard.name) as draft:
            try:
                self.job.encoder.write(pieces, draft)
            except InputError as error:
                return error
            skipped = [(str(fault), fault.n_characters) for fault in faults]
            receipt = Receipt(task.fingerprint, draft.stat().st_size, sum(counts), skipped)
            self.folder.publish(draft, receipt)
        return receipt


def write_shards(
    job: ShardJob,
    shards: list[Shard],
    mapper: Mapper,
    on_fault: FaultHandler | None,
    on_progress: ProgressHandler,
) -> None:
    """Every stale shard is gone before the first new one comes, so the two are never mixed."""
    tasks = list(_plan_tasks(job, shards, mapper(job.survey, shards)))
    receipts: list[Receipt | None] = list(mapper(job.check, tasks))
    missing = [task for task, receipt in zip(tasks, receipts, strict=True) if not receipt]
    outcomes, errors = iter(mapper(job.write, missing)), []
    for receipt in receipts:
        outcome = receipt or next(outcomes)
        if isinstance(outcome, InputError):
            errors.append(str(outcome))
            continue
        if on_fault:
            for message, n_characters in outcome.skipped:
                on_fault(Skipped(message, n_characters))
        elif outcome.skipped:  # by an earlier run, which was asked to
            errors.append(outcome.skipped[0][0])
        on_progress(0 if receipt else outcome.n_tokens)
    if errors:
        summary = f"{len(errors):,} of {len(shards):,} shards could not be made:"
        raise InputError("\n".join([summary, *dict.fromkeys(errors)]))
    job.folder.finish(shard.name for shard in shards)
    _logger.info(
        "Shards: %d written, %d finished before.", len(missing), len(shards) - len(missing)
    )


def _plan_tasks(job: ShardJob, shards: list[Shard], surveys: Iterable[Survey]) -> Iterator[Task]:
    """Tell each shard what it cannot see for itself: its first line, and which ids are taken."""
    line = 1
    with closing(SeenIds()) as seen:
        for shard, survey in zip(shards, surveys, strict=True):
            source = replace(shard.source, first_line=line)
            line = 1 if shard.is_last else line + survey.n_lines
            taken = [name for name in survey.record_ids if not seen.add(name)]
            # The input's bytes decide whether a shard is stale, whatever its date says.
            place = display_name(source), source.start, shard.format
            fingerprint = _hash(job.settings, place, survey.digest, taken)
            yield Task(shard._replace(source=source), fingerprint, taken)


def _hash(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
