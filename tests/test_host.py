"""A library call leaves its process as it found it."""

import gc
import io
import subprocess
import sys
import threading
from contextlib import redirect_stdout

from support import FRENCH
from threadpoolctl import threadpool_info, threadpool_limits

import spacy_arcs


def overlap(call):
    """Make two calls in two threads, so that the first to start is the first to end.

    `call` is given a function to call halfway.
    """
    first_is_in, second_is_in, first_is_out = (threading.Event() for _ in range(3))

    def first():
        call(lambda: (first_is_in.set(), second_is_in.wait(60)))
        first_is_out.set()

    thread = threading.Thread(target=first)
    thread.start()
    assert first_is_in.wait(60)
    call(lambda: (second_is_in.set(), first_is_out.wait(60)))
    thread.join()


def test_the_collector_is_put_back_by_overlapping_calls(english):
    doc, before = english("Owls hunt."), gc.get_threshold()

    def docs(halfway):
        halfway()
        yield doc

    overlap(lambda halfway: spacy_arcs.to_conllu(docs(halfway)))
    assert gc.get_threshold() == before


def test_blas_is_put_back_by_overlapping_calls(write, tmp_path):
    def parse(halfway):
        output = tmp_path / f"{threading.get_ident()}.conllu"
        spacy_arcs.parse_corpus(source, output, on_progress=lambda n_tokens: halfway())

    source = write("Owls hunt.", "in.txt")
    with threadpool_limits(2):
        before = threadpool_info()
        overlap(parse)
        assert threadpool_info() == before


def test_standard_output_keeps_its_encoding(write):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    with redirect_stdout(stream):
        spacy_arcs.convert(write(FRENCH), "-")
    assert stream.encoding == "cp1252" and stream.buffer.getvalue().decode() == FRENCH


def test_standard_output_may_take_only_text(write):
    with redirect_stdout(io.StringIO()) as stream:
        spacy_arcs.parse_corpus(write("Café", "in.txt"))
    assert "# text = Café" in stream.getvalue()


def test_logging_and_signals_are_left_alone(write, tmp_path):
    code = """
import logging, os, signal, spacy, spacy_arcs
def state():
    loggers = logging.root, logging.getLogger("spacy_arcs")
    handlers = [signal.getsignal(x) for x in (signal.SIGINT, signal.SIGTERM)]
    return [(x.level, [*x.handlers]) for x in loggers], handlers, os.environ.get("OMP_NUM_THREADS")
before = state()
spacy_arcs.parse_corpus("in.txt", "out/")
assert state() == before
"""
    write("Owls hunt.", "in.txt")
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
