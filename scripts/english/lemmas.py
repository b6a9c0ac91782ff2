"""The bundled pipeline's lemma table.

WordNet, from spacy-lookups-data, adds words and irregular forms. The model-labelled text adds newer
words and common names. Word frequencies from both settle capitals, and which of two words a form
belongs to. The treebank's lemmas win, unless one occurs once and both sources contradict it.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import srsly

from spacy_arcs import InputError
from spacy_arcs.parser.heads.lemmas import Lemmas
from spacy_arcs.parser.inventory import Inventory
from spacy_arcs.parser.labels import GoldWord
from spacy_arcs.text.lemmatizer import Lemmatizer
from spacy_arcs.text.lexicon import LexiconEntry
from spacy_arcs.treebank.sentence import FORM, LEMMA, UPOS, XPOS
from spacy_arcs.workflow.silver import read_all

BASE_TAGS = {"NN": "NOUN", "VB": "VERB", "VBP": "VERB", "JJ": "ADJ", "RB": "ADV"}
LEAST_NAME_COUNT = 3
LEAST_TAGS_COUNT = 5
UNSEEN = -25.0  # below the log probability of any word
_LOOKUPS_LICENCE = "spacy_lookups_data-*/**/LICENSE"


class Sources:
    """This holds the words of WordNet and of the labelled text, with their frequencies."""

    def __init__(self, lookups: Path, labelled: Path | None) -> None:
        folder = lookups / "spacy_lookups_data" / "data"
        licences = {
            "WordNet 3.0": folder / "en_license.txt",
            "spacy-lookups-data": next(lookups.glob(_LOOKUPS_LICENCE)),
        }
        self.licences = "\n".join(
            f"# {name}\n\n{path.read_text('utf-8').strip()}\n" for name, path in licences.items()
        )
        index = srsly.read_gzip_json(folder / "en_lemma_index.json.gz")
        exceptions = srsly.read_gzip_json(folder / "en_lemma_exc.json.gz")
        self.log_probability = srsly.read_gzip_json(folder / "en_lexeme_prob.json.gz")
        self.words = {
            (word, part.upper()) for part in index for word in index[part] if word.isalpha()
        }
        self.names: Counter[str] = Counter()
        self.counts: Counter[tuple[str, str]] = Counter()
        self.labelled: set[LexiconEntry] = set()
        if labelled:
            self.read_labelled(labelled)
        self.irregular = []
        for part in index:
            for form, lemmas in exceptions[part].items():
                words = [(lemma, part.upper()) for lemma in lemmas if lemma.isalpha()]
                if form.isalpha() and words:
                    # A plural in "ves" is nearly always that of the noun in "f", if there is one.
                    in_f = [word for word in words if form == word[0].removesuffix("f") + "ves"]
                    self.irregular.append(
                        LexiconEntry(form, *max(in_f or words, key=self.frequency))
                    )
        # WordNet lists some plurals, such as "oxen", as words too.
        for form, lemma, upos in self.irregular:
            if upos == "NOUN" and form != lemma and self.counts[form, upos] < 2:
                self.words.discard((form, upos))
        self.regular = self.regular_forms()

    def read_labelled(self, path: Path) -> None:
        """Take a lemma as a word only if it is met as it stands too, as the labels are noisy."""
        forms_of = defaultdict(set)
        for sentence in read_all([path]):
            for row in sentence.words():
                form, word = row[FORM], (row[LEMMA], row[UPOS])
                if not form.isalpha():
                    continue
                self.labelled.add(LexiconEntry(form.lower(), *word))
                forms_of[word].add(form.lower())
                if row[XPOS] == "NNP" and not form.islower():
                    self.names[form] += 1
                elif BASE_TAGS.get(row[XPOS]) == row[UPOS] and form == row[LEMMA] == form.lower():
                    self.counts[word] += 1
        self.words.update(
            word for word, count in self.counts.items() if count > 1 or len(forms_of[word]) > 1
        )

    def entries(self) -> Iterator[LexiconEntry]:
        yield from self.irregular
        for word, upos in sorted(self.words):
            yield LexiconEntry("", self.spell(word, upos), upos)
        for name, count in self.names.items():
            if count >= LEAST_NAME_COUNT:
                yield LexiconEntry("", name, "PROPN")

    def spell(self, word: str, upos: str) -> str:
        """Restore the capitals of words such as "Peruvian" and "DNA", which the list lacks."""
        spelling = word.capitalize() if upos == "ADJ" else word.upper()
        lead = self.log_probability.get(spelling, UNSEEN) - self.log_probability.get(word, UNSEEN)
        if upos in ("ADJ", "NOUN") and lead > 0.5 and not self.counts[word, upos]:
            return spelling
        return word

    def regular_forms(self) -> dict[tuple[str, str, str], str]:
        """Map each regular (form, UPOS, XPOS) to the commonest of the words that have it."""
        doubling = {
            entry.lemma
            for entry in self.irregular
            if entry.form == entry.lemma + entry.lemma[-1] + "ing"
        }
        taken = {(entry.form, entry.upos) for entry in self.irregular}
        strong = {
            entry.lemma
            for entry in self.irregular
            if entry.upos == "VERB" and not entry.form.endswith(("ed", "ing", "s"))
        }
        lemmas: dict[tuple[str, str, str], str] = {}
        for word, upos in sorted(self.words, key=self.frequency, reverse=True):
            for xpos, form in inflect(word, upos, word in doubling).items():
                if form not in self.log_probability or (form, upos) in taken:
                    continue
                # "singed" is left to "singe", since "sing" has another past.
                rival = lemmas.get((form, upos, xpos))
                if rival is None or (rival in strong and xpos in ("VBD", "VBN")):
                    lemmas[form, upos, xpos] = word
        return lemmas

    def is_slip(self, word: GoldWord) -> bool:
        """Say whether both sources give an inflected form another lemma than this word has."""
        form = word.form.lower()
        lemma = self.regular.get((form, word.upos, word.xpos))
        if lemma is None or word.lemma.lower() in (form, lemma, ""):
            return False
        return LexiconEntry(form, lemma, word.upos) in self.labelled

    def frequency(self, word: tuple[str, str]) -> tuple[int, float, tuple[str, str]]:
        return self.counts[word], self.log_probability.get(word[0], UNSEEN), word


def inflect(word: str, upos: str, doubles: bool) -> dict[str, str]:
    """Spell the regular forms of a word, by their XPOS."""
    if len(word) < 3:
        return {}
    if re.search("[^aeiou]y$", word):
        with_s, stem = word[:-1] + "ies", word[:-1] + "i"
    else:
        with_s = word + "es" if re.search("([sxz]|[cs]h)$", word) else word + "s"
        stem = word.removesuffix("e")
    # A verb of one short syllable doubles its last letter, so "gaped" is no form of "gap".
    if doubles or re.fullmatch("(qu|[^aeiou])*[aeiou][^aeiouwxy]", word):
        stem = word + word[-1]
    if upos == "NOUN":
        return {"NNS": with_s}
    if upos == "ADJ":
        return {"JJR": stem + "er", "JJS": stem + "est"}
    if upos == "VERB":
        with_ing = word + "ing" if word.endswith(("y", "ee", "oe", "ye")) else stem + "ing"
        return {"VBZ": with_s, "VBD": stem + "ed", "VBN": stem + "ed", "VBG": with_ing}
    return {}


def find_missed(
    lemmatizer: Lemmatizer, sources: Sources, treebank: Mapping[GoldWord, int]
) -> list[LexiconEntry]:
    """List the regular forms that the lemmatizer gets wrong. The others need no room."""
    tag_sets = defaultdict(list)
    for tags, count in Counter(word.tags for word in treebank if word.lemma).items():
        if count >= LEAST_TAGS_COUNT:
            tag_sets[tags[:2]].append(tags)
    seen = {(word.form.lower(), word.upos) for word in treebank}
    trials = [
        (LexiconEntry(form, lemma, upos), tags)
        for (form, upos, xpos), lemma in sources.regular.items()
        # A noun such as "physics" may well be its own lemma.
        if (form, upos) not in seen and (form, upos) not in sources.words
        for tags in tag_sets[upos, xpos]
    ]
    groups = lemmatizer.groups([tags for _, tags in trials])
    guesses = lemmatizer.lemmatize([entry.form for entry, _ in trials], groups)
    return [
        entry
        for (entry, _), guess in zip(trials, guesses, strict=True)
        if guess.lower() != entry.lemma
    ]


def find_lookups(folder: Path | None) -> Path:
    """Find the folder that holds spacy-lookups-data: this one, or else where it is installed."""
    for place in [folder] if folder else map(Path, sys.path):
        if any(place.glob(_LOOKUPS_LICENCE)):
            return place
    raise InputError(
        "the lemmas need spacy-lookups-data: install it, or give the folder that it is in as "
        "--lookups"
    )


def learn_lemmas(words: Mapping[GoldWord, int], sources: Sources) -> Lemmas:
    """Learn from the treebank's words, with their counts, and from the other sources."""
    slips = [word for word, count in words.items() if count == 1 and sources.is_slip(word)]
    print("Lemmas left out:", ", ".join(f"{word.form} as {word.lemma}" for word in slips))
    treebank = {word: count for word, count in words.items() if word not in slips}
    learned = Inventory()
    learned.add_words(treebank)
    lemmas = learned.head(Lemmas)
    lemmas.add_lexicon(sources.entries())
    lemmas.add_lexicon(find_missed(lemmas.lemmatizer, sources, treebank))
    return lemmas
