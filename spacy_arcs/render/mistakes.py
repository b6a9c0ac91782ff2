"""The errors of a parse in words: a list for each picture, and a table of their kinds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from ..trees import NONE, ROOT
from .diagram import Word

# What stands in the table in place of a relation.
NO_SUCH_WORD, ONLY_THE_HEAD = "(no such word)", "(wrong head only)"


class Kind(NamedTuple):
    """A row of the confusion table."""

    gold: str
    system: str


class Place(NamedTuple):
    """A word of one side's picture."""

    words: Sequence[Word]
    ids: Sequence[str]  # as in the file
    position: int

    @property
    def word(self) -> Word:
        return self.words[self.position]


class Mistake(NamedTuple):
    """A word that counts as wrong. A side that lacks the word has None."""

    kind: Kind
    gold: Place | None
    system: Place | None


class ConfusionTable:
    """Counts the mistakes of each picture by kind, and numbers the kinds, commonest first."""

    def __init__(self, pictures: Sequence[Sequence[Mistake]]) -> None:
        kinds = [[mistake.kind for mistake in mistakes] for mistakes in pictures]
        self.n_words = Counter(kind for some in kinds for kind in some)
        self.n_pictures = Counter(kind for some in kinds for kind in set(some))
        self.numbers = {kind: i for i, (kind, _) in enumerate(self.n_words.most_common())}

    def to_html(self) -> str:
        headings = "".join(f"<th>{x}</th>" for x in ("Gold", "Predicted", "Words", "Pictures"))
        return (
            '<div class="filter"><p>Tick rows to see only the pictures with those errors.</p>'
            f'<div class="confusions"><table><thead><tr>{headings}</tr></thead>'
            f"<tbody>{''.join(map(self._row, self.numbers))}</tbody></table></div>"
            '<div class="controls"><button>Show all</button><output></output></div></div>\n'
        )

    def _row(self, kind: Kind) -> str:
        gold, system, number = escape(kind.gold), escape(kind.system), self.numbers[kind]
        return (
            f'<tr><td><label><input type="checkbox" id="kind-{number}" value="{number}"> {gold}'
            f'</label></td><td><label for="kind-{number}">{system}</label></td>'
            f"<td>{self.n_words[kind]:,}</td><td>{self.n_pictures[kind]:,}</td></tr>"
        )


def mistake_list(mistakes: Iterable[Mistake], table: ConfusionTable) -> str:
    items = (_item(mistake, table.numbers[mistake.kind]) for mistake in mistakes)
    return f'<ul class="errors">{"".join(items)}</ul>'


def _item(mistake: Mistake, kind_number: int) -> str:
    side, place = ("gold", mistake.gold) if mistake.gold else ("system", mistake.system)
    assert place
    return (
        f'<li data-kind="{kind_number}" data-side="{side}" data-word="{place.position}">'
        f'<button class="{place.word.mark}">{_name(place)}</button>: '
        f"gold {_arc(mistake.gold)}, predicted {_arc(mistake.system)}</li>"
    )


def _arc(place: Place | None) -> str:
    if place is None:
        return "no such word"
    label, head = f"<code>{escape(place.word.label or '_')}</code>", place.word.head
    if head == NONE:
        return "no head"
    return label if head == ROOT else f"{label} of {_name(place._replace(position=head))}"


def _name(place: Place) -> str:
    return f"<bdi>{escape(place.word.form)}</bdi> ({escape(place.ids[place.position])})"
