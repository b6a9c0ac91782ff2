"""Writing shards: each worker reads and writes its own, and a rerun does only what is missing."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import InputError
from ...faults import FaultHandler, Skipped
from ...files import display_name, open_bytes, read_lines, reading
from ...formats.sentence_ids import SeenIds, id_stem
from ...treebank.reader import marks_entities
from ..driver import Job, ProgressHandler, write_output
from ..inputs import Files
from ..passages import read_records
from ..workers.tasks import Workers, this_process
from .folder import Receipt, ShardFolder
from .planning import Shard

logger = logging.getLogger("spacy_arcs")


class FirstReading(NamedTuple):
    """What a first reading shows of a shard's input."""

    digest: str
    n_lines: int
    n_characters: int
    record_ids: list[str]
    has_entities: bool


class Task(NamedTuple):
    shard: Shard
    fingerprint: str
    taken_ids: list[str]  # those of its records that an earlier shard has too
    has_entities: bool  # whether any part of its file has, and they are to be read


class ShardWriter(NamedTuple):
    """Its last three methods are tasks for the workers, each of which has the `Job`."""

    folder: ShardFolder
    encoding: str
    settings: str  # a hash of all that decides a shard's bytes, apart from its input

    @classmethod
    def of(cls, job: Job, folder: ShardFolder, encoding: str) -> "ShardWriter":
        model = job.model.digest, job.model.beam_width
        return cls(folder, encoding, _hash(model, job.output, job.keep, job.k, encoding))

    def write_all(
        self,
        shards: list[Shard],
        workers: Workers,
        on_fault: FaultHandler | None,
        on_progress: ProgressHandler,
    ) -> None:
        """Write the missing shards. The stale ones go first, so old and new are never mixed."""
        tasks = list(self._plan_tasks(shards, workers.map(self.survey, shards)))
        tasks = _share_entities(tasks)
        receipts = list(workers.map(self.check, tasks))
        missing = [task for task, receipt in zip(tasks, receipts, strict=True) if not receipt]
        outcomes = workers.map(self.write, missing)
        errors = []
        for receipt in receipts:
            outcome = receipt or next(outcomes)
            if isinstance(outcome, InputError):
                errors.append(str(outcome))
                continue
            skipped = [Skipped(message, size) for message, size in outcome.skipped]
            if on_fault:
                for fault in skipped:
                    on_fault(fault)
            elif skipped:  # by an earlier run, which was asked to
                errors.append(str(skipped[0]))
            on_progress(0 if receipt else outcome.n_tokens)
        if errors:
            summary = f"{len(errors):,} of {len(shards):,} shards could not be made:"
            raise InputError("\n".join([summary, *dict.fromkeys(errors)]))
        self.folder.finish(shard.name for shard in shards)
        n_before = len(shards) - len(missing)
        logger.info("Shards: %d written, %d finished before.", len(missing), n_before)

    def _plan_tasks(self, shards: list[Shard], surveys: Iterable[FirstReading]) -> Iterator[Task]:
        """Tell each shard what it cannot see: where it begins, and which of its ids are taken."""
        line, character = 1, 0
        with closing(SeenIds()) as seen:
            for shard, survey in zip(shards, surveys, strict=True):
                source = replace(shard.source, first_line=line, first_character=character)
                line = 1 if shard.is_last else line + survey.n_lines
                character = 0 if shard.is_last else character + survey.n_characters
                taken = [name for name in survey.record_ids if not seen.add(name)]
                # The input's bytes decide whether a shard is stale, whatever its date says.
                place = display_name(source), source.start, source.first_character, shard.format
                fingerprint = _hash(self.settings, place, survey.digest, taken)
                yield Task(shard._replace(source=source), fingerprint, taken, survey.has_entities)

    def survey(self, job: Job, shard: Shard) -> FirstReading:
        """Read a shard's input without parsing it."""
        source = shard.source
        with reading(source), open_bytes(source) as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        n_lines, n_characters, ids, has_entities = 0, 0, [], False
        with suppress(InputError):  # it comes up again when the shard is written
            if not shard.is_last:
                for line in read_lines(source, self.encoding):
                    n_lines += line.count("\n")
                    n_characters += len(line)
            if shard.format == "jsonl" and not job.output.needs_docs:
                passages = read_records(source, self.encoding, on_fault=lambda fault: None)
                ids = list(dict.fromkeys(id_stem(passage.record_id) for passage in passages))
            if shard.format == "conllu" and job.reads_entities:
                has_entities = marks_entities(source, self.encoding)
        return FirstReading(digest, n_lines, n_characters, ids, has_entities)

    def check(self, job: Job, task: Task) -> Receipt | None:
        """Return the shard's receipt if it is finished, and otherwise remove it."""
        receipt = self.folder.receipt(task.shard.name)
        if receipt and receipt.fingerprint == task.fingerprint:
            return receipt
        self.folder.discard(task.shard.name)
        return None

    def write(self, job: Job, task: Task) -> Receipt | InputError:
        """Make a shard. An error is returned, so that one damaged file does not stop the others."""
        shard = task.shard
        faults: list[Any] = []
        token_counts: list[int] = []
        with self.folder.store.drafting(shard.name) as draft:
            try:
                write_output(
                    job,
                    this_process(job),
                    Files(
                        [shard.source], shard.format, self.encoding, has_entities=task.has_entities
                    ),
                    draft,
                    faults.append if job.skips_faults else None,
                    token_counts.append,
                    id_prefix=f"{shard.stem}-",
                    taken_ids=task.taken_ids,
                )
            except InputError as error:
                return error
            skipped = [(str(fault), fault.n_characters) for fault in faults]
            receipt = Receipt(task.fingerprint, draft.stat().st_size, sum(token_counts), skipped)
            self.folder.publish(draft, receipt)
        return receipt


def _share_entities(tasks: list[Task]) -> list[Task]:
    """Tell all the parts of a file that it has entities, if any of them has a mark."""
    marked = {task.shard.source.name for task in tasks if task.has_entities}
    return [
        task._replace(has_entities=True, fingerprint=_hash(task.fingerprint, "entities"))
        if task.shard.source.name in marked
        else task
        for task in tasks
    ]


def _hash(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
