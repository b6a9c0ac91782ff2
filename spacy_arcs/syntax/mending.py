"""Repairs to an English tree, for arcs that English does not allow or that seldom are meant.

They serve the relation rules alone. A Doc's own arcs stay as they are.
"""

from collections import Counter

from ..trees import NONE, ROOT
from .kinds import is_measure, is_money, is_name, is_percentage, is_place, is_time
from .tree import NOMINAL, Tree
from .word_lists import WordLists

# A word is not moved under one that lies deeper than this, since each move checks for a cycle.
_DEEPEST = 50
# The most nouns that may lie between a verb and a phrase that is given back to it.
_MOST_NOUNS = 4
# The most clauses, after a sentence's first, that are searched for one that lacks its subject.
_MOST_CLAUSES = 3
# A shorter word in capitals, such as "IBM", is more likely a firm than the place of a dateline.
_SHORTEST_PLACE = 4
_LONGEST_DATELINE = 20

_DASHES = frozenset({"-", "--", "–", "—"})
_PARTICLES = frozenset({"off", "out", "over", "up"})
_BEFORE_NOUN = frozenset({"amod", "compound", "nummod", "nmod"})
_NAME_PARTS = frozenset({"amod", "compound", "flat"})
_STRAY_NAMES = frozenset({"amod", "conj", "dep", "nmod", "nsubj", "obj", "obl"})
_STRAY_CLAUSES = frozenset({"acl", "advcl", "ccomp", "conj", "parataxis"})


def mend(tree: Tree, lists: WordLists) -> Tree:
    """Return the tree with its repairs. The given tree is left as it is."""
    mender = _Mender(tree, lists)
    for word, (upos, relation) in enumerate(zip(tree.upos, tree.relations, strict=True)):
        if upos == "PROPN" and relation != "flat":
            mender.join_description(word)
        if tree.heads[word] <= ROOT:
            mender.read_root_as_subject(word)
            continue
        if upos == "PRON":
            mender.attach_relative_clause(word)
        if relation == "conj":
            mender.read_as_apposition(word)
            mender.read_as_next_subject(word)
        elif relation == "compound":
            mender.part_from_date(word)
        elif relation == "appos":
            mender.move_to_last_conjunct(word)
            mender.move_to_nearest_name(word)
        elif relation == "nmod":
            mender.return_to_deal(word)
        elif relation == "acl":
            mender.raise_above_percentage(word)
        elif relation == "advmod":
            mender.read_as_particle(word)
        elif relation == "nsubj":
            mender.read_as_apposition(word)
            mender.pass_over_dateline(word)
        elif relation in ("obj", "flat"):
            mender.read_as_date(word)
            mender.read_as_object(word)
    for head in _heads_of_several(tree, "nsubj"):
        mender.keep_one_subject(head)
    for head in _heads_of_several(tree, "obj"):
        mender.keep_one_object(head)
    if mender.heads == tree.heads and mender.labels == tree.labels:
        return tree
    return tree.changed(mender.heads, mender.labels, mender.upos, tree.entities)


def _heads_of_several(tree: Tree, relation: str) -> list[int]:
    arcs = zip(tree.heads, tree.relations, strict=True)
    counts = Counter(head for head, other in arcs if other == relation)
    return [head for head, count in counts.items() if count > 1 and head > ROOT]


class _Mender:
    """Each repair looks at the tree as it was given, and writes to these copies of its lists."""

    def __init__(self, tree: Tree, lists: WordLists) -> None:
        self.tree = tree
        self.lists = lists
        self.heads = list(tree.heads)
        self.labels = list(tree.labels)
        self.upos = list(tree.upos)

    def join_description(self, name: int) -> None:
        """In "the Danish chipmaker Veltrix", make the noun and the name one argument."""
        tree = self.tree
        noun = self._name_start(name) - 1
        if noun < 0 or tree.upos[noun] != "NOUN" or not tree.forms[noun].islower():
            return
        if not is_name(tree, name, self.lists) or is_measure(tree, noun, self.lists):
            return
        if tree.heads[noun] == name and tree.relations[noun] in ("compound", "nmod"):
            self.labels[noun] = "nmod:desc"
            for word in tree.dependents(name, _BEFORE_NOUN):
                if word < noun and tree.labels[word] != "nmod:desc":
                    self._move(word, noun, tree.labels[word])
            return
        is_beside = tree.heads[name] == tree.heads[noun] and tree.relations[noun] in _STRAY_NAMES
        # In "After the sale Veltrix grew", the name is the subject whatever comes before it.
        is_the_subject = tree.relations[name] == "nsubj" and tree.relations[noun] != "nsubj"
        is_attached = is_beside or tree.heads[name] == noun
        is_stray = tree.relations[name] in _STRAY_NAMES and tree.labels[name] != "nmod:poss"
        if is_attached and is_stray and not is_the_subject:
            self._move(name, noun, "appos")

    def read_root_as_subject(self, root: int) -> None:
        """A sentence's first word is no verb if a finite one comes next, as in "Veltrix grew"."""
        tree = self.tree
        verb = root + 1
        if tree.children[root][:1] != [verb] or tree.relations[verb] not in ("conj", "xcomp"):
            return
        if not tree.has(verb, "VerbForm", "Fin") or tree.dependents(verb, ("nsubj",)):
            return
        if tree.forms[root].istitle() and self.heads[verb] == root:
            self.heads[verb], self.labels[verb] = ROOT, "root"
            self.heads[root], self.labels[root], self.upos[root] = verb, "nsubj", "PROPN"
            for word in tree.children[root][1:]:
                self._move(word, verb, tree.labels[word])

    def read_as_object(self, name: int) -> None:
        """A name just after a verb of trade is its object, if nothing else is."""
        tree = self.tree
        verb = tree.heads[name]
        if tree.upos[verb] != "VERB" or tree.lemma(verb) not in self.lists.trade_verbs:
            return
        is_first = name == verb + 1 and is_name(tree, name, self.lists)
        if is_first and not tree.dependents(verb, ("obj",)):
            self.labels[name] = "obj"

    def attach_relative_clause(self, pronoun: int) -> None:
        """Hang "which was sold" from the name before it, if it hangs from no noun or a plural."""
        tree = self.tree
        clause = tree.heads[pronoun]
        if tree.lemma(pronoun) not in ("which", "who") or clause < pronoun:
            return
        if tree.relations[clause] not in _STRAY_CLAUSES:
            return
        if tree.labels[clause] == "acl:relcl":
            is_plural = tree.has(tree.heads[clause], "Number", "Plur")
            is_subject = tree.relations[pronoun] == "nsubj"
            is_common = tree.upos[tree.heads[clause]] == "NOUN"
            if not (is_plural and is_common and is_subject and tree.is_singular_clause(clause)):
                return
        # "Acme bought Zenith, which pleased us" says that of the deal.
        if tree.labels[clause] == "advcl:relcl" and tree.labels[pronoun] == "nsubj":
            return
        name = self._name_before(pronoun)
        # "Asked Acme who bought it" is a question.
        if name != NONE and not tree.has(pronoun, "PronType", "Int"):
            self._move(clause, name, "acl:relcl")

    def read_as_apposition(self, word: int) -> None:
        """With no conjunction, "Quorna, maker of chips" and "Lund, 41," are one argument each."""
        tree = self.tree
        head = tree.heads[word]
        if tree.upos[word] not in ("NOUN", "NUM") or tree.has(word, "Number", "Plur"):
            return
        if tree.dependents(word, ("case", "cc", "conj", "cop", "nsubj")):
            return
        name = self._name_before_comma(word)
        if name == NONE:
            return
        if tree.relations[word] == "conj":
            is_apposed = tree.upos[head] in NOMINAL and tree.dependents(head, ("conj",)) == [word]
        else:  # a second subject, which is no dateline's sequel
            is_apposed = tree.heads[name] == head and tree.relations[name] == "nsubj"
        if is_apposed and not is_percentage(tree, word):
            self._move(word, name, "appos")

    def read_as_next_subject(self, word: int) -> None:
        """In "Veltrix owns Quorna and Dravik has left", "and" joins the two clauses."""
        tree = self.tree
        first = tree.heads[word]
        conjunctions = tree.dependents(word, ("cc",))
        if tree.relations[first] not in ("obj", "obl") or not conjunctions:
            return
        last = max([word, *tree.dependents(word, ("flat",))])
        for clause in tree.dependents(tree.heads[first], ("conj",))[:_MOST_CLAUSES]:
            follows = last + 1 in (clause, *tree.dependents(clause, ("advmod", "aux")))
            is_bare = not tree.dependents(clause, ("cc", "nsubj"))
            if follows and is_bare and tree.upos[clause] == "VERB":
                self._move(word, clause, "nsubj")
                self._move(conjunctions[0], clause, "cc")

    def part_from_date(self, name: int) -> None:
        """In "Veltrix last year bought Quorna", the name is the subject and no part of the date."""
        tree, lists = self.tree, self.lists
        date = tree.heads[name]
        verb = tree.heads[date]
        if (
            tree.relations[date] not in ("nsubj", "obl")
            or verb < date
            or tree.upos[name] != "PROPN"
        ):
            return
        if not (is_name(tree, name, lists) and is_time(tree, date, lists)):
            return
        has_subject = tree.dependents(verb, ("nsubj",)) not in ([], [date])
        if not has_subject and not tree.dependents(date, ("case",)):
            self.labels[date] = "obl:unmarked"
            self._move(name, verb, "nsubj")

    def move_to_nearest_name(self, word: int) -> None:
        """In "Lund, the chief of Quorna, a unit of Dravik", the unit is Quorna."""
        tree = self.tree
        if tree.lemma(word) in self.lists.subsidiary_nouns:
            name = self._name_before_comma(word)
            if name != NONE and tree.dependents(tree.heads[word], ("appos",))[0] != word:
                self._move(word, name, "appos")

    def pass_over_dateline(self, subject: int) -> None:
        """In "OSLO -- Veltrix grew", the subject is what follows the dash."""
        tree = self.tree
        if not tree.forms[subject].isupper() or len(tree.forms[subject]) < _SHORTEST_PLACE:
            return
        verb = tree.heads[subject]
        dashes = [
            word
            for word in range(subject, min(verb, subject + _LONGEST_DATELINE))
            if tree.forms[word] in _DASHES and not tree.follows_hyphen(word + 1)
        ]
        # Two dashes enclose an apposition, as in "NASA - the space agency - grew".
        if len(dashes) == 1 and tree.heads[verb] <= ROOT:
            for word in tree.dependents(subject, ("appos", "conj", "flat")):
                if word > dashes[0]:
                    self._move(word, verb, tree.labels[subject])
                    self.labels[subject] = "dep"
                    return

    def read_as_particle(self, word: int) -> None:
        """The adverb of "took Quorna over" belongs to the verb."""
        tree = self.tree
        verb = tree.heads[word]
        if tree.lemma(word) in _PARTICLES and not tree.children[word]:
            objects = tree.dependents(verb, ("obj",))
            if objects and verb < objects[0] == word - 1:
                self.labels[word] = "compound:prt"

    def move_to_last_conjunct(self, word: int) -> None:
        """In "Veltrix and Quorna, a unit of Dravik", the one unit is Quorna."""
        tree = self.tree
        conjuncts = tree.dependents(tree.heads[word], ("conj",))
        is_late = conjuncts and conjuncts[-1] < word and tree.upos[conjuncts[-1]] in NOMINAL
        if is_late and tree.has(word, "Number", "Sing") and not tree.dependents(word, ("conj",)):
            self._move(word, conjuncts[-1], "appos")

    def return_to_deal(self, word: int) -> None:
        """Give a deal its price, date and other party, which a parser hangs from the nearest noun.

        "Sold a stake in Quorna to Veltrix for $5m in May" has three such phrases.
        """
        tree, lists = self.tree, self.lists
        phrase = word
        for _ in range(_MOST_NOUNS):
            phrase = tree.heads[phrase]
            deal = tree.heads[phrase] if phrase > ROOT else ROOT
            if not ROOT < deal < phrase < word:
                return
            is_noun = tree.upos[deal] == "NOUN"
            verb = lists.event_nouns.get(tree.lemma(deal)) if is_noun else tree.lemma(deal)
            if verb in lists.trade_verbs and tree.relations[phrase] in ("nmod", "obj", "obl"):
                if self._is_term_of_deal(word, verb):
                    label = "nmod" if is_noun else "obl"
                    self._move(word, deal, label)
                return
            if tree.relations[phrase] not in ("appos", "nmod"):
                return

    def _is_term_of_deal(self, word: int, verb: str) -> bool:
        tree, lists = self.tree, self.lists
        markers = [tree.lemma(marker) for marker in tree.dependents(word, ("case",))]
        after_price = is_money(tree, tree.heads[word], lists)
        if is_time(tree, word, lists):
            return markers in (["in"], ["on"]) or (after_price and not markers)
        if markers == ["for"]:
            return is_money(tree, word, lists)
        if is_measure(tree, word, lists) or len(markers) != 1:
            return False
        if markers[0] in lists.agent_prepositions and is_measure(tree, tree.heads[word], lists):
            return True
        names = [word, *tree.dependents(word, ("appos",))]
        is_party = any(is_name(tree, name, lists) and not is_place(tree, name) for name in names)
        return f"{verb} {markers[0]}" in lists.converses and (is_party or after_price)

    def raise_above_percentage(self, verb: int) -> None:
        """In "Quorna is 80% owned by Veltrix", make the verb the head of the clause."""
        tree = self.tree
        share = tree.heads[verb]
        if share != verb - 1 or not is_percentage(tree, share) or self.heads[verb] != share:
            return
        name = self._name_before_comma(share)
        if tree.lemma(tree.heads[share]) == "be" and tree.heads[share] > 0:
            name = self._name_before(tree.heads[share])
        if tree.dependents(share, ("cop",)):
            self.heads[verb], self.labels[verb] = self.heads[share], self.labels[share]
        elif name != NONE:
            self._move(verb, name, "acl")  # "Quorna, 80% owned by Veltrix"
        if self.heads[verb] == share:
            return
        self.heads[share], self.labels[share] = verb, "obl:unmarked"
        passive = {"cop": "aux:pass", "nsubj": "nsubj:pass"}
        for word in tree.children[share]:
            if word != verb and tree.relations[word] != "nummod":
                self._move(word, verb, passive.get(tree.labels[word], tree.labels[word]))

    def read_as_date(self, word: int) -> None:
        """The day in "announced Friday" and "bought Quorna Friday" is no object, or part of one."""
        tree, lists = self.tree, self.lists
        if tree.upos[word] != "PROPN" or not is_time(tree, word, lists):
            return
        head = tree.heads[word]
        if tree.relations[word] == "obj":
            self.labels[word] = "obl:unmarked"
        elif (
            tree.relations[head] == "obj" and word in tree.entity_of and is_name(tree, head, lists)
        ):
            self._move(word, tree.heads[head], "obl:unmarked")

    def keep_one_subject(self, head: int) -> None:
        """Of several subjects, keep the last. A dateline or a date may have been taken for one."""
        tree, lists = self.tree, self.lists
        subjects = [
            word for word in self._unmoved(head, "nsubj") if self.labels[word] != "nsubj:outer"
        ]
        if len(subjects) < 2:
            return
        conjunctions = tree.dependents(head, ("cc",))
        if any(subjects[0] < word < subjects[-1] for word in conjunctions):
            return  # they are conjuncts
        is_trade = tree.lemma(head) in (*lists.trade_verbs, lists.implied_predicates["ownership"])
        if is_trade and subjects[0] < head < subjects[-1] and not tree.dependents(head, ("obj",)):
            self.labels[subjects.pop()] = "obj"  # "It owns 50 firms"
        likely = [
            word
            for word in subjects
            if word < head and tree.upos[word] != "PRON" and not is_time(tree, word, lists)
        ]
        names = [word for word in likely if tree.upos[word] == "PROPN" and not is_place(tree, word)]
        self._keep_only((names or likely or subjects)[-1], subjects)

    def keep_one_object(self, head: int) -> None:
        """Of several objects, keep the first noun that is no price or time."""
        tree = self.tree
        objects = [word for word in self._unmoved(head, "obj") if word > head]
        if len(objects) > 1 and not self._give_subject_to_main_clause(head, objects[-1]):
            nouns = [word for word in objects if tree.upos[word] in NOMINAL]
            things = [word for word in nouns if not is_measure(tree, word, self.lists)]
            self._keep_only((things or objects)[0], objects)

    def _give_subject_to_main_clause(self, clause: int, word: int) -> bool:
        """Mend "After selling Quorna, Veltrix grew", and say whether this was such a sentence."""
        tree = self.tree
        main = tree.heads[clause]
        if tree.relations[clause] != "advcl" or main < word or tree.dependents(main, ("nsubj",)):
            return False
        self._move(word, main, "nsubj")
        return True

    def _unmoved(self, head: int, relation: str) -> list[int]:
        """Return the dependents by this relation that no repair has touched."""
        tree = self.tree
        return [
            word
            for word in tree.dependents(head, (relation,))
            if self.heads[word] == head and self.labels[word] == tree.labels[word]
        ]

    def _keep_only(self, kept: int, words: list[int]) -> None:
        for word in words:
            if word != kept:
                self.labels[word] = "dep"

    def _name_start(self, name: int) -> int:
        """Return the first of the capitalised words that run up to a name's head."""
        tree = self.tree
        first = name
        while first > 0 and tree.heads[first - 1] == name:
            is_part = (
                tree.relations[first - 1] in _NAME_PARTS and not tree.forms[first - 1].islower()
            )
            is_inside = first - 1 in tree.entity_of and tree.relations[first - 1] in (
                "flat",
                "punct",
            )
            if not (is_part or is_inside):
                break
            first -= 1
        return first

    def _name_before(self, word: int) -> int:
        """Return the head of the name that ends just before a word, or before its comma."""
        tree = self.tree
        last = word - 2 if tree.forms[word - 1] == "," else word - 1
        if last < 0 or tree.roots[last] != tree.roots[word] or not is_name(tree, last, self.lists):
            return NONE
        return tree.heads[last] if tree.relations[last] == "flat" else last

    def _name_before_comma(self, word: int) -> int:
        """Return the head of the name from which a comma sets off this word's phrase."""
        tree = self.tree
        first = word
        for _ in range(_DEEPEST):
            if not tree.children[first] or tree.children[first][0] > first:
                break
            first = tree.children[first][0]
        comma = first if tree.forms[first] == "," else first - 1
        is_set_off = 0 < comma < word and tree.forms[comma] == ","
        return self._name_before(comma + 1) if is_set_off else NONE

    def _move(self, word: int, head: int, label: str) -> None:
        """Hang a word from a new head, unless that head is below it."""
        above = head
        for _ in range(_DEEPEST):
            if above == word:
                return
            if above <= ROOT:
                self.heads[word], self.labels[word] = head, label
                return
            above = self.heads[above]
