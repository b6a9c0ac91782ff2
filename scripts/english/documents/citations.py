"""Names, citations and other strings that are full of stops, with trees made by rule."""

import random
import re
import string

from spacy.tokens import Doc

from spacy_arcs.pipeline.tokenizer import ArcTokenizer

from .pool import Pool
from .words import Word, Words, mark, word

# A grammar. Each name in braces is replaced by one of the choices, which bars divide.
_GRAMMAR = {
    "title": "Mr.|Mrs.|Ms.|Dr.|Prof.|Gen.|Col.|Lt.|Sgt.|Capt.|Maj.|Adm.|Gov.|Sen.|Rep.|Rev.|Hon."
    "|Fr.|Pres.|Supt.|Det.|Insp.|Cmdr.|Amb.|Atty.|Messrs.|Mme.|Cpl.|Pvt.|St.|Lt. Col.|Maj. Gen.",
    "initials": "{A}.|{A}.|{A}. {A}.|{A}.{A}.|{A}. {A}. {A}.",
    "person": "{title} {surname}|{title} {surname}|{title} {given} {surname}|{initials} {surname}"
    "|{given} {A}. {surname}|{given} {A}. {surname}|{title} {initials} {surname}"
    "|{given} {surname} Jr.|{given} {surname}, Sr.|{given} {surname}, {degree}",
    "degree": "Ph.D.|M.D.|Esq.|M.A.",
    "legal_form": "Inc.|Inc.|Corp.|Ltd.|Co.|Bros.|L.P.|S.A.|N.V.|Pty. Ltd.|Co. Ltd.|L.L.C.",
    "firm": "{part} {legal_form}|{part} {part} {legal_form}|{surname} {part}, Inc.|{surname} & Co.",
    "state": "Calif.|Mass.|Fla.|Ill.|N.Y.|N.J.|Pa.|Tex.|Va.|Ga.|Mich.|Wash.|Conn.|Md.|Ariz.|Colo.",
    "place": "Mt. {surname}|St. {given}|Ft. {surname}|{n} {surname} {street}|{surname} {street}"
    "|Washington, D.C.|{surname}, {state}|the U.S.|the U.S.|the U.K.|the U.N.|the E.U.|L.A.",
    "street": "St.|Ave.|Blvd.|Rd.|Dr.",
    "month": "Jan.|Feb.|Mar.|Apr.|Aug.|Sept.|Oct.|Nov.|Dec.",
    "date": "{month} {day}|{month} {day}, {year}",
    "long_date": "{full_month} {day}, {year}",
    "full_month": "January|March|April|May|June|July|September|October|December",
    "version": "version {d}.{d}|{part} {d}.{d}.{d}|${n}.{day}|{n}%|www.{noun}.org|{noun}.txt"
    "|Plan {A}",
    "count": "{noun} {d}|{noun} {day}|{Noun} {d}|{d}|{day}|{day}|{Noun} {A}|{version}",
    "brand": "i{Noun}|e{Noun}|p{n}|m{A}{A}{A}",
    "clock": "{d} a.m.|{d} p.m.|{d}:30 p.m.|{d}:15 a.m.|{d} P.M.",
    "adjunct": "at {clock}|at {clock}|by {clock}|at {clock} on {date}|on {date}|in {n} B.C."
    "|at {clock} {weekday}|at {clock} EST|in {place}|in {place}|at {firm}|with {person}"
    "|for approx. ${n}|in {figure}|on p. {n}|at No. {n}|in Vol. {d}|at {n} ft.|for {n} min."
    "|in {count}|at {count}|to {count}|until {d}|by {count}",
    "weekday": "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday",
    # Scholarly writing.
    "authors": "{surname} et al.|{surname} et al.|{surname} and {surname}|{surname} & {surname}"
    "|{surname}",
    "reference": "{authors}, {year}|{authors} {year}|{authors}, {year}, p. {n}"
    "|{authors} {year}, pp. {pages}",
    "figure": "Fig. {d}|Fig. {d}{a}|Figs. {d} and {d}|Eq. {d}|Table {d}|Sec. {d}.{d}|Ch. {d}"
    "|Ref. {n}|Figure {d}{A}|Suppl. Fig. S{d}",
    "aside": "({reference})|({reference})|({reference}; {reference})|({figure})|({figure})"
    "|(see {figure})|(e.g., {reference})|(cf. {reference})|[{n}]|[{d},{n}]|(p < 0.0{d})"
    "|(e.g. {noun})|(i.e., the {noun})|(n = {n})|(ca. {year})|({noun} vs. {noun})"
    "|({firm}, {state})",
    "study": "{authors} ({year})|{surname} et al. ({year})|{surname} et al. [{n}]|{surname} et al.",
    "species": "{A}. {noun}",
    "entry": "{surname}, {initials}, & {surname}, {initials} ({year})"
    "|{cut} {cut} {n}, {pages} ({year})|J. {cut} {cut}, vol. {n}, no. {d}, pp. {pages}, {year}",
    # Law.
    "party": "{surname}|{surname}|{surname}|United States|State|{firm}|{part} {cut} Co."
    "|{cut} {part} {cut}|{surname} {cut} & {cut} Co.|City of {surname}|{part} {part}|Bd. of {cut}",
    "case": "{party} v. {party}|{party} v. {party}|{party} v. {party}|In re {party}",
    "reporter": "U.S.|U.S.|U. S.|F.2d|F.3d|F. 2d|F. Supp.|F. Supp. 2d|F.Supp.2d|S. Ct.|S.Ct.|L. Ed."
    "|L. Ed. 2d|N.E.2d|P.2d|So. 2d|A.2d|{state}|{state} App.|{cut} App.|{state} 2d|{cut}"
    "|Cal. Rptr.",
    "court": "{ordinal} Cir. |{ordinal} Cir. |{ordinal} Cir.|Fed. Cir. |D.C. Cir. |S.D.N.Y. "
    "|N.D. {state} |D. {state} |{state} Ct. App. |{state} |||||",
    "ordinal": "1st|2d|3d|4th|5th|7th|9th|11th",
    "report": "{n} {reporter} {n}|{n} {reporter} {n}, {n}|{n} {reporter} {n}, {pages}",
    "decision": "{case}, {report} ({court}{year})|{case}, {report} ({court}{year})|{case}, {report}"
    "|{case}, {report}, {report} ({year})|{case}, {report}, {report}, {report} ({year})",
    "section": "{n}|{n}|{n}({a})|{n}({a})({d})|{d}.{n}|{d}.{n}({a})",
    "statute": "{day} U.S.C. § {section}|{day} U.S.C. § {section}|{day} C.F.R. § {section}"
    "|{day} U.S.C.A. §§ {section}, {section}|{day} U. S. C. § {section}|Fed. R. Civ. P. {section}"
    "|{state} {cut} Code Ann. § {section}|Pub. L. No. {pages}, {n} Stat. {n}"
    "|Art. {d}, § {d}, cl. {d}|U.S. Const. amend. XIV|{state} Const. art. IV, § {d}"
    "|Rev. Stat. § {n}|{day} U.S.C. § {n} et seq.|Act of {date}, ch. {n}, {day} Stat. {n}",
    "paper": "H.R. Rep. No. {n}, {n}th Cong., 2d Sess., {n} ({year})|S. Rep. No. {pages}, p. {n}"
    "|{n} Cong. Rec. {n}|{surname}, {part} {part}, {day} {cut} L. Rev. {n}, {n} ({year})"
    "|{initials} {surname}, {part} of {part} {n} ({ordinal} ed. {year})|Tr. at {n}|App. {pages}"
    "|Pl.'s Ex. {d}|Compl. ¶ {n}|Def. Br. at {n}|Dkt. No. {n}",
    "short_form": "Id.|Id.|Id.|Id.|Id.|Ibid.|Id. at {n}|Id. at {pages}|Id., at {n}"
    "|{surname}, supra, at {n}"
    "|{surname}, {n} {reporter} at {n}|{n} {reporter} at {pages}|{n} {reporter}, at {n}",
    "authority": "{decision}|{decision}|{decision}|{statute}|{statute}|{paper}",
    "signal": "See |See |See |See also |See, e.g., |Cf. |See generally |But see |Compare |||||",
    "remark": " (emphasis added)| (citations omitted)| (quoting {decision})| (citing {decision})"
    "| ({surname}, J., dissenting)| (per curiam)|, cert. denied, {report} ({year})",
    "citation": "{signal}{authority}|{signal}{authority}|{signal}{authority}; {authority}"
    "|{signal}{decision}{remark}|{signal}{authority}; see also {authority}|{short_form}"
    "|{short_form}|{short_form}{remark}|See id. at {n}",
    # Lines that stand alone.
    "field": "{Noun}: {long_date}|{Noun}: {given} {surname}|{Noun} {Noun}: {n}|{Noun}: {Noun}"
    "|{Noun}: {part} {part}|{given} {surname}|{firm}|{part} {part} of {surname}|{long_date}"
    "|{Noun} of {Noun}|{Noun} {Noun}"
    "|{Noun} No. {pages}|{n} {surname} {street}|{Noun}: {noun}, {noun}|{person}",
}
_NUMBERS = {"d": (1, 9), "day": (1, 30), "year": (1880, 2025)}
_SLOT = re.compile(r"\{(\w+)\}")

_TITLES = set(_GRAMMAR["title"].replace(" ", "|").split("|")) | {"Mt.", "Ft."}
_SUFFIXES = {"Jr.", "Sr."}
_LEGAL_FORMS = set(_GRAMMAR["legal_form"].replace(" ", "|").split("|"))
_WORDS_BY_TAGS = {
    ("ADP", "IN"): "v. vs. to until at by on in of for with under",
    ("CCONJ", "CC"): "and & et but",
    ("ADV", "FW"): "e.g. i.e. cf. supra",
    ("ADV", "RB"): "also generally approx. ca.",
    ("VERB", "VB"): "see compare",
    ("VERB", "VBG"): "quoting citing dissenting",
    ("VERB", "VBN"): "added omitted denied",
    ("SYM", "SYM"): "§ §§ ¶ < =",
    ("SYM", "NN"): "%",
    ("SYM", "$"): "$",
    ("X", "FW"): "al. seq. id. ibid.",
    ("NOUN", "NN"): "p.m. a.m. no. fig. vol. figure table",
    ("DET", "DT"): "the",
    ("PART", "POS"): "'s",
}
_TAGS = {form: tags for tags, forms in _WORDS_BY_TAGS.items() for form in forms.split()}
_LEANING = {"ADP": "case", "CCONJ": "cc", "DET": "det", "ADV": "advmod"}
_OPENERS, _CLOSERS, _DIVIDERS = ("(", "["), (")", "]"), (",", ";", ":")


class Citations:
    def __init__(self, pool: Pool, tokenizer: ArcTokenizer) -> None:
        self._pool = pool
        # The parser is to learn from the tokens that it will be given.
        self._tokenizer = tokenizer

    def draw(self, kind: str) -> Words:
        """Make a string of one of the grammar's kinds, with its tree."""
        return self.label(self.spell(f"{{{kind}}}"))

    def spell(self, template: str) -> str:
        return _SLOT.sub(lambda match: self._fill(match[1]), template)

    def label(self, text: str) -> Words:
        words = _tag(self._tokenizer(text))
        _connect(words)
        return words

    def _fill(self, name: str) -> str:
        pool = self._pool
        lists = {
            "surname": pool.surnames,
            "given": pool.given_names,
            "part": pool.name_parts,
            "noun": pool.nouns,
            "A": string.ascii_uppercase,
            "a": "abcdef",
        }
        if name in lists:
            return random.choice(lists[name])
        if name in _NUMBERS:
            return str(random.randint(*_NUMBERS[name]))
        if name == "n":
            return str(int(10 ** random.uniform(0.5, 3.2)))
        if name == "pages":
            return self.spell(random.choice(["{n}-{n}", "{n}-{day}", "{n}–{n}"]))
        if name == "Noun":
            return random.choice(pool.nouns).capitalize()
        if name == "cut":  # an abbreviation that no list has
            long_nouns = (noun for noun in random.sample(pool.nouns, 50) if len(noun) > 6)
            return next(long_nouns)[: random.randint(3, 5)].capitalize() + "."
        return self.spell(random.choice(_GRAMMAR[name].split("|")))


def _tag(doc: Doc) -> Words:
    words = []
    for token in doc:
        form = token.text
        if form.lower() in _TAGS and not (len(form) == 2 and form[0].isupper() and form[1] == "."):
            tags = _TAGS[form.lower()]
        elif form[0].isdigit():
            tags = "NUM", "CD"
        elif not any(map(str.isalpha, form)):
            tags = "PUNCT", ""
        else:
            tags = ("PROPN", "NNP") if form[0].isupper() else ("NOUN", "NN")
        words.append(word(form, *tags, gap=token.whitespace_))
    words[-1].gap = " "
    return words


def _connect(words: Words) -> None:
    """Give the words a tree: the first of each run of names and numbers heads that run.

    Function words and opening marks lean on the run that follows them, and they decide how that run
    hangs from what came before. In "See Hale v. Okoro, 12 U.S. 34", the runs are "See", "Hale",
    "Okoro" and "12 U.S. 34".
    """
    anchor = run = None  # the head of the whole citation, and that of the latest run
    waiting: Words = []
    for index, current in enumerate(words):
        is_last = not any(x.upos not in (*_LEANING, "PUNCT") for x in words[index + 1 :])
        opens = current.form in _OPENERS + _DIVIDERS or current.upos in _LEANING
        if current.form in _TITLES and words[index + 1 : index + 2] and not is_last:
            opens = words[index + 1].upos == "PROPN"
        if opens and not is_last:
            waiting.append(current)
        elif run and (opens or current.upos in ("PUNCT", "PART")):
            _lean(current, run)
        elif run and not waiting and "VERB" not in (run.upos, current.upos):
            current.attach(run, "nmod:desc" if current.form in _SUFFIXES else "flat")
        else:
            if anchor:
                current.attach(*_hanging(current, waiting, run, anchor))
            if not anchor or current.relation == "obj":
                anchor = current
            for leaning in waiting:
                _lean(leaning, current)
            run, waiting = current, []
    for current in words:
        if current.relation == "flat" and current.form in _LEGAL_FORMS:
            _make_head_of_run(words, current)
        elif current.relation == "flat" and current.form.lower() in ("a.m.", "p.m."):
            current.relation = "nmod:unmarked"


def _make_head_of_run(words: Words, last: Word) -> None:
    """Make the run's other words compounds of its last, as the silver data has "Acme Corp."."""
    first = last.head
    last.head, last.relation = first.head, first.relation
    for other in words:
        if other is first or (other.head is first and other.relation == "flat"):
            other.attach(last, "compound")
        elif other.head is first:
            other.head = last


def _hanging(current: Word, waiting: Words, run: Word, anchor: Word) -> tuple[Word, str]:
    """Choose the head and the relation of the first word of a run."""
    forms, tags = {x.form for x in waiting}, {x.upos for x in waiting}
    if run.upos == "VERB" and not forms & {";", "("}:
        return run, "obj"
    if not forms & {*_OPENERS, *_DIVIDERS} and current.upos != "VERB":
        return run, "conj" if "CCONJ" in tags else "nmod"
    if current.form in _SUFFIXES | _LEGAL_FORMS:
        return run, "nmod:desc"
    if current.upos == "VERB":
        return anchor, "parataxis"
    if ";" in forms:
        return anchor, "conj"
    return anchor, "nmod:unmarked" if current.upos == "NUM" else "appos"


def _lean(leaning: Word, head: Word) -> None:
    if leaning.upos == "PUNCT":
        leaning.xpos = "HYPH" if leaning.form in "-–" else mark(leaning.form, head).xpos
    relations = {**_LEANING, "PUNCT": "punct", "PART": "case"}
    leaning.attach(head, relations.get(leaning.upos, "nmod:desc"))
