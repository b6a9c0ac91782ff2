"""Which tokens are fused, and what their words are. A label is a rule of `text.expansions`."""

from collections.abc import Iterable

import numpy as np
from spacy.strings import get_string_id

from ...doc import user_data
from ...layers.encoder import in_windows
from ...text.expansions import NO_EXPANSION, apply_rule, find_rule, is_learnable
from ..targets import Targets
from .base import GoldLabels, TokenDraft, TokenHead


class Expansions(TokenHead):
    name = "expansions"
    outputs = ("expansion",)

    def read_gold(self, targets: Targets) -> dict[str, GoldLabels]:
        """Only a token that is the same in the reference has a known rule."""
        ids = np.zeros(len(targets.batch), np.uint64)
        ids[targets.holder[targets.is_exact]] = get_string_id(NO_EXPANSION)
        rules = {NO_EXPANSION}
        for token, forms in targets.words.fused_forms.items():
            text = targets.batch.form(token)
            if is_learnable(text, forms):
                rule = find_rule(text, forms)
                ids[token] = get_string_id(rule)
                rules.add(rule)
            else:
                ids[token] = 0
        return {"expansion": GoldLabels(ids, rules)}

    def add_labels(self, output: str, names: Iterable[str]) -> None:
        super().add_labels(output, [NO_EXPANSION])
        super().add_labels(output, names)

    def predict(self, draft: TokenDraft) -> None:
        """Expand each token by the best rule that fits it, if that beats leaving it whole.

        A token whose words the Doc already has keeps those.
        """
        rules = self.labels["expansion"].names
        if len(rules) < 2:
            return
        batch = draft.batch
        is_given = np.array([user_data.has(doc, user_data.WORDS_GIVEN) for doc in batch.docs])
        whole = rules.index(NO_EXPANSION)
        for tokens in in_windows(np.flatnonzero(~is_given[batch.doc_of])):
            scores = draft.model.get_ref("expansion").predict(draft.X[tokens])
            for row in np.flatnonzero(scores.argmax(1) != whole):
                token = int(tokens[row])
                better = np.flatnonzero(scores[row] > scores[row, whole])
                for rule in better[np.argsort(-scores[row, better])]:
                    if forms := apply_rule(rules[rule], batch.form(token)):
                        draft.fused_forms.setdefault(token, forms)
                        break

    def doc_strings(self) -> list[str]:
        return []  # a Doc gets the words, and never the rule
