"""Paragraphs of the kinds that real documents have. Each is a list of its sentences."""

import random
from collections.abc import Callable
from itertools import pairwise

from spacy_arcs.pipeline.tokenizer import ArcTokenizer

from . import edits
from .citations import Citations
from .pool import Pool
from .words import FEATURES, Word, Words, capitalize, glue, mark, top_of, word

Paragraph = list[Words]

_BULLETS = ("-", "-", "-", "*", "*", "•", "•", "+", "–", "▪")
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii")
_SPEECH_VERBS = ("said", "said", "said", "added", "wrote", "replied", "explained", "shouted")


def chance(probability: float) -> bool:
    return random.random() < probability


class Writer:
    def __init__(self, pool: Pool, tokenizer: ArcTokenizer) -> None:
        self.pool = pool
        self.citations = Citations(pool, tokenizer)

    def paragraph(self) -> Paragraph:
        shares = {
            self.news: 24,
            self.law: 20,
            self.science: 10,
            self.encyclopedia: 7,
            self.speech: 9,
            self.list: 14,
            self.section: 14,
            self.letter: 3,
            self.block_quotation: 3,
            self.lines: 8,
            self.headline: 45,
            self.doubtful_end: 45,
        }
        [kind] = random.choices(list(shares), list(shares.values()))
        return kind()

    # Running prose

    def news(self) -> Paragraph:
        return self._prose(self._news_sentence)

    def science(self) -> Paragraph:
        return self._prose(self._science_sentence)

    def encyclopedia(self) -> Paragraph:
        def sentence() -> Words:
            words = self.pool.statement()
            return edits.add_footnotes(words) if chance(0.6) else words

        return self._prose(sentence)

    def law(self) -> Paragraph:
        paragraph = []
        for _ in range(random.randint(1, 4)):
            paragraph.append(self._law_sentence())
            if chance(0.55):
                paragraph.append(self._citation_sentence())
        return lay_out(paragraph)

    def doubtful_end(self) -> Paragraph:
        """Make two short sentences, of which the first ends in something that often ends none."""
        draw = random.random()
        if draw < 0.55:
            kind = random.choice(["firm", "firm", "firm", "place", "person", "count", "study"])
            first = self._with_name(kind, at_end=True, is_short=True)
        elif draw < 0.85:
            adjunct = self.citations.draw("adjunct")
            first = edits.merge_stops(edits.add_adjunct(self.pool.short_sentence(), adjunct))
        else:
            first = self.pool.short_sentence()
            first[-1].form = random.choice(["...", "…"])
        if chance(0.7):
            return lay_out([first, self.pool.short_sentence()])
        return lay_out([first, self.pool.noun_first()])

    def speech(self) -> Paragraph:
        """Make a quotation of one or more sentences, with its speaker before, after or nowhere."""
        opening, closing = random.choice(['""', '""', "“”", "“”", "''", "()"])
        quoted = [self.pool.sentence() for _ in range(random.randint(1, 3))]
        place = random.choice(["before", "after", "first", "none"]) if opening != "(" else "none"
        paragraph = []
        if place == "first":
            first = self.pool.short_sentence()
            paragraph.append(self._said_after(self._quote([first], opening, closing)[0]))
        paragraph += self._quote(quoted, opening, closing)
        if place == "after":
            paragraph[-1] = self._said_after(paragraph[-1])
        elif place == "before":
            speaker, verb = self._speaker()
            top_of(paragraph[0]).attach(verb, "ccomp")
            divider = mark(random.choice(",,:"), verb)
            paragraph[0] = glue([*capitalize(speaker), verb], [divider, *paragraph[0]])
        before = [self.pool.sentence() for _ in range(random.randint(0, 1))]
        return lay_out([*before, *paragraph, self.pool.sentence()])

    # Text in lines

    def section(self) -> Paragraph:
        """Make a heading, with its text on the next line."""
        body = random.choice([self.news, self.science, self.list, self.encyclopedia])()
        if chance(0.3):
            body = [edits.end_with_stop(self.pool.command())]
        paragraph = [end_line(self._heading()), *body[:3]]
        if chance(0.25):
            paragraph.insert(0, end_line(random.choice([self._heading, self.pool.sentence])()))
        return paragraph

    def block_quotation(self) -> Paragraph:
        """Make wrapped prose in which a mark opens each line, as in Markdown and in email."""
        paragraph = [self.pool.sentence() for _ in range(random.randint(1, 4))]
        wrap(paragraph, random.randint(25, 80))
        marked: Paragraph = []
        opens_line = True
        for words in paragraph:
            marked.append([])
            for each in words:
                if opens_line:
                    marked[-1].append(mark(">", top_of(words) if each is words[0] else each))
                marked[-1].append(each)
                opens_line = each.gap == "\n"
        return marked

    def headline(self) -> Paragraph:
        return [_recase(self.pool.headline())]

    def list(self) -> Paragraph:
        draw_item = random.choice(
            [self.pool.noun_phrase, self.pool.command, self._clause, self.pool.sentence]
        )
        add_marker, has_stops, is_lower = _markers(), chance(0.25), chance(0.2)
        paragraph = []
        if chance(0.6):
            lead = self.pool.noun_phrase() if chance(0.5) else self._clause()
            paragraph.append(end_line(glue(lead, [mark(":", top_of(lead))])))
        for index in range(random.randint(1, 5)):
            item = draw_item()
            if has_stops and item[-1].upos != "PUNCT":
                item = edits.end_with_stop(item)
            if is_lower:
                edits.lower_first(item)
            if chance(0.1):
                item = edits.add_markdown(item)
            sentences = [add_marker(index, item)]
            if item[-1].form == "." and chance(0.25):
                sentences.append(self.pool.sentence())
            if chance(0.2):
                wrap(sentences, random.randint(60, 80), indent="  ")
            end_line(sentences[-1])
            paragraph += sentences
        if chance(0.3):
            paragraph.append(self.pool.sentence())
        return paragraph

    def lines(self) -> Paragraph:
        """Make a form, a caption or notes, with a line for each thing."""

        def field() -> Words:
            words = self.citations.draw("field")
            return edits.end_with_stop(words) if chance(0.2) else words

        def chat() -> Words:
            return edits.lower_first(self._clause())

        def spoken() -> Words:
            return edits.enclose(self.pool.short_sentence(), '"', '"')

        kinds = random.choice(
            [
                [field],
                [field, self.pool.noun_phrase],
                [self._clause],
                [chat],
                [spoken],
                [self.pool.sentence],
            ]
        )
        return [end_line(random.choice(kinds)()) for _ in range(random.randint(2, 6))]

    def letter(self) -> Paragraph:
        name = self.citations.label(self.citations.spell(random.choice(["{given}", "{person}"])))
        if chance(0.5):
            greeting = [word("Dear", "ADJ", "JJ").attach(top_of(name), "amod"), *name]
        else:
            greeting = [word(random.choice(["Hi", "Hello", "Hey"]), "INTJ", "UH"), *name]
            top_of(name).attach(greeting[0], "vocative")
        closing = [word(random.choice(["regards", "wishes"]), "NOUN", "NNS")]
        adjective = word(random.choice(["Best", "Kind", "Warm"]), "ADJ", "JJ")
        closing.insert(0, adjective.attach(closing[0], "amod"))
        if chance(0.6):
            single = [
                ("Thanks", "NOUN", "NN"),
                ("Sincerely", "ADV", "RB"),
                ("Cheers", "INTJ", "UH"),
            ]
            closing = [word(*random.choice(single))]
        greeting, closing = (glue(x, [mark(",", top_of(x))]) for x in (greeting, closing))
        body = lay_out([self.pool.sentence() for _ in range(random.randint(1, 2))])
        end_line(body[-1])
        signature = [self.citations.draw("field") for _ in range(random.randint(0, 2))]
        signature.insert(0, self.citations.label(self.citations.spell("{given} {surname}")))
        return [end_line(greeting), *body, *map(end_line, [closing, *signature])]

    # Sentences

    def _prose(self, draw_sentence: Callable[[], Words]) -> Paragraph:
        return lay_out([draw_sentence() for _ in range(random.randint(2, 5))])

    def _with_name(
        self, kind: str, *, at_end: bool = False, role: str = "", is_short: bool = False
    ) -> Words:
        """Draw sentences until one has a place for a name of this kind."""
        name = self.citations.draw(kind)
        while True:
            words = self.pool.short_sentence() if is_short else self.pool.sentence()
            edited = edits.replace_name(words, name, at_end=at_end, role=role)
            if edited is not words:
                return edits.merge_stops(edited)

    def _news_sentence(self) -> Words:
        kind = random.choice(["person", "person", "firm", "place"])
        draw = random.random()
        if draw < 0.25:
            return self._with_name(kind)
        if draw < 0.37:
            return self._with_name(random.choice([kind, kind, "count"]), at_end=True)
        words = self.pool.sentence()
        if draw < 0.6:
            words = edits.add_adjunct(words, self.citations.draw("adjunct"))
        elif draw < 0.7:
            words = edits.add_etcetera(words)
        elif draw < 0.78:
            words = edits.add_markdown(words)
        elif draw < 0.8 and words[-1].form == ".":
            words[-1].form = random.choice(["...", "…"])
            return words
        elif draw < 0.83:
            words = edits.add_ellipsis(words)
        elif draw < 0.87:
            words = edits.join(self.pool.statement(), ":", self.pool.short_sentence())
        return edits.merge_stops(words)

    def _science_sentence(self) -> Words:
        draw = random.random()
        if draw < 0.15:
            return self._with_name("study", role="nsubj")
        if draw < 0.35:
            return self._with_name(random.choice(["study", "figure", "figure", "species"]))
        if draw < 0.38:
            return edits.end_with_stop(self.citations.draw("entry"))
        if draw < 0.42:
            return self._with_name("brand", role="nsubj")
        if draw < 0.48:
            return self._with_name("count", at_end=True)
        words = self.pool.statement()
        return edits.add_aside(words, self.citations.draw("aside")) if draw < 0.8 else words

    def _law_sentence(self) -> Words:
        draw = random.random()
        if draw < 0.2:
            return self._with_name(random.choice(["case", "decision", "statute", "person", "firm"]))
        words = self.pool.statement()
        if draw < 0.3:
            opening = self.citations.spell(random.choice(["in {decision}", "under {statute}"]))
            words = edits.prepend(words, self.citations.label(opening), "obl")
        elif draw < 0.38:
            cited = self.citations.spell(random.choice(["see {authority}", "{decision}"]))
            words = edits.append(words, self.citations.label(cited), "parataxis", ",")
        elif draw < 0.5:
            return edits.enclose(words, *random.choice(['""', "“”"]))
        elif draw < 0.57:
            return edits.add_footnotes(words)
        elif draw < 0.61:
            return edits.enclose(edits.add_ellipsis(words), '"', '"')
        elif draw < 0.65:
            add_marker = _markers(numbered=True, style="({})")
            for index, divider in enumerate(":;"):
                clause = edits.lower_first(self.pool.short_sentence())
                words = edits.join(words, divider, add_marker(index, clause))
        return edits.merge_stops(words)

    def _citation_sentence(self) -> Words:
        words = self.citations.draw("citation")
        if words[-1].form == ")" and chance(0.2):  # it quotes the decision
            quoted = self.pool.sentence() if chance(0.5) else edits.lower_first(self._clause())
            aside = edits.enclose(edits.enclose(quoted, '"', '"'), "(", ")")
            top_of(aside).attach(top_of(words), "parataxis")
            words += aside
        return edits.end_with_stop(words)

    def _clause(self) -> Words:
        return edits.without_stop(self.pool.short_sentence())

    def _heading(self) -> Words:
        kinds = [self.pool.noun_phrase, self.pool.noun_phrase, self.pool.headline, self._clause]
        words = _recase(random.choice(kinds)())
        top, opening = top_of(words), random.random()
        if opening < 0.3:
            return [mark("#" * random.randint(1, 4), top), *words]
        if opening < 0.5:
            return _markers(numbered=True)(random.randint(0, 6), words)
        if opening < 0.58:
            number = self.citations.spell(random.choice(["{d}.{d}", "{d}.{d}.{d}", "{d}"]))
            return [_list_number(number, top, " "), *words]
        return edits.enclose(words, "**", "**") if opening < 0.63 else words

    def _speaker(self) -> tuple[Words, Word]:
        verb = word(random.choice(_SPEECH_VERBS), "VERB", "VBD")
        if chance(0.5):
            name = self.citations.spell(
                random.choice(["{given}", "{surname}", "{title} {surname}"])
            )
            speaker = self.citations.label(name)
        else:
            form, gender = random.choice([("he", "Masc"), ("she", "Fem")])
            feats = f"Case=Nom|Gender={gender}|Number=Sing|Person=3|PronType=Prs"
            speaker = [Word(form, "PRON", "PRP", feats)]
        top_of(speaker).attach(verb, "nsubj")
        return speaker, verb

    def _said_after(self, quoted: Words) -> Words:
        """Add the speaker after a sentence that ends in its stop and a closing quote."""
        speaker, verb = self._speaker()
        if quoted[-2].form == ".":
            quoted[-2].form = quoted[-2].xpos = ","
        elif quoted[-2].form == "?":
            verb.form = "asked"
        top_of(quoted).attach(verb, "ccomp")
        is_inverted = speaker[0].upos != "PRON" and chance(0.4)
        return edits.end_with_stop(quoted + ([verb, *speaker] if is_inverted else [*speaker, verb]))

    def _quote(self, sentences: Paragraph, opening: str, closing: str) -> Paragraph:
        tags = ("", "") if opening == "(" else ("``", "''")
        sentences[0].insert(0, mark(opening, top_of(sentences[0]), "", tags[0]))
        sentences[-1] = glue(sentences[-1], [mark(closing, top_of(sentences[-1]), " ", tags[1])])
        return sentences


def _recase(words: Words) -> Words:
    """Leave a heading as it is, or put it in capitals or in either kind of title case."""
    style = random.random()
    for each in words:
        is_minor = each.upos in ("DET", "ADP", "CCONJ", "PART") and len(each.form) < 5
        if style < 0.15:
            each.form = each.form.upper()
        elif style < (0.3 if is_minor else 0.6) and each.xpos != "POS" and each.form != "n't":
            capitalize([each])
    return words


def end_line(words: Words) -> Words:
    words[-1].gap = "\n"
    return words


def lay_out(paragraph: Paragraph) -> Paragraph:
    """Leave prose on one line or wrap it, and now and then lose the space after a stop."""
    for words, following in pairwise(paragraph):
        is_plain = words[-1].xpos == "." and following[0].form.isalpha()
        if is_plain and chance(0.015):
            words[-1].gap = ""
    if chance(0.35):
        width = random.randint(14, 45) if chance(0.6) else random.randint(45, 100)
        wrap(paragraph, width, raggedness=0.5 if chance(0.35) else 0.0)
    return paragraph


def wrap(paragraph: Paragraph, width: int, indent: str = "", raggedness: float = 0.0) -> None:
    """Turn spaces into line breaks. A line may fall short by up to `raggedness` of the width."""
    column = chunk = 0
    room = width
    last_spaced = None
    for current in (each for words in paragraph for each in words):
        chunk += len(current.form)
        if not current.gap:
            continue
        if last_spaced and column + chunk > room:
            last_spaced.gap = "\n" + indent
            column = len(indent)
            room = round(width * (1 - raggedness * random.random()))
        column += chunk + 1
        chunk, last_spaced = 0, current


def _list_number(form: str, head: Word, gap: str) -> Word:
    feats = FEATURES["CD"] if form[0].isdigit() else "_"
    return Word(form, "NUM", "LS", feats, "discourse", head, gap)


def _markers(*, numbered: bool = False, style: str = "") -> Callable[[int, Words], Words]:
    """Choose a style of list, as a function that puts the marker before the item with an index."""
    bullet = random.choice(_BULLETS) if not numbered and chance(0.45) else None
    labels = random.choice(["1234567"] * 6 + ["abcdefg", "ABCDEFG", _NUMERALS])
    if labels is _NUMERALS and chance(0.5):
        labels = [numeral.upper() for numeral in _NUMERALS]
    if chance(0.1):
        chapter = random.randint(1, 9)
        labels = random.choice(["1111111", [f"{chapter}.{number}" for number in range(1, 8)]])
    style = style or random.choice(["{}.", "{}.", "{}.", "{})", "({})"])
    # The tokenizer takes a letter and a stop for an initial.
    keeps_stop = style == "{}." and chance(0.7)

    def add_marker(index: int, item: Words) -> Words:
        top = top_of(item)
        if bullet:
            return [mark(bullet, top), *item]
        if "." in labels[index]:
            return [_list_number(labels[index], top, " "), *item]
        if keeps_stop and labels[index].isalpha():
            return [_list_number(f"{labels[index]}.", top, " "), *item]
        number = _list_number(labels[index], top, "")
        opening = [mark("(", number, "")] if style[0] == "(" else []
        return [*opening, number, mark(style[-1], number), *item]

    return add_marker
