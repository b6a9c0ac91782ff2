"""The sentences of a Doc or a Span as the rules read them, each prepared only if it is needed."""

from functools import partial

from ..doc.syntax_trees import DocWords, TreeReader
from ..errors import InputError
from ..syntax.mending import mend
from ..syntax.whole_names import join_names
from ..syntax.word_lists import WordLists
from ..treebank.sentence import opening_words
from .naming.mentions import LinkedSentence
from .naming.places import Place

LABEL_NAMES = ("deprel", "upos", "feats", "lemma")

_TOKENS_READ_BACK = 100


class Passage:
    """A passage goes on from an `earlier` one, or else from whatever is before it in its Doc."""

    def __init__(
        self,
        place: Place,
        words: DocWords,
        lang: str,
        lists: WordLists,
        earlier: "Passage | None" = None,
    ) -> None:
        self.place = place
        self.words = words
        self.lang = lang
        self.lists = lists
        self._earlier = earlier
        self._sentences: dict[int, LinkedSentence] = {}

    def may_have_entities(self) -> bool:
        """Say whether there can be any name to find, here or in the text before."""
        return bool(self.words.entities or self._earlier or self.words.first_token)

    def sentence(self, number: int) -> LinkedSentence:
        """Return a sentence with its names made whole and a parser's usual faults mended."""
        if number not in self._sentences:
            doc_tree = self.words.tree(*self.words.sentences[number])
            if len(doc_tree.tree.top_down) < len(doc_tree.tokens):
                opening = opening_words(doc_tree.texts)
                raise InputError(f"the arcs of the sentence {opening} form a cycle")
            tree = join_names(doc_tree.tree, self.lists)
            if self.lang == "en":
                tree = mend(tree, self.lists)
            read_previous = partial(self._sentence_before, number)
            self._sentences[number] = LinkedSentence(
                self.place, doc_tree._replace(tree=tree), self.lists, read_previous
            )
        return self._sentences[number]

    def _sentence_before(self, number: int) -> LinkedSentence | None:
        if number:
            return self.sentence(number - 1)
        earlier = self._earlier or self._read_before()
        return earlier.sentence(len(earlier.words.sentences) - 1) if earlier else None

    def _read_before(self) -> "Passage | None":
        """Read some of the sentences that a Span has before it."""
        doc, stop = self.place.doc, self.words.first_token
        while stop > 0 and doc[stop - 1].is_space:
            stop -= 1
        if stop == 0:
            return None
        span = doc[max(stop - _TOKENS_READ_BACK, 0) : stop]
        try:
            words = TreeReader([span], LABEL_NAMES).words(0)
        except InputError:  # that part has not been parsed
            return None
        return Passage(self.place, words, self.lang, self.lists)
