"""Our scorer against the official one."""

import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ENGLISH, FRENCH, conllu
from udtools import udeval

from spacy_arcs import InputError, evaluate
from spacy_arcs.treebank.reader import read_sentences

VALUES = [
    ["_", "be", "go"],
    ["NOUN", "VERB"],
    ["_", "X"],
    ["_", "Case=Nom", "Case=Nom|Typo=Yes", "Number=Sing|Case=Nom", "Case=Nom|Number=Sing"],
]
RELATIONS = ["nsubj", "nsubj:pass", "obj", "det", "case", "punct", "dobj"]


def assert_agrees(write, gold, system):
    ours = evaluate(write(gold, "gold.conllu"), write(system, "system.conllu"))
    official = udeval.evaluate(
        *(udeval.load_conllu(io.StringIO(x), "", {}) for x in (gold, system))
    )
    assert len(ours) == 13
    for name, scores in ours.items():
        assert scores == {key: getattr(official[name], key) for key in scores}, name
    return ours


def random_analysis(text, rng):
    """Few distinct values and short arcs, so that two analyses often agree by chance."""
    output = ""
    while text:
        lines, n_words = [], 0
        while text and (not lines or rng.random() < 0.8):
            size = rng.choice([1, 1, 1, 2, 3])
            form, text = " ".join(text[:size]) if rng.random() < 0.1 else text[:size], text[size:]
            forms = [form]
            if rng.random() < 0.3:
                forms = rng.choices(["a", "b", "A", "ab", "a b"], k=rng.randint(2, 3))
                lines.append([f"{n_words + 1}-{n_words + len(forms)}", form, *"________"])
            for word in forms:
                n_words += 1
                head = max(n_words - rng.choice([1, 1, 1, 2]), int(n_words > 1))
                tags = [rng.choice([values[0]] * 9 + values) for values in VALUES]
                relation = rng.choice(RELATIONS) if head else "root"
                lines.append([str(n_words), word, *tags, str(head), relation, "_", "_"])
        output += "".join("\t".join(line) + "\n" for line in lines) + "\n"
    return output


@settings(max_examples=300)
@given(text=st.text("ab", min_size=1, max_size=40), seed=st.integers(0, 10**9))
def test_random_analyses_score_as_udeval_scores_them(write, text, seed):
    rng = random.Random(seed)
    assert_agrees(write, random_analysis(text, rng), random_analysis(text, rng))


@pytest.mark.parametrize("name", ["UD_English-EWT", "UD_French-Sequoia", "UD_Vietnamese-VTB"])
def test_perturbed_treebanks_score_as_udeval_scores_them(write, treebanks, name):
    path, rng, system = next((treebanks / name).glob("*dev.conllu")), random.Random(0), ""
    for sentence in read_sentences(path):
        words = sentence.words()
        if rng.random() < 0.1:
            system += random_analysis(
                "".join("".join(t.row[1].split()) for t in sentence.tokens()), rng
            )
            continue
        for row in words:
            column = rng.choice([2, 3, 4, 5, 7])
            if rng.random() < 0.2:
                row[column] = rng.choice(words)[column]
            if rng.random() < 0.1 and row[6] != "0" and words[int(row[6]) - 1][6] != "0":
                row[6] = words[int(row[6]) - 1][6]
        system += sentence.to_text()
    scores = assert_agrees(write, path.read_text("utf-8"), system)
    assert 0.5 < scores["LAS"]["f1"] < scores["UAS"]["f1"] < scores["Words"]["f1"] < 1


def test_words_without_gold_heads_are_left_out(write):
    gold = conllu("1 a _ _ _ _ 0 root _ _\n2 b _ _ _ _ _ _ _ _\n3 c _ _ _ _ 1 obj _ _")
    system = conllu("1 a _ _ _ _ 0 root _ _\n2 b _ _ _ _ 1 obj _ _\n3 c _ _ _ _ 2 obj _ _")
    scores = evaluate(write(gold, "gold.conllu"), write(system))
    assert scores["LAS"] == {"precision": 0.5, "recall": 0.5, "f1": 0.5}


def test_different_texts_are_refused_with_both_places(write):
    with pytest.raises(InputError, match=r"gold\.conllu.*line 23.*but the system's ends"):
        evaluate(write(ENGLISH + FRENCH, "gold.conllu"), write(ENGLISH))


@pytest.mark.parametrize("gold", ["", conllu("1 a _ _ _ _ _ _ _ _")])
def test_gold_without_arcs_is_refused(write, gold):
    with pytest.raises(InputError, match="no gold arcs"):
        evaluate(write(gold), write(gold))
