"""How large a sentence may be. Each relation quotes its sentence, so the two sizes multiply."""

from ..doc.syntax_trees import DocTree, DocWords
from ..errors import InputError
from ..treebank.sentence import opening_words

MOST_WORDS = 10_000
# A relation takes a step for each word of its sentence. An implied arc takes one, and so does
# each word that a rule or a pattern tries.
MOST_STEPS = 2_000_000


class SentenceLimitError(InputError):
    """A sentence is beyond a limit. `offset` is where it begins in its Doc's text."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


def check_lengths(words: DocWords) -> None:
    for first, stop in words.sentences:
        if stop - first <= MOST_WORDS:
            continue
        doc_tree = words.tree(first, stop)
        for root, length in doc_tree.tree.sentence_lengths.items():
            if length > MOST_WORDS:
                cause = f"has {length:,} words, and the limit for relations is {MOST_WORDS:,}"
                raise _refusal(doc_tree, root, cause)


def too_many_relations(doc_tree: DocTree, word: int) -> SentenceLimitError:
    """Return the error for the sentence that holds `word`."""
    length = doc_tree.tree.sentence_length(word)
    cause = (
        f"has too many possible relations: the limit for its {length:,} words is "
        f"{MOST_STEPS // length:,}"
    )
    return _refusal(doc_tree, word, cause)


def _refusal(doc_tree: DocTree, word: int, cause: str) -> SentenceLimitError:
    tree = doc_tree.tree
    words = [other for other, root in enumerate(tree.roots) if root == tree.roots[word]]
    opening = opening_words([tree.forms[other] for other in words])
    message = f"the sentence {opening} {cause}. Split it into shorter sentences."
    return SentenceLimitError(message, doc_tree.starts[words[0]])
