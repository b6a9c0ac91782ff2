"""The `arc_parser` component."""

# No `from __future__ import annotations` here: spaCy resolves the hints of `initialize` elsewhere.
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly
from spacy import util
from spacy.language import Language
from spacy.parts_of_speech import IDS as UPOS_IDS
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import InputError
from ..model import type_embed
from ..model.affine import Affine, widened
from ..model.losses import UNKNOWN_CLASS
from ..model.storage import model_from_bytes, model_to_bytes
from ..transitions.systems import System
from .batch import DEP, DocBatch, group_docs
from .expansions import NO_EXPANSION
from .labels import TAG_TASKS, TASKS, LabelSet
from .learn import accumulate_gradients
from .predict import predict_words
from .survey import survey_examples
from .targets import label_names, read_targets
from .words import ROOT_LABEL, Words, read_words, write_words

MODEL_FORMAT = 1

# The model's early mistakes teach nothing, so exploration waits this many updates.
_UPDATES_BEFORE_EXPLORING = 200

logger = logging.getLogger("spacy_arcs")


class Prediction(NamedTuple):
    batch: DocBatch
    words: Words


class ArcParser(TrainablePipe):
    """Predicts sentences, dependency trees and tags. docs/component.md describes the settings.

    `cfg` holds what the weights depend on, and is saved with them. The other settings are plain
    attributes, so that they can be overridden when a pipeline is loaded.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "arc_parser",
        *,
        system: str,
        swap: bool | None,
        oracle: str,
        exploration: float,
        overwrite_sents: bool,
        overwrite_tags: bool,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        if not 0 <= exploration <= 1:
            raise InputError(f"exploration must be from 0 to 1, not {exploration}")
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {
            "format": MODEL_FORMAT,
            "system": system,
            "swap": System.named(system, swap).swap,
            "label_sets": {task: [] for task in TASKS},
        }
        self.oracle = oracle
        self.exploration = exploration
        self.overwrite_sents = overwrite_sents
        self.overwrite_tags = overwrite_tags
        self._n_updates = 0
        self._index_labels()

    @property
    def system(self) -> System:
        return System(self.cfg["system"], self.cfg["swap"])

    @property
    def labels(self) -> tuple[str, ...]:
        """The relations, as `token.dep_` shows them."""
        return tuple(sorted([ROOT_LABEL, *self.cfg["label_sets"]["deprel"]]))

    @property
    def label_data(self) -> dict[str, list[str]]:
        return {task: list(names) for task, names in self.cfg["label_sets"].items()}

    @property
    def is_resizable(self) -> bool:
        return True

    def add_label(self, label: str) -> int:
        """Add a relation, to a trained model too. Returns 1 if it was new, else 0."""
        if not isinstance(label, str) or not label:
            raise InputError(f"a label must be a string that is not empty, not {label!r}")
        return self._add_labels("deprel", [label])

    # Parsing

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in group_docs(stream, max_docs=batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception:
                # Go through them singly, so that a lenient error handler loses only the bad Doc.
                docs = [doc for doc in map(self, docs) if doc is not None]
            yield from docs

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        self._require_weights()
        batches = (DocBatch(g, ignore_starts=self.overwrite_sents) for g in group_docs(docs))
        return [
            Prediction(batch, predict_words(self.model, self.system, self._label_sets, batch))
            for batch in batches
        ]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Prediction]) -> None:
        docs = iter(docs)
        columns = [DEP, *(column for task, column in TAG_TASKS.items() if self._label_sets[task])]
        for batch, words in predictions:
            targets = [next(docs) for _ in batch.docs]
            if targets != batch.docs:
                batch = DocBatch(targets, ignore_starts=self.overwrite_sents)
            for vocab in batch.vocabs:
                self._intern_labels(vocab)
            if batch.labels_at[:, DEP + 1 :].any() or words.forms:
                words = _keep_tags(batch, words, columns if self.overwrite_tags else [DEP])
            write_words(batch, words, columns)

    # Training

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, list[str]] | list[str] | None = None,
    ) -> None:
        """Start from random weights. `labels` is `label_data`, or a list of relations."""
        survey = survey_examples(get_examples(), count_lifted=not self.system.swap)
        added = [] if self._has_weights() else self.cfg["label_sets"]["deprel"]
        if not (survey.n_arcs or labels or added or survey.is_placeholder):
            raise InputError("the training data has no arcs: every HEAD is missing")
        if survey.n_lifted:
            logger.warning(
                f"{self.system} cannot build crossing arcs: {survey.n_lifted:,} of "
                f"{survey.n_arcs:,} training arcs are lifted to a higher head."
            )
        label_sets = {task: sorted(names) for task, names in survey.labels.items()}
        label_sets["deprel"] = sorted({*label_sets["deprel"], *added})
        label_sets.update({"deprel": labels} if isinstance(labels, list) else labels or {})
        self._check_labels(label_sets)

        self.model.initialize(X=survey.sample or [Doc(self.vocab, words=["x"])])
        for embed in self._embeddings(nlp):
            type_embed.learn_words(embed, list(survey.forms), list(survey.forms.values()))
        self.cfg["label_sets"] = {task: [] for task in TASKS}
        self._add_labels("expansion", [NO_EXPANSION])
        for task, names in label_sets.items():
            self._add_labels(task, names)
        if not self._label_sets["deprel"]:
            self._add_labels("deprel", ["dep"])
        self._n_updates = 0

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. Labels that the model has not met are added to it."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "ArcParser.update")
        self._require_weights()
        if not any(len(example.predicted) for example in examples):
            return losses
        batch = DocBatch([eg.predicted for eg in examples], ignore_starts=self.overwrite_sents)
        reference = DocBatch([eg.reference for eg in examples])
        targets = read_targets(batch, reference)
        first_new = {}
        for task, ids in targets.ids.items():
            new = ids[(self._label_sets[task].classes(ids) == UNKNOWN_CLASS) & (ids != 0)]
            if len(new):
                first_new[task] = len(self._label_sets[task])
                self._add_labels(task, sorted(label_names(targets, reference, new)))
        set_dropout_rate(self.model, drop)
        losses[self.name] += accumulate_gradients(
            self.model,
            self.system,
            self._label_sets,
            batch,
            targets,
            first_new=first_new,
            static=self.oracle == "static",
            exploration=self.exploration * (self._n_updates >= _UPDATES_BEFORE_EXPLORING),
        )
        self._n_updates += 1
        if sgd:
            self.finish_update(sgd)
        return losses

    # Saving and loading

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        parts = {
            "cfg": lambda: srsly.json_dumps(self.cfg),
            "vocab": lambda: self.vocab.to_bytes(exclude=exclude),
            "model": lambda: model_to_bytes(self.model),
        }
        return util.to_bytes(parts, exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> "ArcParser":
        parts = {
            "cfg": lambda data: self._load_cfg(srsly.json_loads(data)),
            "vocab": lambda data: self.vocab.from_bytes(data, exclude=exclude),
            "model": self._load_model,
        }
        util.from_bytes(bytes_data, parts, exclude)  # type: ignore[arg-type]
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        parts = {
            "cfg": lambda file: srsly.write_json(file, self.cfg),
            "vocab": lambda folder: self.vocab.to_disk(folder, exclude=exclude),
            "model": lambda file: file.write_bytes(model_to_bytes(self.model)),
        }
        util.to_disk(path, parts, exclude)

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> "ArcParser":
        parts = {
            "cfg": lambda file: self._load_cfg(srsly.read_json(file)),
            "vocab": lambda folder: self.vocab.from_disk(folder, exclude=exclude),
            "model": lambda file: self._load_model(file.read_bytes()),
        }
        util.from_disk(path, parts, exclude)  # type: ignore[arg-type]
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_interned_in": None}

    def _load_cfg(self, cfg: Any) -> None:
        if cfg["format"] > MODEL_FORMAT:
            raise InputError(
                f"this model has format {cfg['format']}, and this spacy-arcs reads up to "
                f"{MODEL_FORMAT}: upgrade it"
            )
        self.cfg.update(cfg)
        self._index_labels()

    def _load_model(self, data: bytes) -> None:
        for task in TASKS:  # the saved model may have other numbers of labels
            self.model.replace_node(self.model.get_ref(task), Affine())
        model_from_bytes(self.model, data)

    # Labels

    def _add_labels(self, task: str, names: Iterable[str]) -> int:
        if task == "feats":
            names = (self.vocab.strings[self.vocab.morphology.add(name)] for name in names)
        known = self.cfg["label_sets"][task]
        taken = {*known, ROOT_LABEL, "root"} if task == "deprel" else {*known}
        new = [name for name in dict.fromkeys(names) if name not in taken]
        known += new
        self._index_labels()
        if new and self._has_weights():
            layer = self.model.get_ref(task)
            self.model.replace_node(layer, widened(layer, len(known)))
        return len(new)

    def _index_labels(self) -> None:
        self._label_sets = {task: LabelSet(names) for task, names in self.cfg["label_sets"].items()}
        self._interned_in: Vocab | None = None
        self._intern_labels(self.vocab)

    def _intern_labels(self, vocab: Vocab) -> None:
        """A sourced parser meets Docs of another vocabulary, perhaps inside a memory zone."""
        if vocab is not self._interned_in:
            tags = (name for task in TAG_TASKS for name in self._label_sets[task].names)
            for name in (*self.labels, *tags):
                vocab.strings.add(name, allow_transient=False)  # type: ignore[call-arg]
            self._interned_in = vocab

    @staticmethod
    def _check_labels(label_sets: dict[str, list[str]]) -> None:
        if unknown := sorted(set(label_sets) - set(TASKS)):
            raise InputError(f"labels has the keys {unknown}; it may have {', '.join(TASKS)}")
        if unknown := sorted(set(label_sets["upos"]) - set(UPOS_IDS)):
            raise InputError(f"spaCy allows only the universal UPOS tags, not {unknown}")

    def _embeddings(self, nlp: Language | None) -> list[Model]:
        """Our embeddings, here or upstream. An upstream one sees too few Docs to list the words."""
        models = [self.model] + [
            component.model  # type: ignore[attr-defined]
            for _, component in (nlp.pipeline if nlp else [])
            if self.name in getattr(component, "listening_components", ())
        ]
        return [node for model in models for node in model.walk() if node.name == type_embed.NAME]

    def _has_weights(self) -> bool:
        return bool(self.model.get_ref("starts").has_param("W"))

    def _require_weights(self) -> None:
        if not self._has_weights():
            raise InputError(
                f"{self.name!r} has not been trained. Train it, starting with nlp.initialize(), "
                "or add the bundled English one:\n"
                'nlp.add_pipe("arc_parser", source=spacy_arcs.load())'
            )


def _keep_tags(batch: DocBatch, words: Words, overwrite: Sequence[int]) -> Words:
    """Put back each kind of label that a Doc already has, apart from the columns to `overwrite`."""
    old = read_words(batch)
    firsts = old.token_of.searchsorted(np.arange(len(batch) + 1))
    position = np.arange(len(words.token_of)) - words.token_of.searchsorted(words.token_of)
    source = np.minimum(firsts[words.token_of] + position, firsts[words.token_of + 1] - 1)
    labels = words.labels.copy()
    for column in set(range(labels.shape[1])) - set(overwrite):
        keep = batch.any_in_doc(batch.labels_at[batch.positions, column] != 0)[words.token_of]
        labels[keep, column] = old.labels[source[keep], column]
    return words._replace(labels=labels)
