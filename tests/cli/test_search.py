import json

import conllu
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from support import FRENCH, fit, make_examples, run, small_pipeline
from support import conllu as table

from spacy_arcs.doc import user_data

TELESCOPE = "I saw the star with the telescope"
PARTIAL = table("""
    1 I         _   _    _ _ _ _         _ _
    2 saw       saw VERB _ _ _ _         _ Gloss=cut
    3 the       _   _    _ _ _ det:rare  _ _
    4 star      _   _    _ _ _ _         _ _
    5 with      _   _    _ _ _ _         _ _
    6 the       _   _    _ _ _ _         _ _
    7 telescope _   _    _ _ 4 _         _ _
""")


def test_k_best_with_confidence():
    result = run("parse", "--k-best", 3, "--confidence", stdin=f"{TELESCOPE}\n\nYes")
    sentences = conllu.parse(result.out)
    assert [s.metadata["sent_id"] for s in sentences] == ["1", "1-rank2", "1-rank3", "2"]
    assert [s.metadata["rank"] for s in sentences] == ["1", "2", "3", "1"]
    assert {s[-1]["deprel"] for s in sentences[:2]} == {"obl", "nmod"}
    assert all(0 <= float(word["misc"]["ArcConfidence"]) <= 1 for s in sentences for word in s)
    assert result.out.count("# newdoc") == 1
    lines = run("parse", "--k-best", 3, "--to", "jsonl", stdin=TELESCOPE).out.splitlines()
    expected = [float(s.metadata["probability"]) for s in sentences[:3]]
    assert [json.loads(line)["probability"] for line in lines] == expected


def test_keep_arcs_completes_a_file(write):
    result = run("parse", write(PARTIAL + FRENCH), "--keep-arcs", "--beam-width", 2)
    first = conllu.parse(result.out)[0]
    assert [word["head"] for word in first] == [2, 0, 4, 2, 7, 7, 4]
    assert (first[2]["deprel"], first[6]["deprel"]) == ("det:rare", "nmod")
    assert (first[1]["lemma"], first[1]["misc"], first[3]["upos"]) == (
        "saw",
        {"Gloss": "cut"},
        "NOUN",
    )
    for kept, given in zip(conllu.parse(result.out)[1:], conllu.parse(FRENCH), strict=True):
        assert [word | {"xpos": None} for word in kept] == list(given)


def test_a_sentence_that_cannot_be_completed_is_named_or_skipped(write, tmp_path):
    nlp = small_pipeline(swap=False)
    fit(nlp, make_examples(nlp.vocab), steps=1).to_disk(tmp_path / "model")
    crossing = PARTIAL.replace("with\t_\t_\t_\t_\t_", "with\t_\t_\t_\t_\t2")
    arguments = "parse", write(PARTIAL + crossing + PARTIAL), "--keep-arcs", "--model"
    result = run(*arguments, tmp_path / "model")
    assert result.returncode and 'sample.conllu, line 9: in "I saw the' in result.err
    assert "these constraints need crossing arcs" in result.err
    result = run(*arguments, tmp_path / "model", "--skip-bad")
    assert len(conllu.parse(result.out)) == 2 and "Skipped 1 faulty" in result.err


def test_trace(write):
    lines = run("trace", "--system", "arc-standard", stdin="Alice saw Bob").out.splitlines()
    actions = "shift shift leftArc-nsubj shift rightArc-obj rightArc-root"
    assert [line.split()[-1] for line in lines[2:8]] == actions.split()
    gold, _, predicted = run("trace", write(FRENCH + PARTIAL)).out.strip().split("\n\n")
    assert "port → le" in gold and "probability" not in gold and "probability" in predicted
    assert "choose from" in run("trace", "--system", "arc-lazy", stdin="Hi").err


def test_pages(tmp_path):
    for command in "parse", "trace":
        assert run(command, "-o", tmp_path / "page.html", stdin="<i> is a tag").returncode == 0
        page = (tmp_path / "page.html").read_text("utf-8")
        assert "<svg" in page and "&lt;" in page and "<i>" not in page


def test_keep_arcs_respects_all_else_that_is_filled_in(write, tmp_path):
    given = table("""
        # rank = 2
        1   I     _ PRN  _ _ 2 nsubj 2:nsubj _
        2   saw   _ NOUN _ _ 0 root  0:root  _
        2.1 saw   _ _    _ _ _ _     2:conj  _
        3   stars _ _    _ _ 2 _     2:obj   _
    """)
    (sentence,) = conllu.parse(run("parse", write(given), "--keep-arcs").out)
    assert [word["upos"] for word in sentence] == ["PRN", "NOUN", "_", "NOUN"]
    assert (sentence[1]["lemma"], sentence[1]["xpos"], sentence[3]["deprel"]) == (
        "saw",
        "NN",
        "obj",
    )
    assert all(word["deps"] for word in sentence) and "rank" not in sentence.metadata
    run("parse", write(given), "--keep-arcs", "-o", tmp_path / "docs.spacy")
    (doc,) = DocBin().from_disk(tmp_path / "docs.spacy").get_docs(Vocab())
    assert not user_data.has(doc, user_data.CONSTRAINTS)
    assert (
        "story.txt: --keep-arcs needs" in run("parse", write("Hi", "story.txt"), "--keep-arcs").err
    )


def test_trace_names_or_skips_a_sentence_that_is_too_long(write):
    path = write(PARTIAL + "".join(f"{i + 1} w _ _ _ _ {i} dep _ _\n" for i in range(1025)))
    assert "sample.conllu, line 9:" in run("trace", path).err
    result = run("trace", path, "--skip-bad")
    assert result.returncode == 0 and result.out.count("# arc-hybrid") == 1
