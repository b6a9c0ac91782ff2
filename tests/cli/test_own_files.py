"""No command changes or removes a file that it was not asked to write."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import FRENCH, run

import spacy_arcs
from spacy_arcs import InputError, cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks, and makes links")

FILES = {
    "data/a.conllu": FRENCH * 2,
    "data/b.conllu": FRENCH,
    "data/deep/c.conllu": FRENCH,
    "other/kept.conllu": FRENCH,
    "other/notes.md": "Mine.",
    "other/page.html": "<p>Mine.",
    "run1/a-00000.conllu": "Mine, though it is named like a shard.",
}
SPELLINGS = {
    "relative": "{name}",
    "absolute": "{root}/{name}",
    "url": "file://{root}/{name}",
    "detour": "other/../{name}",
    "detour through nothing": "gone/../{name}",
    "linked folder": "../alias/{name}",
    "link": "../links/{name}",
    "hard link": "../twins/{name}",
}
INPUTS = ["data/a.conllu", "data/deep/c.conllu", "data"]
OUTPUTS = [*FILES, "new.conllu", "data/new.conllu", "new/", "run[1]/", "run1/", "data/", "other/"]
COMMANDS = {
    "parse": "parse {input} -o {output}",
    "relations": "relations {input} -o {output}",
    "trace": "trace {input} -o {output}",
    "convert": "convert {input} {output}",
    "evaluate": "evaluate {input} {input} --html {output}",
    "project": "project {output}",
    "train": "train {input} {output} --lang fr --training.max_steps 1",
    "parse >>": "parse {input}",
    "relations >>": "relations {input}",
    "trace >>": "trace {input}",
    "convert >>": "convert {input} -",
    "evaluate >>": "evaluate {input} {input}",
    "inspect >>": "inspect {input}",
    "/dev/stdout >>": "parse {input} -o /dev/stdout",
}


def lay_out(folder):
    root = folder / "root"
    for name, text in FILES.items():
        for top in "root", "links", "twins":
            (folder / top / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
        (folder / "links" / name).symlink_to(root / name)
        (folder / "twins" / name).hardlink_to(root / name)
    (folder / "alias").symlink_to(root)
    return root


def run_forked(arguments, root, append_to):
    """Run a command in a copy of this process, which has its libraries loaded already."""

    def command():
        os.chdir(root)
        sys.argv[1:], sys.stderr = arguments, os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
        os.dup2(os.open(append_to or os.devnull, os.O_WRONLY | os.O_APPEND | os.O_CREAT), 1)
        sys.stdout = os.fdopen(1, "w", closefd=False)
        cli.main()

    process = get_context("fork").Process(target=command)
    process.start()
    process.join(120)
    process.kill()
    return process.exitcode


@pytest.fixture(scope="module")
def warm(english, tmp_path_factory):
    """Load the compiled code once, for all the forks."""
    folder = tmp_path_factory.mktemp("warm")
    (folder / "fr_a.conllu").write_text(FRENCH * 2, "utf-8")
    spacy_arcs.train(folder / "fr_a.conllu", folder / "out", overrides={"training.max_steps": 1})
    spacy_arcs.trace(english("Il va."), english)


@settings(max_examples=int(os.environ.get("HYPOTHESIS_EXAMPLES", 120)))
@given(
    command=st.sampled_from(sorted(COMMANDS)),
    source=st.sampled_from(INPUTS),
    target=st.sampled_from(INPUTS) | st.sampled_from(OUTPUTS),
    spellings=st.tuples(*[st.sampled_from(sorted(SPELLINGS))] * 2),
)
@example("parse", "data/a.conllu", "data/a.conllu", ("url", "relative"))
@example("parse", "data", "data/deep/c.conllu", ("relative", "detour through nothing"))
@example("convert", "data/a.conllu", "data/a.conllu", ("link", "url"))
@example("parse >>", "data", "data/b.conllu", ("relative", "relative"))
@example("/dev/stdout >>", "data", "other/notes.md", ("relative", "relative"))
@example("parse", "data/a.conllu", "run[1]/", ("relative", "url"))
def test_only_the_output_changes(warm, tmp_path_factory, command, source, target, spellings):
    folder = tmp_path_factory.mktemp("case")
    root = lay_out(folder)
    names = {
        role: SPELLINGS[spelling].format(name=name, root=root)
        for role, name, spelling in zip(
            ("input", "output"), (source, target), spellings, strict=True
        )
    }
    appends = command.endswith(">>")
    append_to = root / target if appends and target in FILES else None
    status = run_forked(COMMANDS[command].format(**names).split(), root, append_to)

    is_input = Path(target).is_relative_to(source)
    for name, text in FILES.items():
        now = (root / name).read_text("utf-8")
        if name != target or is_input:
            assert now == text, name
        elif appends:
            assert now.startswith(text)
        elif status != 0:
            assert now == text
    assert not list(folder.rglob(".partial-*"))
    shutil.rmtree(folder)


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_a_name_for_standard_output_appends(write, tmp_path, warm, name):
    log, source = write("Before.\n", "log.txt"), write("Rain fell.", "a.txt")
    (tmp_path / "link").symlink_to("/dev/stdout")
    assert run_forked(["parse", str(source), "-o", name], tmp_path, log) == 0
    assert log.read_text().startswith("Before.\n# newdoc\n")


def test_standard_input_is_not_written_to(write):
    path = write("Rain fell.", "a.txt")
    with path.open() as source, path.open("a") as sink:
        command = [sys.executable, "-m", "spacy_arcs", "parse"]
        result = subprocess.run(command, stdin=source, stdout=sink, stderr=subprocess.PIPE)
    assert b"also an input" in result.stderr and path.read_text() == "Rain fell."


def test_the_model_is_an_input_too(write, tmp_path, english):
    model = shutil.copytree(english.path, tmp_path / "model")
    with pytest.raises(InputError, match="also an input"):
        spacy_arcs.parse_corpus(write("Hi", "a.txt"), model / "tokenizer", model=model)


def test_a_read_only_output_is_refused(write, english):
    source, output = write(FRENCH), write("Mine.", "out.conllu")
    output.chmod(0o444)
    for attempt in (
        lambda: spacy_arcs.parse_corpus(source, output),
        lambda: spacy_arcs.convert(source, output),
        lambda: spacy_arcs.draw(english("Hi")).to_disk(output),
    ):
        with pytest.raises(InputError, match=r"out\.conllu is read-only"):
            attempt()
    assert output.read_text() == "Mine."


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_draft(write, tmp_path, number):
    output = write("Mine.", "out.conllu")
    command = [sys.executable, "-m", "spacy_arcs", "convert", "-", output]
    with ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE))
        while process.poll() is None and not list(tmp_path.glob(".partial-*/*")):
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait() == 128 + number
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "Mine."


def test_a_url_is_not_taken_for_a_local_path(write, tmp_path):
    result = run("convert", write(FRENCH), "memory://bucket/out.conllu", cwd=tmp_path)
    assert "only shards can be written" in result.err and len(list(tmp_path.iterdir())) == 1
