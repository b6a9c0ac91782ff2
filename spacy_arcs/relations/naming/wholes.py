"""The firm that "its stake" is in, where only the text before has said so."""

from ...syntax.kinds import is_measure
from ...trees import NONE
from .mentions import Kind, Mention
from .names import has_marker, is_definite, possessors
from .reference import referent
from .shares import is_part, whole_of

# How many sentences back "the stake" may refer, and how many "a stake" may.
_DEFINITE_REACH, _INDEFINITE_REACH = 10, 1


def unstated_whole(stake: Mention, parties: list[Mention]) -> Mention | None:
    """Return the one firm whose shares the text has been about, if that is none of the parties."""
    tree, lists, word = stake.tree, stake.lists, stake.word
    if stake.lemma not in lists.stake_nouns or _may_state_whole(stake):
        return None
    owners = possessors(tree, word)
    reach = _DEFINITE_REACH if owners or is_definite(tree, lists, word) else _INDEFINITE_REACH
    wholes = []
    for sentence in stake.sentence.and_earlier(reach):
        for part in sentence.words:
            if is_part(sentence.tree, lists, part):
                whole = whole_of(sentence.tree, lists, part)
                is_held = sentence.tree.lemma(part) not in lists.fractions
                if whole != NONE and is_held:
                    wholes.append(referent(sentence.mention(whole)))
    firms = [whole for whole in wholes if whole.is_name and whole.kind is not Kind.PLACE]
    parties = [referent(other) for other in [*parties, *map(stake.sentence.mention, owners)]]
    firms = [firm for firm in firms if not any(map(firm.is_same, parties))]
    return firms[0] if firms and all(map(firms[0].is_same, firms)) else None


def _may_state_whole(stake: Mention) -> bool:
    """Say whether an "in" follows the stake, whatever the parse has made of that."""
    tree, lists = stake.tree, stake.lists
    return any(
        has_marker(tree, word, lists.stake_prepositions) and not is_measure(tree, word, lists)
        for word in stake.sentence.words[stake.word :]
    )
