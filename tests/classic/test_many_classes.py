"""Treebanks may have thousands of tags, and a parser must tell them all apart."""

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from support import SMALL_ENCODER, analysis
from thinc.api import SGD

torch = pytest.importorskip("torch", reason="needs the torch extra")

from spacy_arcs.classic.stack_lstm import StackLSTM
from spacy_arcs.classic.wrapping import unwrap, wrap

TAGS = [f"T{number:04}" for number in range(1100)]
RELATIONS = [f"dep:{number:04}" for number in range(600)]


def train(architecture, tag, relation):
    """Takes two steps with a tagger that gives all words `tag`, and arcs that have `relation`."""
    nlp = spacy.blank("en")
    model = {"@architectures": f"spacy_arcs.{architecture}.v1", "tok2vec": SMALL_ENCODER}
    parser = nlp.add_pipe(
        "arc_parser", config={"model": model, "system": "arc-standard", "swap": False}
    )
    words = ["Owls", "hunt", "mice"]
    gold = Doc(nlp.vocab, words, heads=[1, 1, 1], deps=[relation, "ROOT", relation], tags=[tag] * 3)
    examples = [Example(Doc(nlp.vocab, words), gold)]
    parser.initialize(lambda: examples, labels={"xpos": TAGS, "deprel": RELATIONS})
    parser.model.get_ref("xpos").get_param("b")[TAGS.index(tag)] = 1000
    network = unwrap(parser.model.get_ref("moves"))
    before = network.tags.weight.detach().clone(), network.labels.weight.detach().clone()
    for _ in range(2):
        nlp.update(examples, sgd=SGD(0.1))
    return nlp, network, before


@pytest.mark.parametrize("architecture", ["ChenManning", "StackLSTM"])
def test_late_tags_and_labels_have_rows_of_their_own(architecture, tmp_path):
    nlp, network, (tags, labels) = train(architecture, TAGS[1024 + 7], RELATIONS[512 + 7])
    assert torch.equal(network.tags.weight, tags)
    assert torch.equal(network.labels.weight[1:], labels[1:])  # the first row means "no label"
    for table, first in (network.tags, tags), (network.labels, labels):
        assert not torch.equal(table.blocks[-1], first)
    nlp.to_disk(tmp_path)
    copy = spacy.load(tmp_path)
    assert analysis(copy("Owls hunt mice")) == analysis(nlp("Owls hunt mice"))
    loaded = unwrap(copy.get_pipe("arc_parser").model.get_ref("moves"))
    torch.testing.assert_close(loaded.state_dict(), network.state_dict(), rtol=0, atol=0)


def test_a_table_saved_with_one_block_gives_the_vectors_that_it_was_trained_with():
    """In format 1 there are no further blocks, and classes 512 apart share a row."""
    saved = StackLSTM(8, 6)
    assert [name for name in saved.state_dict() if "labels" in name] == ["labels.weight"]
    layer, rows = wrap(StackLSTM(8, 6)), torch.tensor([3, 515, 1030])
    unwrap(layer).train().labels(rows)
    network = unwrap(layer.from_bytes(wrap(saved).to_bytes()))
    expected = saved.labels.weight[[3, 3, 6]]
    assert torch.equal(network.labels(rows), expected)
    assert torch.equal(network.train().labels(rows), expected)  # where further training starts
