"""The transformer config, over a tiny model with random weights."""

import shutil
import string
from pathlib import Path

import pytest
import spacy
from spacy.language import Language
from support import ENGLISH, FRENCH, analysis, assert_well_formed

from spacy_arcs import InputError, train
from spacy_arcs.workflow import steps

pytest.importorskip("spacy_transformers", reason="needs the transformers extra")


@pytest.fixture
def tiny_bert(tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "."]
    pieces += [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)).save_pretrained(
        tmp_path / "bert"
    )
    vocab = {piece: index for index, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, model_max_length=512).save_pretrained(tmp_path / "bert")
    return tmp_path / "bert"


@pytest.mark.parametrize("system", ["arc-hybrid", "arc-standard", "arc-eager"])
def test_it_trains_packages_and_parses_past_its_window(
    write, tiny_bert, tmp_path, monkeypatch, system
):
    monkeypatch.chdir(tmp_path)
    overrides = {
        "paths.transformer": str(tiny_bert),
        "components.arc_parser.system": system,
        "training.max_steps": 40,
        "training.batcher.size": 60,
    }
    treebank = write((ENGLISH + FRENCH) * 10, "fr_toy.conllu")
    nlp = spacy.load(train(treebank, "training", config="transformer", overrides=overrides))
    assert nlp.meta["performance"]["dep_las"] > 0.7
    texts = ["Il va au port. " * 200, "", " ", "Owls\n\nhunt", "a" * 90 + " " + "abcdefgh " * 300]
    docs = list(nlp.pipe(texts))
    for doc in docs:
        assert_well_formed(doc)
    assert len(docs[0]) == 1000 and analysis(nlp("")) == []

    tiny_bert.rename(tmp_path / "gone")
    packaged = steps.package_model("toy", "1.0.0").resolve()
    shutil.unpack_archive(packaged, "site", "zip")
    assert "spacy-arcs[transformers]" in next(tmp_path.glob("site/*/METADATA")).read_text("utf-8")
    for path in filter(Path.is_file, tmp_path.glob("site/**/*")):
        assert tmp_path.name.encode() not in path.read_bytes(), path
    installed = spacy.load(next(tmp_path.glob("site/fr_toy/fr_toy-*")))
    assert analysis(installed(texts[3])) == analysis(nlp(texts[3]))


@pytest.mark.parametrize(
    ("config", "extra"), [("transformer", "transformers"), ("biaffine", "torch")]
)
def test_torch_is_left_alone_and_the_extra_is_declared(
    write, tiny_bert, tmp_path, monkeypatch, config, extra
):
    import torch

    overrides, update, hooks = {"training.max_steps": 2}, Language.update, []
    if config == "transformer":
        overrides["paths.transformer"] = str(tiny_bert)

    def update_and_look(*arguments, **options):
        hooks.extend(torch.nn.modules.module._global_forward_hooks)
        return update(*arguments, **options)

    monkeypatch.setattr(Language, "update", update_and_look)
    before = torch.get_rng_state()
    best = train(
        write(FRENCH * 10), tmp_path / "out", lang="fr", config=config, overrides=overrides
    )
    assert not hooks and torch.equal(torch.get_rng_state(), before)
    (requirement,) = spacy.load(best).meta["requirements"]
    assert requirement.startswith(f"spacy-arcs[{extra}]")
    assert torch.equal(torch.get_rng_state(), before)


def test_a_missing_gpu_is_an_error(write, tmp_path):
    with pytest.raises(InputError, match="cannot use GPU 7"):
        train(write(FRENCH), tmp_path, lang="fr", config="transformer", gpu_id=7)
