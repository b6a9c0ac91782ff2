"""Named entities. A label is a BILUO tag, such as B-ORG."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from spacy.strings import get_string_id
from spacy.vocab import Vocab

from ...arrays import Bools, Floats, Ints, bounds_of, pack
from ...doc.batch import START
from ...doc.entities import BEGIN, INSIDE, MISSING, OUTSIDE, Entities, read_entities
from ...errors import InputError
from ...jit import kernel
from ...layers.choices.spans import NO_SPAN, ROLES, best_spans, span_roles
from ...layers.encoder import WINDOW
from ...layers.losses import UNKNOWN_CLASS
from ..decode import cut_long_sentences
from ..targets import Targets
from .base import GoldLabels, TokenDraft, TokenHead, Training

_OUTSIDE_TAG = "O"
# The encoder may take this many steps without entities before the head no longer fits it.
_STEPS_OF_GRACE = 50


class EntityTagger(TokenHead):
    """It falls silent when the encoder is trained on without it, until it is taught again."""

    name = "entities"
    outputs = ("entities",)

    def __init__(self) -> None:
        super().__init__()
        self.steps_of_grace = 0
        self._index_tags()

    @property
    def is_stale(self) -> bool:
        return self.steps_of_grace < 0

    def read_gold(self, targets: Targets) -> dict[str, GoldLabels]:
        """Only a token that is the same in the reference has a known tag."""
        ids = np.zeros(len(targets.batch), np.uint64)
        reference = targets.reference
        iob, types = read_entities(reference)
        if not iob.any():
            return {self.name: GoldLabels(ids)}
        inside = np.flatnonzero(types[reference.positions])
        # Whitespace is not tagged, though it may be the first or last Token of an entity.
        entity_of = np.cumsum(iob == BEGIN)[reference.positions[inside]]
        is_first = np.diff(entity_of, prepend=-1) > 0
        roles = span_roles(is_first, np.roll(is_first, -1))
        names, name_of = reference.strings(types[reference.positions[inside]])
        tags = _tags(names)

        gold = np.zeros(len(reference), np.uint64)
        gold[iob[reference.positions] != MISSING] = get_string_id(_OUTSIDE_TAG)
        gold[inside] = _string_ids(tags)[roles * len(names) + name_of]
        ids[targets.holder[targets.is_exact]] = gold[targets.is_exact]
        return {self.name: GoldLabels(ids, tags)}

    def add_labels(self, output: str, names: Iterable[str]) -> None:
        """Add all four tags of each type that is named, so that any span can be tagged."""
        types = {name[2:] for name in names if name != _OUTSIDE_TAG}
        if types:
            super().add_labels(output, [_OUTSIDE_TAG, *_tags(sorted(types))])
        self._index_tags()

    def check_labels(self, output: str, names: list[str], vocab: Vocab) -> list[str]:
        for name in names:
            if name != _OUTSIDE_TAG and name not in _tags([name[2:] or "?"]):
                raise InputError(f"a label for entities is O or a tag such as B-ORG, not {name!r}")
        return names

    def learn(self, training: Training, X: Floats, dX: Floats) -> None:
        classes = self.labels[self.name].classes(training.gold[self.name].ids)
        known = np.flatnonzero(classes != UNKNOWN_CLASS)
        if len(known):
            dX[known] += training.classify(self.name, X[known], classes[known], self.loss_weight)
            self.steps_of_grace = _STEPS_OF_GRACE
        else:
            self.steps_of_grace -= 1

    def predict(self, draft: TokenDraft) -> Entities:
        """Find entities within the sentences, around those that the Docs already have."""
        batch = draft.batch
        entities = Entities(*np.empty((2, batch.bounds[-1]), np.uint64))
        opens, is_barred = draft.starts == START, np.empty(len(batch), bool)
        _keep_given(*read_entities(batch), batch.positions, *entities, opens, is_barred)
        layer = draft.model.get_ref(self.name)
        for tokens in _in_windows(opens):
            scores = layer.predict(draft.X[tokens])
            kinds, firsts = best_spans(
                scores, self._outside, self._classes, opens[tokens], is_barred[tokens]
            )
            _mark(kinds, firsts, batch.positions[tokens], self._type_ids, *entities)
        return entities

    def columns(self, output: Entities) -> dict[int, Ints]:
        return output.columns()

    def doc_strings(self) -> list[str]:
        return self.types

    def to_data(self) -> dict[str, Any]:
        return {**super().to_data(), "is_stale": self.is_stale}

    def load_data(self, data: dict[str, Any]) -> None:
        super().load_data(data)
        self.steps_of_grace = -1 if data["is_stale"] else 0
        self._index_tags()

    def _index_tags(self) -> None:
        """List the types, and find the class of each one's tags."""
        labels = self.labels[self.name]
        self.types = sorted(name[2:] for name in labels.names if name.startswith("U-"))
        self._type_ids = _string_ids(self.types)
        self._classes = labels.classes(_string_ids(_tags(self.types))).reshape(len(ROLES), -1)
        self._outside = int(labels.classes(_string_ids([_OUTSIDE_TAG]))[0])


def _tags(types: list[str]) -> list[str]:
    return [f"{role}-{name}" for role in ROLES for name in types]


def _string_ids(strings: list[str]) -> Ints:
    return np.array(list(map(get_string_id, strings)), np.uint64)


def _in_windows(opens: Bools) -> Iterator[slice]:
    """Group whole sentences into stretches whose scores fit in the CPU's cache."""
    bounds = cut_long_sentences(bounds_of(opens))
    for first, stop in pack(bounds, WINDOW):
        yield slice(bounds[first], bounds[stop])


@kernel
def _keep_given(
    given_iob: Ints,
    given_types: Ints,
    positions: Ints,
    iob: Ints,
    types: Ints,
    opens: Bools,
    is_barred: Bools,
) -> None:
    """Copy the given entities, and bar their tokens. No new entity may reach over one."""
    token = 0
    for position in range(len(iob)):
        is_given = given_iob[position] == BEGIN or given_iob[position] == INSIDE
        iob[position] = given_iob[position] if is_given else np.uint64(OUTSIDE)
        types[position] = given_types[position] if is_given else np.uint64(0)
        if token < len(positions):
            opens[token] |= is_given  # which matters where the given one is whitespace
            if positions[token] == position:
                is_barred[token] = is_given
                token += 1


@kernel
def _mark(
    kinds: Ints, firsts: Ints, positions: Ints, type_ids: Ints, iob: Ints, types: Ints
) -> None:
    """Enter the spans at their positions, with any whitespace inside them."""
    for token, kind in enumerate(kinds):
        if kind == NO_SPAN:
            continue
        is_first = firsts[token] == token
        start = positions[token] if is_first else positions[token - 1] + 1
        for position in range(start, positions[token] + 1):
            iob[position] = BEGIN if is_first else INSIDE
            types[position] = type_ids[kind]
