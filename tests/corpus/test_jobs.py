"""Several processes give the bytes of one, whatever becomes of them."""

import json
import multiprocessing
import operator
import os
import signal
import subprocess
import sys

import psutil
import pytest
import spacy
from support import ENGLISH, FRENCH, START_METHODS, run
from threadpoolctl import threadpool_info, threadpool_limits

import spacy_arcs
from spacy_arcs import InputError
from spacy_arcs.corpus.commands import extract_corpus_relations, parse_corpus
from spacy_arcs.corpus.workers import processes

pytestmark = pytest.mark.usefixtures("small_batches")


@pytest.mark.parametrize(
    ("function", "name", "options"),
    [
        (parse_corpus, "conllu.gz", {"enhanced": True, "confidence": True}),
        (parse_corpus, "jsonl", {"k_best": 2}),
        (parse_corpus, "conllu", {"keep_arcs": True}),
        (parse_corpus, "spacy", {}),
        (parse_corpus, "html", {}),
        (extract_corpus_relations, "jsonl.xz", {"predicates": ["buy", "sell"]}),
    ],
)
def test_the_bytes_are_those_of_one_job(corpus, write, function, name, options):
    write((ENGLISH + "1\tbad\n\n" + FRENCH.replace("= port", "= 1")) * 4, "in/ab.conllu")
    faults = {1: [], 2: []}
    for jobs, found in faults.items():
        source = "in/ab.conllu" if "keep_arcs" in options else "in"
        function(source, f"{jobs}.{name}", jobs=jobs, on_fault=found.append, **options)
    assert (corpus / f"1.{name}").read_bytes() == (corpus / f"2.{name}").read_bytes()
    assert [*map(str, faults[1])] == [*map(str, faults[2])] and len(faults[1]) == 4
    assert not multiprocessing.active_children()


def test_a_pipe_gives_the_bytes_of_a_file(corpus, write):
    path = write("Owls hunt at night. Mice hide.\n\n\n" * 4000, "long.txt")
    piped = run("parse", "--jobs", "2", stdin=path.read_bytes())
    assert piped.out == run("parse", path).out and "# sent_id = 8000\n" in piped.out


def test_what_precedes_a_fault_is_printed(corpus, write, capfd):
    write(b"caf\xe9", "in/c.txt")
    printed = []
    for jobs in 1, 2:
        with pytest.raises(InputError, match=r"c\.txt, line 1"):
            parse_corpus("in", jobs=jobs)
        printed.append(capfd.readouterr().out)
    assert printed[0] == printed[1] != ""


def test_a_killed_worker_changes_nothing(corpus, caplog):
    victims = []

    def kill_one(n_tokens):
        if n_tokens and not victims:
            victims.append(multiprocessing.active_children()[0])
            victims[0].kill()

    parse_corpus("in", "calm.conllu")
    parse_corpus("in", "rough.conllu", jobs=2, on_progress=kill_one)
    assert (corpus / "calm.conllu").read_bytes() == (corpus / "rough.conllu").read_bytes()
    assert "A worker died" in caplog.text


def test_a_task_that_kills_every_worker_ends_the_run():
    with (
        processes.local_workers(os._exit, 1) as workers,
        pytest.raises(InputError, match="in turn died"),
    ):
        list(workers.map(operator.call, [1]))


def blas_threads(shared, item):
    return {pool["num_threads"] for pool in threadpool_info()}


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker has this module")
def test_workers_use_one_thread():
    with threadpool_limits(2), processes.local_workers(None, 1) as workers:
        assert list(workers.map(blas_threads, [0])) == [{1}]


def test_spawned_workers_use_one_thread(monkeypatch):
    monkeypatch.setattr(processes, "_START_METHOD", "spawn")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    code = "__import__('numpy') and __import__('threadpoolctl').threadpool_info()"
    with processes.local_workers(eval, 1) as workers:
        (pools,) = workers.map(operator.call, [code])
    assert {pool["num_threads"] for pool in pools} == {1}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pod/cpu.max": "150000 100000", "pod/box/cpu.max": "max 100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_containers_quota_limits_the_cores(write, tmp_path, monkeypatch, files, expected):
    from spacy_arcs.corpus.workers import cores

    for name, text in files.items():
        write(text, name)
    monkeypatch.setattr(cores, "_CGROUPS", tmp_path)
    monkeypatch.setattr(cores, "_MEMBERSHIP", write("0::/pod/box\n", "membership"))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert cores.count_cores() == expected


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")
@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_it_answers_a_slow_writer_and_leaves_no_workers_behind(stop):
    command = [sys.executable, "-m", "spacy_arcs", "parse", "--jobs", "2"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        process.stdin.write(b"Rain fell.\n\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"# newdoc\n"
        assert len(psutil.Process(process.pid).children()) >= 2
        os.killpg(process.pid, signal.SIGINT) if stop == "ctrl-c" else process.kill()
        # The workers hold this pipe too, so it ends only when they all have.
        assert b"Traceback" not in process.stderr.read() and process.wait() != 0


def test_one_job_imports_nothing_for_the_others(corpus):
    code = """
import sys
from spacy_arcs.corpus.commands import parse_corpus
parse_corpus("in", "out.conllu")
assert not {"distributed", "fsspec", "spacy_arcs.render"} & {*sys.modules}
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"jobs": -2}, "--jobs should be"),
        ({"jobs": 2, "scheduler": "127.0.0.1:1"}, "does not go with"),
        ({"compress": "gz"}, "are for shards"),
        ({"shard_size": 0}, "--shard-size should be"),
    ],
)
def test_bad_options_are_named(corpus, options, message):
    with pytest.raises(InputError, match=message):
        parse_corpus("in", "out.conllu", **options)


def changed_pipeline():
    nlp = spacy_arcs.load()
    nlp.tokenizer.add_special_case("owls", ["ow", "ls"])
    return nlp


@pytest.mark.parametrize("method", START_METHODS)
def test_a_loaded_pipeline_serves_as_it_is_now(corpus, monkeypatch, method):
    monkeypatch.setattr(processes, "_START_METHOD", method)
    for jobs in 1, 2:
        parse_corpus("in", f"{jobs}.conllu", model=changed_pipeline(), jobs=jobs)
    assert (corpus / "1.conllu").read_text("utf-8") == (corpus / "2.conllu").read_text("utf-8")
    assert "\tow\t" in (corpus / "2.conllu").read_text("utf-8")


def test_shards_are_made_again_when_a_loaded_pipeline_has_changed(corpus, english):
    def n_tokens(nlp):
        counts = []
        parse_corpus("in", "out/", model=nlp, on_progress=counts.append)
        return sum(counts)

    assert n_tokens(english) > 0 == n_tokens(english)
    nlp = changed_pipeline()
    assert n_tokens(nlp) > 0 == n_tokens(nlp)
    nlp.get_pipe("arc_parser").beam_width = 2
    assert n_tokens(nlp) > 0


@pytest.mark.parametrize("options", [{}, {"k_best": 2, "confidence": True}])
def test_a_later_component_changes_only_what_it_sets(corpus, write, options):
    """With one, the parse goes by way of the Docs. With none, it is written straight out."""
    write(ENGLISH, "in/c.conllu")
    nlp = spacy_arcs.load()
    parse_corpus("in", "straight.conllu", model=nlp, **options)
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": "owls"}]], {"LEMMA": "strix"})
    parse_corpus("in", "ruled.conllu", model=nlp, **options)
    straight, ruled = ((corpus / f"{x}.conllu").read_text("utf-8") for x in ("straight", "ruled"))
    assert ruled == straight.replace("\towls\towl\t", "\towls\tstrix\t") != straight


def test_texts_in_memory(corpus, write, english):
    texts = ["Owls hunt.\n\nMice hide.", "", "Veltrix bought Quorna."]
    parse_corpus(texts=iter(texts), output="out.conllu", model=english, jobs=2)
    written = (corpus / "out.conllu").read_text("utf-8")
    assert (written.count("# newdoc\n"), written.count("# newpar")) == (2, 3)
    assert "# sent_id = 3\n# text = Veltrix" in written

    lines = (json.dumps({"id": number, "text": text}) for number, text in enumerate(texts))
    parse_corpus(write("\n".join(lines), "texts.jsonl"), "from-file.conllu")
    parse_corpus(texts=enumerate(texts), output="out.conllu")
    assert (corpus / "out.conllu").read_bytes() == (corpus / "from-file.conllu").read_bytes()
    extract_corpus_relations(texts=enumerate(texts), output="out.jsonl", predicates=["buy"])
    assert json.loads((corpus / "out.jsonl").read_text())["id"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either the names of inputs, or texts"),
        ({"inputs": "in", "texts": ["Hi"]}, "either the names of inputs, or texts"),
        ({"texts": ["Hi", None]}, "the texts, line 2: expected a string"),
        ({"texts": ["Hi"], "output": "out/"}, "shards are made from files"),
        ({"texts": ["Hi"], "model": spacy.blank("en")}, "has no parser"),
    ],
)
def test_bad_texts_and_pipelines_are_named(corpus, arguments, message):
    with pytest.raises(InputError, match=message):
        parse_corpus(**arguments)
