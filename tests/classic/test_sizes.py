"""The manual's table of sizes, held against the networks that the configs build."""

import re
from pathlib import Path

import pytest
import spacy

from spacy_arcs.training.configs import CONFIG_FOLDER

pytest.importorskip("torch", reason="needs the torch extra")

from spacy_arcs.classic.wrapping import unwrap

MANUAL = Path(__file__).parents[2] / "docs" / "classic.md"
TIMES = "\N{MULTIPLICATION SIGN}"


def bilstm(model):
    layers = unwrap(next(x for x in model.get_ref("tok2vec").walk() if x.name == "network")).layers
    return f"{len(layers) // 2} {TIMES} {layers[0].hidden_size}"


def build(name):
    config = spacy.util.load_config(CONFIG_FOLDER / f"{name}.cfg")
    return spacy.registry.resolve({"model": config["components"]["arc_parser"]["model"]})["model"]


def network(name):
    return unwrap(build(name).get_ref("moves"))


def test_the_manual_gives_our_sizes():
    chen, stack = network("chen-manning"), network("stack-lstm").buffer
    decoder, kiperwasser = network("stack-transformer"), build("kiperwasser-goldberg")
    sizes = {
        ("chen-manning", "Embeddings"): chen.labels.embedding_dim,
        ("chen-manning", "Hidden layer"): chen.hidden.out_features,
        ("stack-lstm", "Stack and buffer LSTMs"): f"{stack.num_layers} {TIMES} {stack.hidden_size}",
        ("kiperwasser-goldberg", "BiLSTM"): bilstm(kiperwasser),
        ("kiperwasser-goldberg", "Hidden layer"): kiperwasser.get_ref("moves").get_dim("nH"),
        ("stack-pointer", "BiLSTM"): bilstm(build("stack-pointer")),
        ("stack-pointer", "Attention"): network("stack-pointer").attention.form.in_features,
        (
            "stack-transformer",
            "Decoder",
        ): f"{len(decoder.layers)} {TIMES} {len(decoder.norm.weight)}",
        ("biaffine", "BiLSTM"): bilstm(build("biaffine")),
        ("biaffine", "Attention"): network("biaffine").biaffine.form.in_features,
    }
    section = MANUAL.read_text("utf-8").partition("### Sizes")[2].partition("\n## ")[0]
    rows = re.findall(r"\| `(.+)` \| (.+) \| .+ \| (.+) \|", section)
    assert {(name, part): ours for name, part, ours in rows} == {
        key: str(size) for key, size in sizes.items()
    }
