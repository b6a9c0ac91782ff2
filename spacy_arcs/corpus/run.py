"""A run over a corpus: who does the work, and whether it goes to one file or to shards."""

import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from spacy.language import Language

from ..errors import InputError
from ..faults import FaultHandler
from ..files import DEFAULT_ENCODING, STANDARD_STREAM, PathLike, check_output, is_url
from ..host import one_blas_thread
from ..pipeline.loading import model_files
from .driver import Job, ProgressHandler, write_output
from .inputs import Files, InputFormat, Texts
from .model import PortableModel
from .outputs.base import Output
from .parsing import Keep
from .passages import Text
from .workers.cores import count_cores
from .workers.tasks import Workers, this_process

InputPaths = PathLike | Sequence[PathLike]

logger = logging.getLogger("spacy_arcs")


class Options(TypedDict, total=False):
    """The fields of `Run`, as keywords."""

    texts: Iterable[Text] | None
    model: PathLike | Language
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
    texts: Iterable[Text] | None = None
    model: PathLike | Language = "spacy_arcs"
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
        self,
        paths: InputPaths | None,
        target: PathLike | None,
        output: Output,
        keep: Keep,
        k: int | None,
    ) -> None:
        """Write `output` to a file, a folder of shards or standard output."""
        inputs = self._inputs(paths)
        with one_blas_thread():
            if target and names_folder(target):
                self._write_shards(inputs, target, output, keep, k)
            else:
                self._write_file(inputs, target, output, keep, k)

    def _inputs(self, paths: InputPaths | None) -> Files | Texts:
        if paths is not None and self.texts is None:
            given = [paths] if isinstance(paths, str | os.PathLike) else paths
            return Files.find(given, self.input_format, self.encoding)
        if paths is not None or self.texts is None:
            raise InputError("give either the names of inputs, or texts")
        if self.input_format not in (None, "text"):
            raise InputError("texts in memory are running text: leave out input_format")
        return Texts([self.texts] if isinstance(self.texts, str) else self.texts)

    def _write_file(
        self,
        inputs: Files | Texts,
        target: PathLike | None,
        output: Output,
        keep: Keep,
        k: int | None,
    ) -> None:
        if self.compress or self.shard_size:
            raise InputError("--compress and --shard-size are for shards: give -o a FOLDER/")
        check_output(target, inputs.paths if isinstance(inputs, Files) else [])
        job = self._job(output, keep, k)
        check_output(target, model_files(job.model.nlp))
        with self._start_workers(job) as workers:
            self.on_progress(0)
            write_output(job, workers, inputs, target, self.on_fault, self.on_progress)

    def _write_shards(
        self, inputs: Files | Texts, target: PathLike, output: Output, keep: Keep, k: int | None
    ) -> None:
        from .shards.folder import ShardFolder
        from .shards.planning import plan_shards
        from .shards.writing import ShardWriter

        if isinstance(inputs, Texts) or STANDARD_STREAM in inputs.paths:
            raise InputError("shards are made from files: name some, or give -o a file")
        folder = ShardFolder.at(target, inputs.paths)
        suffix = f"{output.format}.{self.compress}" if self.compress else output.format
        shards = plan_shards(inputs, self.shard_size, suffix)
        folder.check_contents(output.command, shards)
        job = self._job(output, keep, k)
        writer = ShardWriter.of(job, folder, self.encoding)
        # The workers stop first, so that none leaves a draft behind.
        with ExitStack() as claim, self._start_workers(job) as workers:
            if n_removed := claim.enter_context(folder.claiming(output.command, shards)):
                logger.warning("Removed shards that belong to an earlier run: %d.", n_removed)
            self.on_progress(0)
            writer.write_all(shards, workers, self.on_fault, self.on_progress)

    def _job(self, output: Output, keep: Keep, k: int | None) -> Job:
        """Load the model here first, so that a bad one fails once, and before any work."""
        model = PortableModel(self.model, self.beam_width, output)
        output.check_pipeline(model.nlp)
        return Job(model, output, keep, k, skips_faults=self.on_fault is not None)

    def _start_workers(self, job: Job) -> AbstractContextManager[Workers]:
        if self.scheduler:
            from .workers.cluster import cluster_workers

            return cluster_workers(job, self.scheduler)
        count = self.jobs if self.jobs > 0 else count_cores()
        if count == 1:
            return nullcontext(this_process(job))
        from .workers.processes import local_workers

        job.warm_up()
        return local_workers(job, count)


def names_folder(output: PathLike | None) -> bool:
    """Say whether the output is to be shards."""
    if not output or output == STANDARD_STREAM:
        return False
    return is_url(output) or os.fspath(output).endswith(("/", os.sep)) or Path(output).is_dir()
