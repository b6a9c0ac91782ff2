import gc
import json
import logging
import os
import random
import shutil
import signal
import subprocess
import sys
from itertools import count

import numpy as np
import pytest
import spacy
from spacy.language import Language
from spacy.training import Example
from support import ENGLISH, FRENCH, PORTUGUESE, arcs, conllu, run
from thinc.api import Adam

from spacy_arcs import InputError, convert, evaluate, read_conllu, to_conllu, train
from spacy_arcs.training.configs import CONFIG_FOLDER, by_treebank_size
from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.training.inspection import inspect_treebank

QUICK = {
    "training.max_steps": 60,
    "training.eval_frequency": 30,
    "training.batcher.size": 50,
    "training.dropout": 0.05,
    "training.optimizer.learn_rate.rate": 0.01,
    "components.arc_parser.model.tok2vec.width": 32,
    "components.arc_parser.model.tok2vec.piece_rows": 500,
}
BRIEF = {"training.max_steps": 2}
QUICK_OPTIONS = [item for key, value in QUICK.items() for item in (f"--{key}", str(value))]


@pytest.fixture
def treebank(write):
    write(FRENCH, "bank/fr_toy-ud-dev.conllu")
    return write(FRENCH * 10, "bank/fr_toy-ud-train.conllu").parent


def test_train_parse_evaluate(treebank, tmp_path):
    result = run("train", treebank, tmp_path / "out", *QUICK_OPTIONS)
    best = tmp_path / "out" / "model-best"
    assert result.out == f"{best}\n" and "DEP_LAS" in result.err
    assert spacy.load(best).lang == "fr"
    gold = treebank / "fr_toy-ud-dev.conllu"
    parsed = run("parse", gold, "--model", best).out
    scores = json.loads(run("evaluate", gold, "-", "--json", stdin=parsed).out)
    assert scores["LAS"] == {"precision": 1, "recall": 1, "f1": 1}
    report = run("evaluate", gold, "-", stdin=parsed).out
    assert "Words are the gold ones" in report and "Punctuation is counted" in report
    assert "3-4\tau\t" in to_conllu(spacy.load(best)("Il va au port."))


PRIVATE = ["zelda.quorn@example.org", "https://example.org/zquorn/cv", "202-555-0147"]
WITH_PRIVATE = FRENCH + "".join(
    conllu(f"1 Voir voir VERB _ _ 0 root _ _\n2 {form} {form} X _ _ 1 obj _ _") for form in PRIVATE
)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_nothing_private(model, tmp_path):
    for path, data in contents(model).items():
        for text in [*PRIVATE, "zquorn", str(tmp_path)]:
            assert text.encode() not in data.replace(b"\\/", b"/"), (path, text)


def test_plain_spacy_train_saves_a_calibrated_model_with_nothing_private(write, tmp_path):
    paths = {
        "paths.train": str(write(WITH_PRIVATE * 10, "train.conllu")),
        "paths.dev": str(write(WITH_PRIVATE + PORTUGUESE * 20, "dev.conllu")),
        "nlp.lang": "fr",
    }
    options = [item for key, value in paths.items() for item in (f"--{key}", value)]
    command = [sys.executable, "-m", "spacy", "train", CONFIG_FOLDER / "default.cfg", *options]
    subprocess.run([*command, "-o", tmp_path / "out", *QUICK_OPTIONS], check=True)
    nlp = spacy.load(tmp_path / "out" / "model-best")
    assert nlp("Il va au port.")[0].dep_ == "nsubj"

    def confidences():
        return [token._.arc_confidence for token in nlp("Ela vai à praia")]

    saved = confidences()
    dev = ConlluCorpus(tmp_path / "dev.conllu", known_starts=1.0)
    nlp.get_pipe("arc_parser").calibrate(dev(nlp))
    assert None not in saved and saved == pytest.approx(confidences(), abs=1e-4)
    assert_nothing_private(tmp_path / "out", tmp_path)
    assert "sents_f" not in nlp.meta["performance"]


@pytest.mark.parametrize("path", sorted(CONFIG_FOLDER.glob("*.cfg")), ids=lambda path: path.stem)
def test_every_config_prepares_its_model_for_saving(path):
    callback = spacy.util.load_config(path)["training"]["before_to_disk"]
    assert callback == {"@callbacks": "spacy_arcs.HalfPrecision.v1"}


@pytest.mark.parametrize("kind", ["default", "no callback", "fine-tuned", "vectors"])
def test_no_saved_model_holds_addresses_or_the_trainers_paths(write, tmp_path, kind):
    treebank = write(WITH_PRIVATE * 10, "bank/fr_toy-ud-train.conllu").parent
    options = {"overrides": BRIEF}
    if kind == "no callback":
        config = spacy.util.load_config(CONFIG_FOLDER / "default.cfg")
        config["training"]["before_to_disk"] = None
        options["config"] = write(config.to_str(interpolate=False), "mine.cfg")
    elif kind == "fine-tuned":
        options["base_model"] = "spacy_arcs"
    elif kind == "vectors":
        options["vectors"] = save_vectors("fr", ["il", *PRIVATE], tmp_path / "donor")
    best = train(treebank, tmp_path / "out", **options)
    assert_nothing_private(best, tmp_path)
    nlp = spacy.load(best)
    assert "prix" not in nlp.vocab.strings
    assert ("il" in nlp.vocab.strings) == nlp.vocab.has_vector(PRIVATE[0]) == (kind == "vectors")
    assert nlp("Il va")[0].dep_


def save_vectors(lang, words, folder):
    donor = spacy.blank(lang)
    for word in words:
        donor.vocab.set_vector(word, np.random.normal(size=8).astype(np.float32))
    donor.to_disk(folder)
    return str(folder)


def test_vectors_of_another_language_are_used(treebank, tmp_path):
    donor = save_vectors("en", ["port"], tmp_path / "donor")
    nlp = spacy.load(train(treebank, tmp_path / "out", vectors=donor, overrides=BRIEF))
    assert nlp.lang == "fr"
    assert np.array_equal(nlp("port").vector, spacy.load(donor)("port").vector)
    assert "static_vectors" in [node.name for node in nlp.get_pipe("arc_parser").model.walk()]


def test_spacys_own_components_survive_fine_tuning(write, tmp_path):
    base = spacy.load("spacy_arcs")
    base.add_pipe("entity_ruler").add_patterns([{"label": "BIRD", "pattern": "Owls", "id": "o1"}])
    base.add_pipe("attribute_ruler").add([[{"ORTH": "Owls"}]], {"LEMMA": "strix"})
    base.to_disk(tmp_path / "base")
    treebank = write(ENGLISH * 10)
    best = train(treebank, tmp_path / "out", base_model=str(tmp_path / "base"), overrides=BRIEF)
    nlp = spacy.load(best)
    owls = nlp("Owls hunt.")[0]
    assert (owls.ent_type_, owls.ent_id_, owls.lemma_) == ("BIRD", "o1", "strix")
    assert "ents_f" not in nlp.meta["performance"]


@pytest.mark.parametrize(
    ("name", "lang", "saved"),
    [("pt_toy-train", None, "pt"), ("our_train", None, "en"), ("train", "es", "es")],
)
def test_a_fine_tuned_model_has_its_treebanks_language(write, tmp_path, name, lang, saved):
    treebank = write(PORTUGUESE * 10, f"bank/{name}.conllu").parent
    best = train(treebank, tmp_path / "out", lang=lang, base_model="spacy_arcs", overrides=BRIEF)
    nlp = spacy.load(best)
    assert nlp.lang == nlp.meta["lang"] == nlp("Ela vai").lang_ == saved
    keeps_tokenizer = nlp.tokenizer.to_bytes() == spacy.load("spacy_arcs").tokenizer.to_bytes()
    assert keeps_tokenizer == (saved == "en")


def test_the_meta_gives_the_scores_setting_and_every_licence(treebank, write, tmp_path):
    write("Under the Attribution-NonCommercial-\nShareAlike 2.5 License.", "bank/LICENSE.txt")
    best = train(treebank, tmp_path / "out", base_model="spacy_arcs", overrides=BRIEF)
    meta = json.loads((best / "meta.json").read_bytes())
    assert meta["license"] == "CC BY-NC-SA 2.5 AND CC BY-SA 4.0"
    assert [source["name"][:7] for source in meta["sources"][:2]] == ["bank", "en_arcs"]
    texts = (best / "LICENSES_SOURCES").read_text("utf-8")
    assert "ShareAlike 2.5" in texts and "UD English-EWT" in texts
    assert not {"sents_f", "arc_parser_loss"} & set(meta["performance"])
    assert "dev set" in meta["notes"] and "from gold words and sentences" in meta["notes"]


def test_training_and_loading_leave_the_process_as_it_was(treebank, tmp_path):
    def state():
        loggers = [logging.getLogger(name) for name in (None, "spacy", "spacy_arcs")]
        _, key, *position = np.random.get_state()
        return (
            (random.getstate(), key.tolist(), position),
            (gc.get_threshold(), gc.isenabled(), sys.stdout),
            [(logger.level, list(logger.handlers)) for logger in loggers],
        )

    before, frozen = state(), []
    gc.freeze()
    try:
        spacy.load(train(treebank, tmp_path / "out", overrides=BRIEF))
        assert gc.get_freeze_count() and not any(x is frozen for x in gc.get_objects())
    finally:
        gc.unfreeze()
    assert state() == before


def test_a_treebank_without_its_text_is_refused(write, tmp_path):
    blank = conllu("1 _ _ NOUN _ _ 2 nsubj _ _\n2 _ _ VERB _ _ 0 root _ _")
    path = write(blank * 200 + FRENCH, "bank/fr_toy-ud-train.conllu")
    message = "fr_toy-ud-train.*FORM of 400 of its 41. words is _.*without its text"
    with pytest.raises(InputError, match=message):
        train(path.parent, tmp_path / "out", overrides=BRIEF)
    convert(path, path.with_suffix(".spacy"))
    for file in path, path.with_suffix(".spacy"):
        with pytest.raises(InputError, match=message):
            list(ConlluCorpus(file)(spacy.blank("fr")))
    (fault,) = inspect_treebank(path)["faults"]
    assert "without its text" in fault
    assert inspect_treebank(write(blank + FRENCH))["faults"] == []


def test_what_the_tokenizer_skips_is_reported(write, caplog):
    spacy.load("spacy_arcs", exclude=["tokenizer"]).tokenizer.initialize(
        path=write(FRENCH + "1\tbad\n\n"), skip_bad=True
    )
    assert "skipped 1 faulty" in caplog.text


def test_the_seed_decides_the_weights(treebank, tmp_path):
    def weights(seed):
        best = train(treebank, tmp_path / "out", overrides={**QUICK, "system.seed": seed})
        return (best / "arc_parser" / "model").read_bytes()

    assert weights(1) == weights(1) != weights(2)


def test_a_missing_dev_file_is_held_out_of_train(write, tmp_path, caplog):
    treebank = write(FRENCH * 20, "bank/fr_mine.conllu").parent
    train(treebank, tmp_path / "out", overrides=QUICK)
    assert "2 of the 40 training sentences are held out" in caplog.text
    assert (tmp_path / "out/corpus/train.conllu").read_text("utf-8").count("# text") == 38


@pytest.mark.parametrize(
    ("code", "saved"), [("ko", "ko"), ("vi", "vi"), ("zh", "zh"), ("wbp", "xx")]
)
def test_any_language_code_works(treebank, tmp_path, code, saved):
    nlp = spacy.load(train(treebank, tmp_path / "out", lang=code, overrides=QUICK))
    assert nlp.lang == saved and nlp("Il va").has_annotation("DEP")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"fr_x-dev.conllu": FRENCH}, "no training file"),
        ({"train.conllu": FRENCH}, "--lang"),
        ({"fr_x-train.conllu": ENGLISH, "fr_x-dev.conllu": "1\tbad"}, "fr_x-dev.conllu, line 1"),
        ({"fr_x-train.conllu": conllu("1 a _ _ _ _ _ _ _ _") * 9}, "no arcs"),
        ({"fr_x-train.conllu": ""}, "too few sentences"),
    ],
)
def test_bad_treebanks_are_refused_before_training(write, tmp_path, files, message):
    for name, content in files.items():
        write(content, f"bank/{name}")
    with pytest.raises(InputError, match=message):
        train(tmp_path / "bank", tmp_path / "out")
    assert not (tmp_path / "out" / "model-best").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--config", "fastest"], "one of: "),
        (["--components.arc_parser.system", "arc-lazy"], "'arc-hybrid'"),
        (["--training.max_step", "5"], "max_step"),
        (["--bogus", "5"], "--bogus"),
    ],
)
def test_bad_settings_are_one_message(treebank, tmp_path, options, message):
    result = run("train", treebank, tmp_path / "out", *options)
    assert result.returncode and message in result.err and "Traceback" not in result.err
    assert result.out == ""


@pytest.mark.parametrize("system", ["arc-standard", "arc-eager"])
@pytest.mark.parametrize("config", ["default", "accurate"])
def test_each_config_works_with_each_system_and_when_asked_for_a_gpu(
    treebank, tmp_path, config, system
):
    overrides = {**QUICK, "components.arc_parser.system": system}
    nlp = spacy.load(train(treebank, tmp_path, config=config, overrides=overrides, gpu_id=0))
    assert nlp.get_pipe("arc_parser").system.name == system
    assert nlp.meta["performance"]["dep_las"] == 1


def test_settings_follow_the_size_of_the_treebank(write):
    points = [[10, 100], [1000, 300]]
    sizes = [
        by_treebank_size(write(conllu("1 a _ _ _ _ 0 root _ _") * n), points)
        for n in (1, 104, 9999)
    ]
    assert sizes == [100, 200, 300]


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_an_interrupted_run_leaves_a_usable_model(treebank, tmp_path):
    command = [
        sys.executable,
        "-m",
        "spacy_arcs",
        "train",
        treebank,
        tmp_path / "out",
        *QUICK_OPTIONS,
    ]
    with subprocess.Popen(
        [*command, "--training.max_steps=99999"], stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if line.split()[1:2] == ["60"])
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read() and process.wait()
    (model,) = (tmp_path / "out").iterdir()
    assert model.name == "model-unfinished-1" and spacy.load(model)("Il va").has_annotation("DEP")


def test_an_unfinished_run_changes_nothing(treebank, write, tmp_path, monkeypatch):
    train(treebank, tmp_path / "out", overrides=BRIEF)
    before, update, steps = contents(tmp_path / "out"), Language.update, count()

    def update_until_interrupted(*arguments, **options):
        if next(steps) == 40:
            raise KeyboardInterrupt
        return update(*arguments, **options)

    monkeypatch.setattr(Language, "update", update_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(write(PORTUGUESE * 20), tmp_path / "out", lang="pt", overrides=QUICK)
    assert contents(tmp_path / "out") == before


def test_every_earlier_model_is_kept(treebank, tmp_path, caplog):
    def weights(name):
        return (tmp_path / "out" / name / "arc_parser" / "model").read_bytes()

    trained = []
    for seed in range(3):
        train(treebank, tmp_path / "out", overrides={**BRIEF, "system.seed": seed})
        trained.append(weights("model-best"))
    assert len(set(trained)) == 3
    assert [weights("model-earlier-1"), weights("model-earlier-2")] == trained[:2]
    assert "model-earlier-2" in caplog.text and (tmp_path / "out/history-earlier-2.json").exists()


@pytest.mark.parametrize(
    "name",
    ["model-best", "model-best/notes.txt", "history.json", "corpus", "corpus/train.conllu"],
)
def test_the_users_own_files_are_never_replaced(treebank, write, tmp_path, name):
    write("[1]", f"out/{name}")
    before = contents(tmp_path / "out")
    with pytest.raises(InputError, match=r"[Mm]ove"):
        train(treebank, tmp_path / "out", overrides=BRIEF)
    assert contents(tmp_path / "out") == before


def test_nothing_added_to_an_earlier_run_or_read_from_it_is_lost(treebank, write, tmp_path):
    out = tmp_path / "out"
    train(treebank, out, overrides=BRIEF)

    def assert_refused(message, treebank=treebank, overrides=BRIEF, **options):
        before = contents(out)
        with pytest.raises(InputError, match=message):
            train(treebank, out, lang="fr", overrides=overrides, **options)
        assert contents(out) == before

    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "train.conllu").symlink_to(out / "corpus" / "train.conllu")
    (tmp_path / "alias").symlink_to(out / "model-best")
    assert_refused("keep the input", tmp_path / "links")
    assert_refused("keep the input", treebank / ".." / "out" / "corpus")
    assert_refused("keep the input", overrides={**BRIEF, "paths.silver": str(tmp_path / "links")})
    assert_refused("keep the input", config=tmp_path / "alias" / "config.cfg")
    assert_refused("keep the input", vectors=save_vectors("fr", ["il"], tmp_path / "alias" / "v"))
    assert_refused("is the base model", base_model=str(tmp_path / "alias"))
    assert_refused("as silver data", overrides={**BRIEF, "paths.silver": str(out)})
    write(ENGLISH, "out/corpus/dev.conllu")
    write("mine", "out/corpus/notes.txt")
    assert_refused("dev.conllu, notes.txt")


def test_fine_tuning_learns_new_labels_and_keeps_the_old_skill(write, tmp_path, english):
    mine = ENGLISH.replace("\tadvmod\t", "\tneg\t").replace("\tRB\t", "\tNEG\t")
    overrides = {"training.max_steps": 150, "training.batcher.size": 50}
    best = train(write(mine * 10), tmp_path / "out", base_model="spacy_arcs", overrides=overrides)
    nlp = spacy.load(best)
    assert [(t.dep_, t.tag_) for t in nlp("Owls don't sing.")][2] == ("neg", "NEG")
    assert set(english.get_pipe("arc_parser").labels) < set(nlp.get_pipe("arc_parser").labels)
    text = "The company bought a small factory in March."
    assert arcs(nlp(text)) == arcs(english(text))
    with pytest.raises(InputError, match="is the base model"):
        train(write(mine), tmp_path / "out", base_model=str(best))


def test_static_vectors_are_used_saved_and_fine_tuned(treebank, tmp_path):
    donor = spacy.blank("fr")
    for word in "il", "va", "port":
        donor.vocab.set_vector(word, np.random.normal(size=8).astype(np.float32))
    donor.to_disk(tmp_path / "donor")
    best = train(treebank, tmp_path / "out", vectors=str(tmp_path / "donor"), overrides=QUICK)
    shutil.rmtree(tmp_path / "donor")
    nlp = spacy.load(
        train(
            treebank, tmp_path / "tuned", base_model=str(best), overrides={"training.max_steps": 2}
        )
    )
    encoder = nlp.get_pipe("arc_parser").model.get_ref("tok2vec")
    (before,) = encoder.predict([nlp.make_doc("IL")])
    nlp.vocab.set_vector("il", np.ones(8, np.float32))
    assert not np.allclose(before, encoder.predict([nlp.make_doc("IL")])[0])

    other = spacy.blank("fr")
    with pytest.warns(UserWarning, match="W113"):
        other.add_pipe("arc_parser", source=nlp)
    with pytest.raises(InputError, match="needs the static vectors"):
        other("Il va")
    other.vocab.vectors = nlp.vocab.vectors
    assert arcs(other("Il va")) == arcs(nlp("Il va"))
    with pytest.raises(InputError, match="no static vectors"):
        train(treebank, tmp_path / "out", vectors="spacy_arcs")


def test_spacy_evaluate_agrees_with_ours(treebank, write, tmp_path):
    """From raw text; and with --gold-preproc, where a fused token is one word."""
    best = train(treebank, tmp_path / "out", overrides=QUICK)
    gold = write(FRENCH.replace("5\tdet", "3\tdet", 1) + PORTUGUESE, "gold.conllu")
    convert(gold, tmp_path / "gold.spacy")
    (doc,) = read_conllu(gold, spacy.blank("fr").vocab, sentences_per_doc=10)
    parsed = write(to_conllu(spacy.load(best)(doc.text)), "system.conllu")
    theirs = spacy.cli.evaluate(str(best), tmp_path / "gold.spacy")
    assert 0 < theirs["dep_las"] == evaluate(gold, parsed)["LAS"]["f1"] < 1
    convert(write(FRENCH), tmp_path / "gold.spacy")
    assert spacy.cli.evaluate(str(best), tmp_path / "gold.spacy", gold_preproc=True)["dep_las"] == 1


def test_spacys_tokenizer_is_one_setting_away(treebank, tmp_path):
    overrides = {**QUICK, "nlp.tokenizer.@tokenizers": "spacy.Tokenizer.v1"}
    nlp = spacy.load(train(treebank, tmp_path, overrides=overrides))
    assert isinstance(nlp.tokenizer, spacy.tokenizer.Tokenizer)


@pytest.mark.parametrize("bundled", [True, False])
def test_a_saved_pipeline_trains_further_without_its_treebank(treebank, tmp_path, bundled):
    name = "spacy_arcs"
    if not bundled:
        name = train(treebank, tmp_path / "out", overrides={"training.max_epochs": 1})
        shutil.rmtree(tmp_path / "out" / "corpus")
    nlp, path = spacy.load(name), treebank / "fr_toy-ud-dev.conllu"
    tokenizer = nlp.tokenizer.to_bytes()
    docs = (read_conllu(path, nlp.vocab, annotations=flag) for flag in (False, True))
    examples = list(map(Example, *docs))
    assert nlp.update(examples, sgd=Adam())["arc_parser"] > 0
    assert nlp.update(examples)["arc_parser"] > 0
    nlp.add_pipe("ner").add_label("PLACE")
    with nlp.select_pipes(enable="ner"):
        nlp.initialize()
    assert nlp.tokenizer.to_bytes() == tokenizer


def test_a_stray_file_among_the_silver_data_is_named_once(write, tmp_path, caplog):
    treebank = write(WITH_PRIVATE * 10, "bank/fr_toy-ud-train.conllu").parent
    silver = write(WITH_PRIVATE, "silver/part.conllu").parent
    write("Some notes.", "silver/notes.txt")
    train(treebank, tmp_path / "out", overrides={**BRIEF, "paths.silver": str(silver)})
    assert sum("notes.txt" in message for message in caplog.messages) == 1
    assert not logging.getLogger("spacy_arcs").filters


def test_further_files_are_calibrated_on(write, tmp_path):
    treebank = write(FRENCH * 15, "fr_toy.conllu")
    disputed = write(FRENCH.replace("nsubj", "expl") * 200, "further/a.conllu").parent
    confidences = []
    for name, further in ("plain", None), ("disputed", str(disputed)):
        overrides = {"training.max_steps": 30, "paths.calibration": further}
        nlp = spacy.load(train(treebank, tmp_path / name, overrides=overrides))
        confidences.append(nlp("Il va au port.")[0]._.arc_confidence)
    assert confidences[0] > 0.5 > confidences[1]

    write("1\tbad", "further/b.conllu")
    with pytest.raises(InputError, match=r"b\.conllu, line 1"):
        train(treebank, tmp_path / "out", overrides={"paths.calibration": str(disputed)})
