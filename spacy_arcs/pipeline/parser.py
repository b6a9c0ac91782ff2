"""The `arc_parser` component."""

# No `from __future__ import annotations` here: spaCy resolves the hints of `initialize` elsewhere.
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..doc import user_data
from ..doc.batch import DocBatch, group_docs
from ..doc.confidence import write_confidences
from ..doc.entities import expect_entities, expects_entities
from ..doc.given_tags import keep_given
from ..doc.noun_chunks import follow_ud_labels, follows_ud_labels
from ..doc.words import ROOT_LABEL, write_words
from ..errors import InputError, refusing_damage
from ..formats.lexicon_files import read_lexicon
from ..layers import type_embed
from ..layers.storage import unpack
from ..parser import subword_vectors
from ..parser.constraints import ConstraintError
from ..parser.curriculum import Curriculum
from ..parser.heads.base import GoldLabels
from ..parser.heads.entities import EntityTagger
from ..parser.heads.lemmas import Lemmas
from ..parser.inventory import Inventory
from ..parser.judging import calibrate_on
from ..parser.labels import fit_output_layer
from ..parser.learn import accumulate_gradients
from ..parser.predict import Prediction, predict_words
from ..parser.saving import MODEL_FORMAT, PARTS, read_parts, write_parts
from ..parser.survey import Survey, WordTally, survey_examples
from ..parser.targets import read_targets
from ..transitions.beam import check_width
from ..transitions.systems import System

logger = logging.getLogger("spacy_arcs")


class ArcParser(TrainablePipe):
    """Predicts sentences, dependency trees, tags and named entities.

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
        curriculum: Curriculum,
        beam_width: int,
        overwrite_sents: bool,
        overwrite_tags: bool,
        entities: bool | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        check_width("beam_width", beam_width)
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {
            "format": MODEL_FORMAT,
            "system": system,
            "swap": System.named(system, swap).swap,
        }
        model.attrs["arc_model"].check_system(self.system)
        self.curriculum = curriculum
        self.beam_width = beam_width
        self.overwrite_sents = overwrite_sents
        self.overwrite_tags = overwrite_tags
        self.entities = entities
        self.disabled_heads: set[str] = set()  # the names of heads that parsing is to skip
        self.inventory = Inventory()
        self._tally = WordTally()
        self._n_updates = 0
        self._home_process = os.getpid()
        follow_ud_labels(vocab)

    @property
    def system(self) -> System:
        return System(self.cfg["system"], self.cfg["swap"])

    @property
    def labels(self) -> tuple[str, ...]:
        """The relations, as `token.dep_` shows them."""
        return tuple(sorted([ROOT_LABEL, *self.inventory.relations.names]))

    @property
    def label_data(self) -> dict[str, list[str]]:
        return {output: list(labels.names) for output, labels in self.inventory.label_sets.items()}

    @property
    def is_resizable(self) -> bool:
        return True

    def add_label(self, label: str) -> int:
        """Add a relation, to a trained model too. Return 1 if it was new, else 0."""
        if not isinstance(label, str) or not label:
            raise InputError(f"a label must be a string that is not empty, not {label!r}")
        before = len(self.labels)
        self.inventory.add_labels("deprel", [label])
        if self._has_weights():
            fit_output_layer(self.model, "deprel", self.inventory.relations)
        return len(self.labels) - before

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
        return [self.predict_ranks(group)[0] for group in group_docs(docs)]

    def predict_ranks(self, docs: Sequence[Doc], k: int | None = None) -> list[Prediction]:
        """Predict the `k` best parses, with their derivations, or with None just the best.

        The Docs are left as they are. A `ConstraintError` names every Doc whose constraints cannot
        be honoured.
        """
        self._require_weights()
        try:
            return self._predict(docs, k)
        except ConstraintError as error:
            by_doc = dict(error.by_doc)
        # A batch stops at its first fault, so the other Docs are tried one by one.
        for index, doc in enumerate(docs):
            if index not in by_doc and user_data.has_any(doc, user_data.CONSTRAINTS):
                try:
                    self._predict([doc], k)
                except ConstraintError as error:
                    by_doc[index] = str(error)
        raise ConstraintError(dict(sorted(by_doc.items())))

    def _predict(self, docs: Sequence[Doc], k: int | None) -> list[Prediction]:
        batch = DocBatch(docs, ignore_starts=self.overwrite_sents)
        for vocab in batch.vocabs:
            self.inventory.intern(vocab)
        width = max(self.beam_width, k or 1)
        return predict_words(
            self.model,
            self.system,
            self.inventory,
            self.inventory.predicting_heads(self._skipped_heads(batch.vocabs)),
            batch,
            width=width,
            k=k,
            keep_tags=not self.overwrite_tags,
        )

    def _skipped_heads(self, vocabs: list[Vocab]) -> set[str]:
        if self._wants_entities(vocabs):
            return self.disabled_heads
        return {*self.disabled_heads, EntityTagger.name}

    def _wants_entities(self, vocabs: list[Vocab]) -> bool:
        """Unless it is told, the parser finds entities only in the pipeline that it came with."""
        if self.entities is None:
            return all(map(expects_entities, vocabs))
        return self.entities

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Prediction]) -> None:
        """Write the predictions to the Docs that they were made for, or to copies of those."""
        docs = iter(docs)
        for prediction in predictions:
            self._write(prediction, [next(docs) for _ in prediction.batch.docs])

    def _write(self, prediction: Prediction, docs: list[Doc]) -> None:
        batch = prediction.batch
        words = prediction.words
        names = prediction.label_names
        if docs != batch.docs:
            batch = DocBatch(docs, ignore_starts=self.overwrite_sents)
            words = keep_given(batch, words, overwrite=names if self.overwrite_tags else ())
        for vocab in batch.vocabs:
            self.inventory.intern(vocab)
            self._give_chunks(vocab)
        if words.fused_forms:  # a Token may now show another of its words, with that word's tags
            names = [name for name, ids in words.labels.items() if name in names or ids.any()]
        columns = {}
        for name, output in prediction.outputs.items():
            columns.update(self.inventory.heads[name].columns(output))
        write_words(batch, words, names, columns)
        write_confidences(batch, words, prediction.confidences)
        for doc in docs:
            doc.noun_chunks_iterator = doc.vocab.get_noun_chunks  # type: ignore[attr-defined]

    def _give_chunks(self, vocab: Vocab) -> None:
        """Make a vocabulary use UD noun chunks. spaCy tells a sourced parser of no new one."""
        if follows_ud_labels(vocab):
            return
        follow_ud_labels(vocab)
        if os.getpid() != self._home_process:
            logger.warning(
                "A sourced arc_parser cannot set doc.noun_chunks from a worker process. For UD "
                "chunks, call spacy_arcs.follow_ud_labels(nlp.vocab) before nlp.pipe."
            )

    # Training

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, list[str]] | list[str] | None = None,
        lexicon: str | Path | None = None,
    ) -> None:
        """Start from random weights. `labels` is `label_data`, or a list of relations.

        `lexicon` is a file of words, or of forms with their lemmas, that improves the lemmas.
        """
        entries = read_lexicon(lexicon) if lexicon else []
        survey = survey_examples(get_examples(), count_lifted=not self.system.swap)
        if not (nlp and has_own_recognizer(nlp)):
            expect_entities(self.vocab)
        if not self._wants_entities([self.vocab]):
            survey.labels.pop(EntityTagger.name, None)
        added = [] if self._has_weights() else self.inventory.relations.names
        if not (survey.n_arcs or labels or added or survey.is_placeholder):
            raise InputError("the training data has no arcs: every HEAD is missing")
        if survey.n_lifted:
            logger.warning(
                f"{self.system} cannot build crossing arcs: {survey.n_lifted:,} of "
                f"{survey.n_arcs:,} training arcs are lifted to a higher head."
            )
        given = {"deprel": labels} if isinstance(labels, list) else labels or {}
        inventory = self._make_inventory(survey, added, given)
        if entries:
            inventory.head(Lemmas).add_lexicon(entries)

        for vectors in self._layers_named(subword_vectors.NAME, nlp):
            subword_vectors.learn_words(vectors, [] if survey.is_placeholder else [*survey.forms])
        self.model.initialize(X=survey.sample or [Doc(self.vocab, words=["x"])])
        for embed in self._layers_named(type_embed.NAME, nlp):
            type_embed.learn_words(embed, list(survey.forms), list(survey.forms.values()))
        fit_output_layer(self.model, "deprel", inventory.relations)
        for head in inventory.active_heads():
            head.initialize_layers(self.model)
        self._use_inventory(inventory)
        # Where labels were given, `update` must look again at the words that have others.
        self._tally = WordTally() if given else survey.words
        self._n_updates = 0

    def _make_inventory(
        self, survey: Survey, added: list[str], given: dict[str, list[str]]
    ) -> Inventory:
        """Gather the relations `added` so far and the survey's labels, or those `given`."""
        inventory = Inventory()
        inventory.add_labels("deprel", added)
        for output, names in survey.labels.items():
            inventory.add_labels(output, names)
        inventory.add_words(survey.words.take())
        inventory.replace_labels(given, self.vocab)
        if not inventory.relations:
            inventory.add_labels("deprel", ["dep"])
        return inventory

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
        gold = self.inventory.read_gold(targets)
        if not self._wants_entities(batch.vocabs):
            gold[EntityTagger.name] = GoldLabels(np.zeros(len(batch), np.uint64))
        for output, its_gold in gold.items():
            if its_gold.labels:
                self.inventory.add_labels(output, its_gold.labels)
        self._tally.add(targets)
        if words := self._tally.take():
            self.inventory.add_words(words)
        self.inventory.calibrator = None  # it was fitted to the weights as they were
        set_dropout_rate(self.model, drop)
        method = self.curriculum.at(self._n_updates)
        losses[self.name] += accumulate_gradients(
            self.model, self.system, self.inventory, targets, gold, method
        )
        self._n_updates += 1
        if sgd:
            self.finish_update(sgd)
        return losses

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit `token._.arc_confidence` to examples that the model was not trained on.

        Until then, and again after any `update`, confidences are None.
        """
        examples = list(examples)
        validate_examples(examples, "ArcParser.calibrate")
        self.inventory.calibrator = calibrate_on(
            examples, lambda docs: self.predict_ranks(docs)[0], len(self.inventory.relations)
        )

    # Saving and loading

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        parts = write_parts(self.cfg, self.inventory, self.model, exclude)
        if "vocab" not in exclude:
            parts["vocab"] = self.vocab.to_bytes(exclude=exclude)
        return srsly.msgpack_dumps(parts)

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> "ArcParser":
        with refusing_damage(f"the saved {self.name}"):
            saved = unpack(bytes_data)
            parts = {name: saved[name] for name in PARTS if name not in exclude}
            if "vocab" in saved and "vocab" not in exclude:
                self.vocab.from_bytes(saved["vocab"], exclude=exclude)
        return self._load(parts, lambda name: f"the saved {self.name}/{name}")

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        if "vocab" not in exclude:
            self.vocab.to_disk(Path(path, "vocab"), exclude=exclude)
        for name, data in write_parts(self.cfg, self.inventory, self.model, exclude).items():
            Path(path, name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> "ArcParser":
        if "vocab" not in exclude:
            self.vocab.from_disk(Path(path, "vocab"), exclude=exclude)
        parts = {name: Path(path, name).read_bytes() for name in PARTS if name not in exclude}
        return self._load(parts, lambda name: str(Path(path, name)))

    def _load(self, parts: dict[str, bytes], describe: Callable[[str], str]) -> "ArcParser":
        cfg, inventory = read_parts(parts, self.model, describe)
        self.cfg.update(cfg)
        if inventory:
            self._use_inventory(inventory)
            self._tally = WordTally()
        return self

    def _use_inventory(self, inventory: Inventory) -> None:
        self.inventory = inventory
        inventory.intern(self.vocab)

    def _layers_named(self, name: str, nlp: Language | None) -> list[Model]:
        """List such layers, here or upstream. One upstream sees too few Docs to list words."""
        models = [self.model]
        if nlp is not None:
            for _, component in nlp.pipeline:
                if self.name in getattr(component, "listening_components", ()):
                    models.append(component.model)  # type: ignore[attr-defined]
        return [node for model in models for node in model.walk() if node.name == name]

    def _has_weights(self) -> bool:
        return bool(self.model.get_ref("deprel").has_param("W"))

    def _require_weights(self) -> None:
        if not self._has_weights():
            raise InputError(
                f"{self.name!r} has not been trained. Train it, starting with nlp.initialize(), "
                "or add the bundled English one:\n"
                'nlp.add_pipe("arc_parser", source=spacy_arcs.load())'
            )


def has_own_recognizer(nlp: Language) -> bool:
    """Say whether the pipeline leaves its entities to a trained component other than ours."""
    return any(
        "doc.ents" in nlp.get_pipe_meta(name).assigns
        for name, component in nlp.components
        if isinstance(component, TrainablePipe) and not isinstance(component, ArcParser)
    )
