"""The firm that "its stake" is in, where only the text before has said so."""

from ...syntax.kinds import is_measure, is_percentage
from ...trees import NONE
from .mentions import Kind, LinkedSentence, Mention
from .names import has_marker, is_definite, is_name_word, possessors
from .reference import referent
from .shares import is_part, whole_of

# How many sentences back "the stake" may refer, and how many "a stake" may. The nearest count
# first, so a firm whose shares came up long before is no rival.
_DEFINITE_REACHES, _INDEFINITE_REACHES = (2, 10), (1,)


def unstated_whole(stake: Mention, parties: list[Mention]) -> Mention | None:
    """Return the one firm whose shares the text has been about, if that is none of the parties."""
    tree, lists, word = stake.tree, stake.lists, stake.word
    # The second figure in "Acme owns 50% and Dravik 30%" is too likely another holder's.
    is_alone = tree.relations[word] != "conj" and not tree.dependents(word, ("nmod",))
    is_bare_figure = is_percentage(tree, word) and is_alone
    if not (stake.lemma in lists.stake_nouns or is_bare_figure) or _may_state_whole(stake):
        return None
    owners = possessors(tree, word)
    parties = [referent(other) for other in [*parties, *map(stake.sentence.mention, owners)]]
    is_known = owners or is_definite(tree, lists, word)
    for reach in _DEFINITE_REACHES if is_known else _INDEFINITE_REACHES:
        firms = [
            firm
            for sentence in stake.sentence.and_earlier(reach)
            for firm in _held_firms(sentence)
            if not any(map(firm.is_same, parties))
        ]
        if firms:
            return firms[0] if all(map(firms[0].is_same, firms)) else None
    return None


def _held_firms(sentence: LinkedSentence) -> list[Mention]:
    """List the firms in "5% of Zenith", "control of Zenith" and "Zenith's main shareholder"."""
    tree, lists = sentence.tree, sentence.lists
    words = []
    for word in sentence.words:
        lemma = tree.lemma(word)
        if lemma in lists.holder_nouns:
            words += tree.dependents(word, ("nmod",))[:1]
        elif is_part(tree, lists, word):
            whole = whole_of(tree, lists, word)
            # "Control of Zenith" is a holding, but "most of Zenith" need not be.
            is_held = lemma not in lists.fractions or lemma in lists.holding_verbs
            if whole != NONE and is_held:
                words.append(whole)
    wholes = [referent(sentence.mention(word)) for word in words]
    return [whole for whole in wholes if whole.is_name and whole.kind is not Kind.PLACE]


def _may_state_whole(stake: Mention) -> bool:
    """Say whether an "in" follows that may give the firm, whatever the parse has made of that."""
    tree, lists = stake.tree, stake.lists
    for word in stake.sentence.words[stake.word :]:
        if has_marker(tree, word, lists.stake_prepositions) and not is_measure(tree, word, lists):
            is_next = stake.word + 1 in tree.dependents(word, ("case",))
            is_thing = stake.sentence.mention(word).kind is Kind.THING and tree.upos[word] == "NOUN"
            if is_next or is_name_word(tree, word) or not is_thing:
                return True
    return False
