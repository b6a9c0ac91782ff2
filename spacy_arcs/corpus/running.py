"""A run over a corpus: who does the work, and whether it goes to one output or to shards."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from spacy.util import is_package

from ..errors import InputError
from ..faults import FaultHandler
from ..files import DEFAULT_ENCODING, STANDARD_STREAM, PathLike, check_output, is_url, would_wait
from ..host import one_blas_thread
from ..pipeline.loading import model_files
from .job import Encoder, Job, Model, ProgressHandler, load_model, model_digest
from .outputs import fill_numbers
from .streaming import GoldUse, InputBatch, InputFormat, list_inputs
from .workers.cores import count_cores

if TYPE_CHECKING:
    from .workers.tasks import Workers

Paths = PathLike | Sequence[PathLike]

logger = logging.getLogger("spacy_arcs")


class Options(TypedDict, total=False):
    """The fields of `Run`, as keywords."""

    model: PathLike
    beam_width: int | None
    input_format: InputFormat | None
    encoding: str
    jobs: int
    scheduler: str | None
    compress: str | None
    shard_size: float | None
    on_fault: FaultHandler | None
    on_progress: ProgressHandler


@dataclass(frozen=True)
class Run:
    model: PathLike = "spacy_arcs"
    beam_width: int | None = None
    input_format: InputFormat | None = None
    encoding: str = DEFAULT_ENCODING
    jobs: int = 1
    scheduler: str | None = None
    compress: str | None = None
    shard_size: float | None = None  # in megabytes of input
    on_fault: FaultHandler | None = None
    on_progress: ProgressHandler = lambda n_tokens: None

    def __post_init__(self) -> None:
        if self.jobs < -1:
            raise InputError(f"--jobs should be a count, or 0 for one a core, not {self.jobs}")
        if self.scheduler and self.jobs != 1:
            raise InputError("--jobs does not go with --scheduler, which uses all its workers")
        if self.compress not in (None, "gz", "xz", "bz2"):
            raise InputError(f"--compress should be gz, xz or bz2, not {self.compress}")
        if self.shard_size is not None and not 0 < self.shard_size < float("inf"):
            raise InputError(f"--shard-size should be a number over 0, not {self.shard_size}")

    def process(
        self, inputs: Paths, output: PathLike | None, encoder: Encoder, gold: GoldUse, k: int | None
    ) -> None:
        given = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        paths = list_inputs(given, self.input_format)
        model = Model(self._model_name(), self.beam_width, os.urandom(16))
        job = Job(model, encoder, gold, k, self.on_fault is not None)
        try:
            with one_blas_thread():
                if output and names_folder(output):
                    self._write_shards(job, paths, output)
                else:
                    self._write_whole(job, paths, output)
        finally:
            load_model.cache_clear()

    def _write_whole(self, job: Job, paths: list[PathLike], output: PathLike | None) -> None:
        if self.compress or self.shard_size:
            raise InputError("--compress and --shard-size are for shards: give -o a FOLDER/")
        check_output(output, paths)
        job = self._prepare(job)
        check_output(output, model_files(load_model(job.model)))
        batches = job.read(paths, self.input_format, self.encoding, self.on_fault)
        with self._start_workers(job) as workers:
            self.on_progress(0)
            if workers:
                pieces = self._gather(job, batches, workers)
            else:
                pieces = job.run_in_turn(batches, self.on_fault, self.on_progress)
            job.encoder.write(pieces, output)

    def _gather(self, job: Job, batches: Iterable[InputBatch], workers: "Workers") -> Iterator[Any]:
        n_before = 0
        for result in workers.stream(job.run, batches, lambda batch: would_wait(batch.path)):
            result.report(self.on_fault, self.on_progress)
            yield fill_numbers(result.encoded, n_before)
            n_before += result.encoded.n_sentences

    def _write_shards(self, job: Job, paths: list[PathLike], output: PathLike) -> None:
        from .shards.folder import ShardFolder
        from .shards.planning import plan_shards
        from .shards.writing import ShardJob, write_shards

        if STANDARD_STREAM in paths:
            raise InputError("shards are made from files: name some, or give -o a file")
        folder = ShardFolder.at(output, paths)
        suffix = ".".join(filter(None, [job.encoder.format, self.compress]))
        shards = plan_shards(paths, self.input_format, self.encoding, self.shard_size, suffix)
        folder.check_contents(job.encoder.command, shards)
        job = self._prepare(job)
        shard_job = ShardJob.of(job, folder, self.encoding)
        # The workers stop first, so that none leaves a draft behind.
        with ExitStack() as claim, self._start_workers(job) as workers:
            if n_removed := claim.enter_context(folder.claiming(job.encoder.command, shards)):
                logger.warning("Removed shards that belong to an earlier run: %d.", n_removed)
            self.on_progress(0)
            mapper = workers.map if workers else map
            write_shards(shard_job, shards, mapper, self.on_fault, self.on_progress)

    def _model_name(self) -> str:
        """A cluster's workers are in other working directories."""
        name = os.fspath(self.model)
        if self.scheduler and not is_package(name) and Path(name).exists():
            return str(Path(name).resolve())
        return name

    def _prepare(self, job: Job) -> Job:
        """Load the model here first, so that a bad one fails once, and before any work."""
        load_model(job.model)
        return job._replace(digest=model_digest(job.model)) if self.scheduler else job

    def _start_workers(self, job: Job) -> AbstractContextManager["Workers | None"]:
        if self.scheduler:
            from .workers.cluster import cluster_workers

            return cluster_workers(self.scheduler)
        count = self.jobs if self.jobs > 0 else count_cores()
        if count == 1:
            return nullcontext()
        from .workers.processes import local_workers

        job.warm_up()
        return local_workers(count)


def names_folder(output: PathLike | None) -> bool:
    """Whether the output is to be shards."""
    if not output or output == STANDARD_STREAM:
        return False
    return is_url(output) or os.fspath(output).endswith(("/", os.sep)) or Path(output).is_dir()
