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
    """A kind of mistake pairs the gold relation with the predicted one."""

    gold: str
    system: str


class Place(NamedTuple):
    """A place points to one word of a picture."""

    words: Sequence[Word]
    ids: Sequence[str]  # as in the file
    position: int

    @property
    def word(self) -> Word:
        return self.words[self.position]


class Mistake(NamedTuple):
    """A mistake is a word that counts as wrong. A side that lacks the word has None."""

    kind: Kind
    gold: Place | None
    system: Place | None


class Confusions:
    """This counts the mistakes by kind, and numbers the kinds, commonest first."""

    def __init__(self, pictures: Sequence[Sequence[Mistake]]) -> None:
        self.n_words: Counter[Kind] = Counter()
        self.n_pictures: Counter[Kind] = Counter()
        for mistakes in pictures:
            kinds = [mistake.kind for mistake in mistakes]
            self.n_words.update(kinds)
            self.n_pictures.update(set(kinds))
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
        gold, system = escape(kind.gold), escape(kind.system)
        number = self.numbers[kind]
        return (
            f'<tr><td><label><input type="checkbox" id="kind-{number}" value="{number}"> {gold}'
            f'</label></td><td><label for="kind-{number}">{system}</label></td>'
            f"<td>{self.n_words[kind]:,}</td><td>{self.n_pictures[kind]:,}</td></tr>"
        )


def mistake_list(mistakes: Iterable[Mistake], confusions: Confusions) -> str:
    items = (_item(mistake, confusions.numbers[mistake.kind]) for mistake in mistakes)
    return f'<ul class="errors">{"".join(items)}</ul>'


def _item(mistake: Mistake, kind_number: int) -> str:
    side = "gold" if mistake.gold else "system"
    place = mistake.gold or mistake.system
    assert place
    return (
        f'<li data-kind="{kind_number}" data-side="{side}" data-word="{place.position}">'
        f'<button class="{place.word.mark}">{_name(place)}</button>: '
        f"gold {_arc(mistake.gold)}, predicted {_arc(mistake.system)}</li>"
    )


def _arc(place: Place | None) -> str:
    if place is None:
        return "no such word"
    label = f"<code>{escape(place.word.label or '_')}</code>"
    head = place.word.head
    if head == NONE:
        return "no head"
    return label if head == ROOT else f"{label} of {_name(place._replace(position=head))}"


def _name(place: Place) -> str:
    return f"<bdi>{escape(place.word.form)}</bdi> ({escape(place.ids[place.position])})"
