"""A real Dask scheduler and real worker processes, on loopback."""

import socket
import subprocess
import sys

import pytest

from spacy_arcs import InputError
from spacy_arcs.corpus import model
from spacy_arcs.corpus.commands import extract_corpus_relations, parse_corpus

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")


def start_scheduler():
    return distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address="127.0.0.1:0"
    )


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and its workers, which are in another working directory."""
    with start_scheduler() as scheduler:
        address = scheduler.scheduler_address
        command = [sys.executable, "-m", "dask", "worker", address, "--host", "127.0.0.1"]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        folder = tmp_path_factory.mktemp("workers")
        workers = [subprocess.Popen(command, cwd=folder) for _ in range(2)]
        try:
            scheduler.wait_for_workers(2, timeout=120)
            yield address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.mark.parametrize("function", [parse_corpus, extract_corpus_relations])
def test_one_file_has_the_bytes_of_one_job(cluster, corpus, small_batches, function):
    function("in", "here")
    function("in", "there", scheduler=cluster[0])
    assert (corpus / "there").read_bytes() == (corpus / "here").read_bytes() != b""


def test_a_loaded_pipeline_goes_to_the_workers(cluster, corpus, small_batches, english):
    parse_corpus("in", "here")
    parse_corpus("in", "there", scheduler=cluster[0], model=english)
    assert (corpus / "there").read_bytes() == (corpus / "here").read_bytes() != b""


def test_a_worker_with_another_model_is_refused(cluster, corpus, monkeypatch):
    monkeypatch.setattr(model.PortableModel, "digest", "another")
    with pytest.raises(InputError, match="a worker has another"):
        parse_corpus("in", "out.conllu", scheduler=cluster[0])


def test_a_worker_killed_mid_run_changes_nothing(cluster, corpus, contents):
    address, workers = cluster
    options, at_death = {"shard_size": 0.0001, "compress": "gz"}, []

    def kill_one(n_tokens):
        if n_tokens and not at_death:
            workers[0].kill()
            at_death.append(len(list(corpus.glob("rough/*.gz"))))

    parse_corpus("in", "calm/", **options)
    parse_corpus("in", "rough/", scheduler=address, on_progress=kill_one, **options)
    assert contents(corpus / "rough") == contents(corpus / "calm")
    assert at_death[0] < len(list(corpus.glob("calm/*.gz")))


def test_a_lost_scheduler_is_one_message(corpus):
    with (
        start_scheduler() as scheduler,
        dask.config.set({"distributed.comm.timeouts.connect": "1s"}),
        pytest.raises(InputError, match="lost the Dask scheduler"),
    ):
        address = scheduler.scheduler_address
        parse_corpus("in", "out.conllu", scheduler=address, on_progress=lambda _: scheduler.close())


def test_an_unreachable_scheduler_is_one_message(corpus):
    with socket.socket() as unheard, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            parse_corpus("in", "out/", scheduler=f"127.0.0.1:{unheard.getsockname()[1]}")
    assert not (corpus / "out").exists()


def test_a_missing_extra_is_named(corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\[cluster\]"):
        parse_corpus("in", "out/", scheduler="127.0.0.1:1")
