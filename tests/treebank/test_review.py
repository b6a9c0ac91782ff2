"""The least certain sentences first, and the annotator's loop around that."""

import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ENGLISH, assert_valid, conllu, run

from spacy_arcs import InputError, evaluate, parse_corpus, review, train
from spacy_arcs.treebank.reader import read_sentences


def parsed(name, *confidences):
    rows = [
        f"{i} {name} _ X _ _ {i - 1} {'dep' if i > 1 else 'root'} _ "
        + ("_" if value is None else f"ArcConfidence={value}")
        for i, value in enumerate(confidences, 1)
    ]
    text = " ".join([name] * len(rows))
    return conllu("\n".join(["# newpar", f"# sent_id = {name}", f"# text = {text}", *rows]))


def ids(path):
    return [sentence.metadata()["sent_id"] for sentence in read_sentences(path)]


SAMPLE = parsed("given", None) + parsed("long", *[0.7] * 9) + parsed("short", 0.2, 0.9, 0.4)


def test_errors_a_word_decide_and_not_length(write):
    result = run("review", stdin=SAMPLE)
    assert_valid(result.out)
    assert result.out.startswith(
        "# sent_id = short\n# text = short short short\n"
        "# certainty = 0.500\n# doubtful_words = 1 3\n1\tshort"
    )
    listed = write(result.out)
    assert ids(listed) == ["short", "long", "given"]
    review(listed, listed.with_name("again.conllu"))
    assert listed.with_name("again.conllu").read_text("utf-8") == result.out


@given(st.lists(st.lists(st.integers(0, 8), min_size=1), min_size=1), st.integers(1, 30))
def test_the_list_is_the_shortest_start_of_the_order_with_enough_words(write, eighths, words):
    source = write("".join(parsed(f"s{i}", *(n / 8 for n in x)) for i, x in enumerate(eighths)))
    review(source, source.with_name("batch.conllu"), words=words)
    order = sorted(range(len(eighths)), key=lambda i: sum(eighths[i]) / len(eighths[i]))
    while sum(len(eighths[i]) for i in order[:-1]) >= words:
        order.pop()
    assert ids(source.with_name("batch.conllu")) == [f"s{i}" for i in order]


def test_further_columns_are_kept(write, capsys):
    header = "# global.columns = ID FORM HEAD MISC GLOSS\n"
    review(write(header + conllu("1 a 0 ArcConfidence=0.9 x\n\n1 b 0 ArcConfidence=0.6 y")))
    assert capsys.readouterr().out.startswith(
        header + "# certainty = 0.600\n1\tb\t0\tArcConfidence=0.6\ty\n"
    )


def test_a_new_parse_drops_the_comments(write, english, tmp_path):
    review(write(SAMPLE), tmp_path / "batch.conllu", words=1)
    parse_corpus(tmp_path / "batch.conllu", tmp_path / "new.conllu", model=english)
    assert "# certainty" not in (tmp_path / "new.conllu").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        (ENGLISH, "out.conllu", "sample.conllu has no confidences"),
        (SAMPLE + parsed("odd", "high"), "out.conllu", "line 26.* word 1 is not from 0 to 1"),
        (SAMPLE, "sample.conllu", "is also an input"),
        (SAMPLE, "done/a.conllu", "is also an input"),
    ],
    ids=["unweighed", "odd", "source", "excluded"],
)
def test_faults_leave_no_output(write, tmp_path, text, output, message):
    done = write(ENGLISH, "done/a.conllu").parent
    with pytest.raises(InputError, match=message):
        review(write(text), tmp_path / output, exclude=done)
    assert not (tmp_path / "out.conllu").exists()


def test_the_loop_finds_what_the_model_has_not_learned(write, tmp_path):
    """The first 100 sentences are all of one kind, and one in ten of the rest is of another."""
    nouns = ["owls", "mice", "cats", "bats", "hens", "ants", "eels", "rats"]
    triples = list(product(nouns, ["see", "chase", "hear", "fear"], nouns))
    random.Random(0).shuffle(triples)
    usual = "1 {} _ NOUN _ _ 2 nsubj _ _\n2 {} _ VERB _ _ 0 root _ _\n3 {} _ NOUN _ _ 2 obj _ _"
    rare = (
        "1 O _ INTJ _ _ 2 discourse _ _\n2 {} _ NOUN _ _ 4 vocative _ _\n"
        "3 never _ ADV _ _ 4 advmod _ _\n4 {} _ VERB _ _ 0 root _ _\n5 {} _ NOUN _ _ 4 obj _ _"
    )
    gold = {}
    for index, words in enumerate(triples[:200]):
        kind = "rare" if index >= 100 and index % 10 == 0 else "usual"
        rows = (rare if kind == "rare" else usual).format(*words)
        gold[f"{kind}-{index}"] = conllu(f"# sent_id = {kind}-{index}\n{rows}")
    treebank = write("".join(list(gold.values())[:100]), "bank/en_mine-train-1.conllu").parent
    rest = write("".join(list(gold.values())[100:]), "rest.conllu")
    parses, batch = tmp_path / "parsed.conllu", tmp_path / "batch.conllu"
    quick = {
        "training.max_steps": 150,
        "training.batcher.size": 60,
        "training.optimizer.learn_rate.rate": 0.01,
        "corpora.train.repeat": 1,
        "components.arc_parser.model.tok2vec.width": 32,
        "components.arc_parser.model.tok2vec.piece_rows": 500,
    }

    def play_round():
        model = train(treebank, tmp_path / "out", overrides=quick)
        parse_corpus(rest, parses, model=model, confidence=True)
        review(parses, batch, words=30, exclude=treebank)
        return ids(batch), evaluate(rest, parses)["LAS"]["f1"]

    chosen, before = play_round()
    assert [name.partition("-")[0] for name in chosen] == ["rare"] * 6
    write("".join(gold[name] for name in chosen), "bank/en_mine-train-2.conllu")
    chosen_next, after = play_round()
    assert not set(chosen) & set(chosen_next)
    assert before < 0.92 and after > 0.98
