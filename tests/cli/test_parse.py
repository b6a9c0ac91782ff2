import gzip
import json
import os
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin
from support import ENGLISH, run

from spacy_arcs import InputError, files, parse_corpus
from spacy_arcs.corpus import parsing, passages
from spacy_arcs.treebank.reader import read_sentences

TEXT = "Owls hunt at night. Mice\nhide.\n\n\nRain fell\n"
COMMAND = [sys.executable, "-m", "spacy_arcs", "parse"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX pipes or terminals")


def texts(output):
    return [line[9:] for line in output.split("\n") if line.startswith("# text = ")]


def parse(nlp, path, input_format=None):
    output = path.with_name("parsed.conllu")
    parse_corpus(path, output, model=nlp, input_format=input_format)
    return output.read_text("utf-8")


def test_text_from_standard_input(english):
    result = run("parse", stdin="\ufeff" + TEXT.replace("\n", "\r\n"))
    assert texts(result.out) == ["Owls hunt at night.", "Mice hide.", "Rain fell"]
    assert result.out.count("# newpar") == 2 and "# sent_id = 3\n" in result.out
    assert "2\thunt\t" in result.out and result.returncode == 0


def test_output_is_utf_8_in_any_locale():
    environment = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    assert texts(run("parse", stdin="猫 🦉", env=environment).out) == ["猫 🦉"]


def test_the_output_format_follows_its_name(write, tmp_path):
    path = write(TEXT, "my text.txt")
    for name in "out.jsonl.gz", "out.spacy":
        assert run("parse", path, "-o", tmp_path / name).out == ""
    lines = gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).splitlines()
    last = json.loads(lines[-1])
    assert last["text"] == "Rain fell" and [word["head"] for word in last["words"]] == [2, 0]
    docs = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    assert "".join(doc.text for doc in docs) == TEXT


def test_lines_are_sentences(english, write):
    output = parse(english, write("It rained. We left.\n\n  Yes\nno", "in.txt"), "lines")
    assert texts(output) == ["It rained. We left.", "Yes", "no"]


def test_conllu_keeps_what_is_not_predicted_and_hides_the_rest(english, write):
    wrong = (
        ENGLISH.replace("NOUN\tNNS", "X\tGOLD")
        .replace("4\tnsubj\t", "2\tgold\t")
        .replace("4:nsubj", "2:gold")
    )
    first, _ = read_sentences(write(parse(english, write(wrong))))
    assert first.comments == ENGLISH.split("\n")[:4]
    assert first.rows[0] == [
        "1",
        "Owls",
        "owl",
        "NOUN",
        "NNS",
        "Number=Plur",
        "4",
        "nsubj",
        "4:nsubj",
        "_",
    ]
    assert first.rows[1][:2] == ["2-3", "don't"] and first.rows[4][9] == "SpaceAfter=No"
    unchanged, _ = read_sentences(write(parse(english, write(ENGLISH))))
    assert unchanged.rows[0][8] == "4:nsubj"


def test_conllu_is_not_taken_for_text(english, write):
    with pytest.raises(InputError, match="--from conllu"):
        parse(english, write(ENGLISH, "treebank.txt"))


@pytest.mark.parametrize("unit", ["Owls hunt. ", "owls\n", "x", " "])
def test_a_paragraph_of_any_length_is_cut_without_loss(write, monkeypatch, unit):
    monkeypatch.setattr(passages, "MAX_PASSAGE", 50)
    text = unit * 200 + "end\n\nNext"
    found = list(passages.read_paragraphs(write(text, "in.txt"), "utf-8"))
    assert "".join(passage.text for passage in found) == text
    assert max(len(passage.text) for passage in found) <= 50
    assert all(passage.text.endswith(unit) for passage in found[:-2])
    assert sum(opens for text, opens, *_ in found if text.strip()) == 2


def test_a_line_that_is_too_long_is_skipped_whole(write, monkeypatch):
    monkeypatch.setattr(files.read, "MAX_LINE_LENGTH", 10)
    path, faults = write(b"Yes\n" + b"x" * 25 + b"\nNo\n\xe9", "in.txt"), []
    found = passages.read_sentence_lines(path, "utf-8", on_fault=faults.append)
    assert [passage.text for passage in found] == ["Yes ", "No "]
    assert "line 2: the line is over" in str(faults[0]) and "line 4: byte" in str(faults[1])


def test_the_vocabulary_stops_growing(english, write, monkeypatch):
    path = write("".join(f"Order {n} shipped.\n\n" for n in range(7000, 7050)), "in.txt")
    monkeypatch.setattr(parsing, "_VOCABULARY_LIMIT", 0)
    size = len(english.vocab.strings)
    assert len(texts(parse(english, path))) == 50
    assert len(english.vocab.strings) < size + 10


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.txt"], "gone.txt: cannot be read"),
        (["latin.txt"], "latin.txt, line 2: byte 0xE9"),
        (["good.txt", "--from", "conllu"], "good.txt, line 1"),
        (["good.txt", "--model", "nowhere"], "cannot load the pipeline 'nowhere'"),
        (["good.txt", "--model", "blank:en"], "has no parser"),
        (["old.conllu"], "also an input"),
    ],
)
def test_a_failure_is_one_message_and_spares_the_old_output(write, tmp_path, arguments, message):
    write(TEXT, "good.txt"), write(b"ok\ncaf\xe9", "latin.txt")
    old = write(ENGLISH, "old.conllu")
    result = run("parse", *arguments, "-o", "old.conllu", cwd=tmp_path)
    assert result.returncode == 1 and message in result.err and "Traceback" not in result.err
    assert old.read_text() == ENGLISH and len(list(tmp_path.iterdir())) == 3


def test_skip_bad_counts_what_it_skips():
    result = run("parse", "--from", "conllu", "--skip-bad", stdin=ENGLISH + "1\tbad\n\n" + ENGLISH)
    assert len(texts(result.out)) == 4 and "Skipped 1 faulty sentence." in result.err


@posix_only
def test_it_answers_before_its_input_ends_and_fails_quietly_on_a_closed_pipe():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(COMMAND, **pipes) as process:
        process.stdin.write(b"Rain fell.\n\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"# newdoc\n"
        process.stdout.close()
        process.stdin.write(b"Owls hunt.\n\n" * 1000)
        process.stdin.close()
        assert b"Error" not in process.stderr.read() and process.wait() == 1


@posix_only
def test_progress_shows_on_a_terminal_only(write):
    import termios

    path = write(TEXT, "in.txt")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run([*COMMAND, path], stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.set_blocking(screen, False)
    assert b"tokens/s" in os.read(screen, 10_000)
    assert "tokens" not in run("parse", path).err
