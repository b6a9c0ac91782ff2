"""Words and arcs as SVG, with displaCy's words, arcs and arrowheads.

The layout and the labels are set here. displaCy's own `render` spaces words evenly, cuts a label
off at the ends of its arc, turns it upside down in right-to-left text, and shows no root. It also
escapes only the words, and not tags or labels.
"""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from spacy.displacy.render import DependencyRenderer
from spacy.util import minify_html

from ..treebank.sentence import DEPREL, EMPTY, FORM, UPOS, Sentence
from ..trees import NONE, ROOT
from .lettering import direction, text_width

# In pixels. The font sizes are those in page.css.
_WORD_FONT, _SMALL_FONT = 16, 12
_WORD_GAP, _LEVEL_HEIGHT, _TAIL_GAP, _LABEL_MARGIN, _LABEL_REACH = 22, 26, 6, 7, 90
_WORD_DROP, _WORD_DEPTH, _BRACKET_DEPTH, _ENTITY_DEPTH = 22, 52, 26, 26


class Word(NamedTuple):
    """This describes a word, and the arc that leads to it."""

    form: str
    tag: str = ""
    head: int = NONE  # as in `trees`
    label: str = ""
    mark: str = ""  # a class in page.css
    tooltip: str = ""


class Bracket(NamedTuple):
    """A bracket joins the words of a multiword token or an entity, from the first to the last."""

    form: str
    first: int
    last: int


class Diagram(NamedTuple):
    words: Sequence[Word]
    brackets: Sequence[Bracket] = ()
    entities: Sequence[Bracket] = ()  # each shows its type

    @classmethod
    def of(cls, *sentences: Sentence) -> "Diagram":
        """Set the sentences side by side."""
        words: list[Word] = []
        brackets = []
        for sentence in sentences:
            offset = len(words)
            for row, head in zip(sentence.words(), sentence.heads(), strict=True):
                tag = "" if row[UPOS] == EMPTY else row[UPOS]
                label = "" if row[DEPREL] == EMPTY else row[DEPREL]
                words.append(Word(row[FORM], tag, head + offset if head > ROOT else head, label))
            first = offset
            for token in sentence.tokens():
                if len(token.words) > 1:
                    brackets.append(Bracket(token.row[FORM], first, first + len(token.words) - 1))
                first += len(token.words)
        return cls(words, brackets)

    def forms(self) -> list[str]:
        return [word.form for word in self.words]

    def direction(self) -> str:
        return direction(self.forms())

    def to_svg(self, *, in_line_with: "Diagram | None" = None) -> str:
        """Draw the diagram. If the other has the same words, they get the same places in both."""
        diagrams = [self]
        if in_line_with and in_line_with.forms() == self.forms():
            diagrams.append(in_line_with)
        centres, width = _place_words(diagrams)
        return _Renderer(self, centres, width).draw()


class _Renderer(DependencyRenderer):
    def __init__(self, diagram: Diagram, centres: list[int], width: int) -> None:
        # With words one pixel apart, a word's index is its position.
        spacing = {"distance": 1, "offset_x": 0, "word_spacing": _WORD_DROP}
        super().__init__({"compact": True, "arrow_width": 6, **spacing})
        self.diagram = diagram
        self.centres = centres
        self.width = width
        self.direction = diagram.direction()

    def draw(self) -> str:
        words, brackets, entities = self.diagram
        levels = _levels(words)
        tails = _tail_offsets(words)
        self.offset_y = _LEVEL_HEIGHT * max(levels.values(), default=0) + 20
        height = self.offset_y + _WORD_DEPTH
        if brackets:
            height += _BRACKET_DEPTH
        entities_top = height
        if entities:
            height += _ENTITY_DEPTH
        # Tall arcs come first, so that where arcs cross, no line is drawn over a label.
        by_height = sorted(levels, key=lambda index: -levels[index])
        parts = [
            *(self._word(index) for index in range(len(words))),
            *(self._arrow(index, levels[index], tails.get(index, 0)) for index in by_height),
            *map(self._bracket, brackets),
            *(self._entity(entity, entities_top) for entity in entities),
        ]
        size = f'width="{self.width}" height="{height}" viewBox="0 0 {self.width} {height}"'
        return f'<svg class="displacy" {size}>{"".join(parts)}</svg>'

    def _x(self, position: int) -> int:
        return self.width - position if self.direction == "rtl" else position

    def _word(self, index: int) -> str:
        word = self.diagram.words[index]
        text = self.render_word(word.form, escape(word.tag), None, self.centres[index])
        return f'<g class="word {word.mark}">{minify_html(text)}</g>'

    def _arrow(self, index: int, level: int, tail_offset: int) -> str:
        word = self.diagram.words[index]
        tip = self._x(self.centres[index])
        bottom = int(self.offset_y)
        top = bottom - _LEVEL_HEIGHT * level
        if word.head == ROOT:
            path = f"M{tip},{top} {tip},{bottom}"
            middle = tip
        else:
            tail = self._x(self.centres[word.head] + tail_offset)
            path = self.get_arc(tail, bottom, top, tip)
            # The middle of a long arc may be screens away from the word that the label is about.
            reach = max(_LABEL_REACH, _label_width(word) // 2)
            middle = tip + max(-reach, min(reach, (tail - tip) // 2))
        tooltip = f"<title>{escape(word.tooltip)}</title>" if word.tooltip else ""
        arrowhead = self.get_arrowhead("left", tip, bottom + 2, tip)
        return (
            f'<g class="displacy-arrow {word.mark}" data-word="{index}">{tooltip}'
            f'<path class="displacy-arc" d="{path}"/>'
            f'<path class="displacy-arrowhead" d="{arrowhead}"/>'
            f'<text class="displacy-label" x="{middle}" y="{top - 7}">{escape(word.label)}</text>'
            "</g>"
        )

    def _bracket(self, bracket: Bracket) -> str:
        start = self._x(self.centres[bracket.first] - _WORD_GAP // 2)
        end = self._x(self.centres[bracket.last] + _WORD_GAP // 2)
        y = self.offset_y + _WORD_DEPTH
        return (
            f'<g class="multiword"><path d="M{start},{y - 4}v5H{end}v-5"/>'
            f'<text x="{(start + end) // 2}" y="{y + 18}">{escape(bracket.form)}</text></g>'
        )

    def _entity(self, entity: Bracket, top: int) -> str:
        """Draw a bar under the entity's words, as wide as they are and as its type needs."""
        first, last = self.centres[entity.first], self.centres[entity.last]
        start = first - self._half_width(entity.first)
        end = last + self._half_width(entity.last)
        middle = self._x((start + end) // 2)
        width = max(end - start, text_width(entity.form, _SMALL_FONT) + 2 * _LABEL_MARGIN)
        box = f'x="{middle - width // 2}" y="{top + 2}" width="{width}" height="20" rx="5"'
        return (
            f'<g class="entity"><rect {box}/>'
            f'<text x="{middle}" y="{top + 16}">{escape(entity.form)}</text></g>'
        )

    def _half_width(self, index: int) -> int:
        return text_width(self.diagram.words[index].form, _WORD_FONT) // 2 + _TAIL_GAP


def _place_words(diagrams: Sequence[Diagram]) -> tuple[list[int], int]:
    """Return the words' centres and the whole width, with room for all that any diagram writes.

    A word is as wide as its form, its tag or the tails of its arcs need. Each is put as far left as
    it fits, and then pushed right until every arc that ends at it is long enough for its label.
    """
    widths = [text_width(form, _WORD_FONT) for form in diagrams[0].forms()]
    clearances = defaultdict(list)  # for a word, how far it must be from some earlier ones
    for words, brackets, entities in diagrams:
        tails = _tail_offsets(words)
        for index, word in enumerate(words):
            label = _label_width(word) if word.head == ROOT else 0
            widths[index] = max(widths[index], text_width(word.tag, _SMALL_FONT), label)
        for index, start, end in _extents(words):
            head = words[index].head
            tail = abs(tails[index])
            widths[head] = max(widths[head], 2 * tail - _WORD_GAP // 2)
            clearances[end].append((start, tail + _label_width(words[index])))
        for form, first, last in [*brackets, *entities]:
            share = text_width(form, _WORD_FONT) // (last - first + 1)
            widths[first : last + 1] = [max(share, width) for width in widths[first : last + 1]]
    centres: list[int] = []
    edge = 0
    for index, width in enumerate(widths):
        half = (width + _WORD_GAP) // 2
        centre = edge + half
        for earlier, distance in clearances[index]:
            centre = max(centre, centres[earlier] + distance)
        centres.append(centre)
        edge = centre + half
    return centres, edge


def _extents(words: Sequence[Word]) -> list[tuple[int, int, int]]:
    """List the arcs between words, shortest first, as (dependent, earlier end, later end)."""
    arcs = [
        (index, min(index, word.head), max(index, word.head))
        for index, word in enumerate(words)
        if word.head > ROOT
    ]
    return sorted(arcs, key=lambda arc: arc[2] - arc[1])


def _levels(words: Sequence[Word]) -> dict[int, int]:
    """Put each word's arc one level above the shorter arcs under it, and roots above them all.

    In "She bought the firm", the arcs to "She" and "the" are at 1, that to "firm" at 2, and the
    root at 3. displaCy's `get_levels` would vary between runs.
    """
    levels = {}
    over_gap = [0] * len(words)  # the highest level so far over the gap after each word
    for index, start, end in _extents(words):
        levels[index] = max(over_gap[start:end]) + 1
        over_gap[start:end] = [levels[index]] * (end - start)
    top = max(over_gap, default=0) + 1
    return levels | {index: top for index, word in enumerate(words) if word.head == ROOT}


def _tail_offsets(words: Sequence[Word]) -> dict[int, int]:
    """Say how far from its head's centre each arc starts. The longest is innermost."""
    offsets = {}
    taken: dict[tuple[int, int], int] = defaultdict(int)
    for index, start, _ in reversed(_extents(words)):
        head = words[index].head
        side = -1 if index == start else 1
        taken[head, side] += 1
        offsets[index] = side * (_TAIL_GAP * taken[head, side] + 3)
    return offsets


def _label_width(word: Word) -> int:
    return text_width(word.label, _SMALL_FONT) + 2 * _LABEL_MARGIN
