"""Having a slow pipeline label a corpus: on all cores, in shards that a second run resumes."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from spacy.language import Language
from thinc.api import get_current_ops
from thinc.compat import has_torch, torch
from tqdm import tqdm

from ..corpus.driver import Job, Result
from ..corpus.inputs import Files, InputBatch
from ..corpus.model import PortableModel
from ..corpus.outputs.base import Chunk
from ..corpus.outputs.conllu import ConlluOutput
from ..corpus.shards.folder import ShardFolder
from ..corpus.shards.planning import Shard, plan_shards
from ..corpus.shards.writing import ShardWriter
from ..corpus.workers.cores import count_cores
from ..corpus.workers.processes import local_workers
from ..corpus.workers.tasks import Workers, this_process
from ..errors import InputError
from ..files import DEFAULT_ENCODING, SHARD_STATE, PathLike, compression_of, read_lines
from ..host import one_blas_thread
from ..pipeline.loading import load_parser
from .quick_transformers import quicken_transformers
from .silver_entities import add_entities, load_recognizer

# This is about 9,000 words, or ten seconds' work for a base-sized transformer on one core.
_SHARD_MEGABYTES = 0.05
_BYTES_PER_WORKER = 2 * 2**30
_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")


def label_trees(teacher: PathLike, raw_text: PathLike, folder: Path, jobs: int = 0) -> None:
    """Have the teacher parse a text file, or a folder of them, into a folder of shards."""
    files = Files.find([raw_text], "text", DEFAULT_ENCODING)
    target = ShardFolder.at(folder, files.paths)
    with _unpacking(files, folder / SHARD_STATE / "unpacked") as plain_files, _one_thread():
        shards = plan_shards(plain_files, _SHARD_MEGABYTES, "conllu")
        job = Job(_Teacher(teacher, None), ConlluOutput(), "nothing", None, skips_faults=False)
        _write_shards(job, shards, target, jobs, "Parsing")


def label_entities(recognizer: str, trees: Path, folder: Path, jobs: int = 0) -> None:
    """Copy the shards of `label_trees` to another folder, with the recognizer's entities."""
    files = Files.find([trees], "conllu", DEFAULT_ENCODING)
    target = ShardFolder.at(folder, files.paths)
    with _one_thread():
        model = _Recognizer(recognizer, None)
        job = _EntityJob(model, ConlluOutput(), "trees", None, skips_faults=False)
        _write_shards(job, plan_shards(files, None, "conllu"), target, jobs, "Finding entities")


class _Teacher(PortableModel):
    def load(self, name: str) -> Language:
        return _prepare(load_parser(name))


class _Recognizer(PortableModel):
    def load(self, name: str) -> Language:
        return _prepare(load_recognizer(name))


class _EntityJob(Job):
    def run(self, batch: InputBatch) -> Result:
        """Add entities to a batch of parsed sentences, and change nothing else."""
        add_entities(self.model.nlp, batch.sentences)
        text = "".join(sentence.to_text() for sentence in batch.sentences)
        return Result(Chunk(text.encode()), sum(len(x.rows) for x in batch.sentences), [])


def _prepare(nlp: Language) -> Language:
    if has_torch:
        torch.set_num_threads(1)  # for a worker that was not forked
    if not _uses_gpu():
        quicken_transformers(nlp)
    return nlp


def _write_shards(job: Job, shards: list[Shard], folder: ShardFolder, jobs: int, task: str) -> None:
    sizes = [shard.source.stop - shard.source.start for shard in shards]
    sizes_to_come = iter(sizes)
    writer = ShardWriter.of(job, folder, DEFAULT_ENCODING)
    # The workers stop first, so that none leaves a draft behind.
    with ExitStack() as claim, _start_workers(job, jobs, len(shards)) as workers:
        claim.enter_context(folder.claiming(task, shards))
        with tqdm(desc=task, total=sum(sizes), unit="B", unit_scale=True, miniters=1) as bar:
            writer.write_all(shards, workers, None, lambda _: bar.update(next(sizes_to_come)))


def _start_workers(job: Job, jobs: int, n_shards: int) -> AbstractContextManager[Workers]:
    if jobs < 0:
        raise InputError(f"jobs should be a count, or 0 for one a core, not {jobs}")
    count = min(jobs or _count_workers(), n_shards)
    if count <= 1 or _uses_gpu():
        return nullcontext(this_process(job))
    return local_workers(job, count)


def _count_workers() -> int:
    """Allow a worker for each core, as far as the memory of the machine or container goes."""
    memories = []
    with suppress(AttributeError, ValueError):  # Windows cannot tell
        memories.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with suppress(OSError, ValueError):  # "max" stands for no limit
        memories.append(int(_CONTAINER_MEMORY.read_text()))
    return min([count_cores(), *(memory // _BYTES_PER_WORKER for memory in memories)])


def _uses_gpu() -> bool:
    return get_current_ops().device_type == "gpu"


@contextmanager
def _one_thread() -> Iterator[None]:
    """Compute as a worker does, so that the labels do not depend on the number of workers."""
    with ExitStack() as stack:
        stack.enter_context(one_blas_thread())
        if has_torch:
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        yield


@contextmanager
def _unpacking(files: Files, scratch: Path) -> Iterator[Files]:
    """Put plain copies in place of the compressed files, which could not be cut into shards."""
    paths: list[PathLike] = []
    try:
        for path in map(Path, files.paths):
            if not compression_of(path):
                paths.append(path)
                continue
            # The copy has the same name in every run, or its shards would be taken for stale.
            source = path.resolve()
            copy = scratch / source.relative_to(source.anchor).with_name(path.stem)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with copy.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
                file.writelines(read_lines(path))
            paths.append(copy)
        yield files._replace(paths=paths)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
