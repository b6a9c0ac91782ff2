"""Writing shards: each worker reads and writes its own, and a rerun does only what is missing."""

import hashlib
import logging
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..errors import InputError
from ..files import open_bytes, reading
from ..pipeline.streaming import read_batches
from ..treebank.reader import FaultHandler
from .folder import Receipt, ShardFolder
from .job import Job, ProgressHandler, model_digest
from .planning import Shard

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_logger = logging.getLogger("spacy_arcs")


class Checked(NamedTuple):
    shard: Shard
    fingerprint: str
    receipt: Receipt | None  # if it is finished


class ShardJob(NamedTuple):
    job: Job
    folder: ShardFolder
    encoding: str
    settings: str  # all that decides a shard's bytes, apart from its input

    @classmethod
    def of(cls, job: Job, folder: ShardFolder, encoding: str) -> "ShardJob":
        model = model_digest(job.model), job.model.beam_width
        return cls(job, folder, encoding, _hash(model, job.encoder, job.gold, job.k, encoding))

    def check(self, shard: Shard) -> Checked:
        """Remove the shard if it is stale. The input's bytes decide, whatever its date says."""
        source = shard.source
        with reading(source), open_bytes(source) as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        fingerprint = _hash(self.settings, source.name, source.start, shard.format, content)
        receipt = self.folder.receipt(shard.name)
        if receipt and receipt.fingerprint == fingerprint:
            return Checked(shard, fingerprint, receipt)
        self.folder.discard(shard.name)
        return Checked(shard, fingerprint, None)

    def write(self, checked: Checked) -> Receipt | InputError:
        """An error is returned, so that one damaged file does not stop the others."""
        shard = checked.shard
        faults: list[InputError] = []
        counts: list[int] = []
        batches = read_batches(
            [shard.source], shard.format, encoding=self.encoding, on_fault=faults.append
        )
        pieces = self.job.run_in_turn(batches, faults.append, counts.append, f"{shard.stem}-")
        with self.folder.drafting(shard.name) as draft:
            try:
                self.job.encoder.write(pieces, draft)
            except InputError as error:
                return error
            size = draft.stat().st_size
            receipt = Receipt(checked.fingerprint, size, sum(counts), [*map(str, faults)])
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
    names = [shard.name for shard in shards]
    if n_removed := job.folder.begin(names):
        _logger.warning("Removed shards that belong to an earlier run: %d.", n_removed)
    checks: list[Checked] = list(mapper(job.check, shards))
    missing = [checked for checked in checks if not checked.receipt]
    outcomes, errors = iter(mapper(job.write, missing)), []
    for checked in checks:
        outcome = checked.receipt or next(outcomes)
        if isinstance(outcome, InputError):
            errors.append(str(outcome))
            continue
        for fault in map(InputError, outcome.faults):
            on_fault(fault) if on_fault else _logger.warning("Skipped: %s", fault)
        on_progress(0 if checked.receipt else outcome.n_tokens)
    if errors:
        summary = f"{len(errors):,} of {len(shards):,} shards could not be made:"
        raise InputError("\n".join([summary, *dict.fromkeys(errors)]))
    job.folder.finish(names)
    _logger.info(
        "Shards: %d written, %d finished before.", len(missing), len(shards) - len(missing)
    )


def _hash(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
