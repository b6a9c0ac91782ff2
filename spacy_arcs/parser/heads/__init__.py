"""The heads: all that the parser predicts beside the tree, one a file.

To add one, write a `TokenHead` or a `WordHead`, which `base` describes, and name it in `HEADS`.
"""

from .base import Head
from .entities import EntityTagger
from .expansions import Expansions
from .lemmas import Lemmas
from .sentence_starts import SentenceStarts
from .tags import Tags

# The token heads run first, in this order, and then the word heads.
HEADS: list[type[Head]] = [Tags, Lemmas, Expansions, SentenceStarts, EntityTagger]
