"""The transformer config, over a tiny model with random weights."""

import shutil
import string
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.language import Language
from support import ENGLISH, FRENCH, analysis, assert_well_formed

from spacy_arcs import InputError, train
from spacy_arcs.layers.optimizer import AdamW
from spacy_arcs.training.devices import torch_modules
from spacy_arcs.workflow import quick_transformers, steps
from spacy_arcs.workflow.labelling import label_trees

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


@pytest.fixture
def small_teacher(write, tiny_bert, tmp_path, monkeypatch):
    """A model of the `small-transformer` config, and the names of what the optimizer was given."""
    step, names = AdamW.__call__, set()

    def step_and_look(optimizer, key, *arrays):
        names.add(key[1])
        return step(optimizer, key, *arrays)

    monkeypatch.setattr(AdamW, "__call__", step_and_look)
    overrides = {"paths.transformer": str(tiny_bert), "training.max_steps": 3}
    treebank = write(FRENCH * 15, "fr_toy.conllu")
    return train(treebank, tmp_path / "out", config="small-transformer", overrides=overrides), names


def test_a_frozen_embedding_table_never_reaches_the_optimizer(small_teacher):
    _, names = small_teacher
    assert "encoder.layer.0.output.dense.weight" in names
    assert "embeddings.word_embeddings.weight" not in names


@pytest.mark.parametrize(("in_bfloat16", "tolerance"), [(False, 1e-5), (True, 0.02)])
def test_quick_labelling_gives_the_same_vectors_with_no_padding(
    small_teacher, monkeypatch, in_bfloat16, tolerance
):
    monkeypatch.setattr(quick_transformers, "has_bfloat16", lambda: in_bfloat16)
    monkeypatch.setattr(quick_transformers, "_PIECES_AT_ONCE", 8)
    nlp = spacy.load(small_teacher[0])
    tok2vec = nlp.get_pipe("arc_parser").model.get_ref("tok2vec").layers[1]
    docs = [nlp.make_doc(text) for text in ("a b", "c d e f g h i", "j k")]
    before = np.concatenate(tok2vec.predict(docs))
    quick_transformers.quicken_transformers(nlp)
    shapes = []
    (module,) = torch_modules(nlp)
    module.encoder.register_forward_pre_hook(lambda _, inputs: shapes.append(inputs[0].shape[:2]))
    after = np.concatenate(tok2vec.predict(docs))
    assert shapes == [(1, 9), (2, 4)]
    assert np.allclose(before, after, atol=tolerance, rtol=0)
    assert (module.pooler.dense.weight.element_size() == 2) == in_bfloat16


def test_workers_label_as_one_process_does(small_teacher, write, tmp_path):
    import torch

    n_threads = torch.get_num_threads()
    write("Il va au port.\n\nLe prix.", "raw/a.txt")
    raw = write("Le pain du port. " * 60, "raw/b.txt").parent
    results = []
    for jobs in 1, 2:
        label_trees(small_teacher[0], raw, tmp_path / f"trees{jobs}", jobs)
        results.append([x.read_bytes() for x in sorted(tmp_path.glob(f"trees{jobs}/*.conllu"))])
    assert results[0] == results[1] and len(results[0]) == 2
    assert torch.get_num_threads() == n_threads


def test_a_missing_gpu_is_an_error(write, tmp_path):
    with pytest.raises(InputError, match="cannot use GPU 7"):
        train(write(FRENCH), tmp_path, lang="fr", config="transformer", gpu_id=7)
