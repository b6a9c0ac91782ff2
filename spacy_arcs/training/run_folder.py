"""The output folder of `train`, which changes only when a run has finished."""

import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import srsly

from ..errors import InputError
from ..files import PathLike
from ..files.generated import check_folder, check_holds_no_input, generating_folder, unused_paths

BEST, HISTORY, CORPUS = "model-best", "history.json", "corpus"

logger = logging.getLogger("spacy_arcs")


@dataclass(frozen=True)
class RunFolder:
    """A run writes to these places while it lasts."""

    scratch: Path
    model: Path

    @property
    def history(self) -> Path:
        return self.scratch / HISTORY

    @property
    def corpus(self) -> Path:
        return self.scratch / CORPUS


@contextmanager
def running_in(output: Path, inputs: Sequence[PathLike]) -> Iterator[RunFolder]:
    """Yield a run, whose files take their places in `output` if it finishes."""
    _check(output, inputs)
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=output.resolve()) as scratch:
        if (output / BEST).exists():
            run = RunFolder(Path(scratch), Path(scratch, BEST))
        else:
            # With no model to fall back on, the best so far should outlast even a crash.
            (unfinished,) = unused_paths(output, "model-unfinished-{}")
            run = RunFolder(Path(scratch), unfinished)
        try:
            yield run
        except BaseException:
            if run.model.exists() and run.model.parent == output:
                logger.warning(f"Training did not finish. The best model so far is {run.model}.")
            elif run.model.exists():
                logger.warning(f"Training did not finish, so {output / BEST} is as it was.")
            raise
        _finish(run, output)


def _check(output: Path, inputs: Sequence[PathLike]) -> None:
    """Refuse an output folder in which finishing would replace an input or a user's file."""
    best, history = output / BEST, output / HISTORY
    check_folder(output / CORPUS, inputs)
    for target in best, history:
        check_holds_no_input(target, inputs)
    if os.path.lexists(best) and not (best / "config.cfg").is_file():
        raise InputError(f"{best} is not a pipeline: move it, or write to another folder")
    if os.path.lexists(history) and not _is_history(history):
        raise InputError(f"{history} is not from training: move it, or write to another folder")


def _is_history(path: Path) -> bool:
    try:
        rows = srsly.read_json(path)
    except ValueError:
        return False
    if not isinstance(rows, list) or not rows:
        return False
    return all(isinstance(row, dict) and {"step", "epoch", "words"} <= row.keys() for row in rows)


def _finish(run: RunFolder, output: Path) -> None:
    """Move the run's files into place, and keep an earlier run's under other names."""
    best, history = output / BEST, output / HISTORY
    earlier_model, earlier_history = unused_paths(
        output, "model-earlier-{}", "history-earlier-{}.json"
    )
    if os.path.lexists(best):
        best.rename(earlier_model)
        logger.warning(f"The earlier {BEST} is kept as {earlier_model}.")
    run.model.rename(best)
    if os.path.lexists(history):
        history.rename(earlier_history)
    run.history.rename(history)
    try:
        with generating_folder(output / CORPUS) as draft:
            for path in run.corpus.iterdir():
                shutil.move(path, draft)
    except InputError as error:
        logger.warning(f"The model is saved, but not this run's corpus. {error}")
