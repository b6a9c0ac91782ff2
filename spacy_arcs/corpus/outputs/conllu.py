"""CoNLL-U as the output of a run."""

from ...treebank.columns import format_sentences, header
from ..inputs import OutputStyle
from .sentences import OutputTree, SentenceOutput


class ConlluOutput(SentenceOutput):
    format = "conllu"

    def format_entries(self, entries: list[OutputTree], style: OutputStyle) -> str:
        texts = format_sentences((entry.sentence for entry in entries), style.columns)
        return "".join([header(style.columns) if style.is_top else "", *texts])
