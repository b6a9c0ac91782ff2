"""A folder of shards never loses the results of other work, on a disk or in a bucket."""

import gzip
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import fsspec
import pytest
from support import run

from spacy_arcs import InputError, extract_corpus_relations, parse_corpus


@pytest.fixture(scope="module")
def s3_address():
    """A mock of S3 on the loopback address."""
    pytest.importorskip("s3fs")
    server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


@pytest.fixture
def s3(s3_address, monkeypatch, tmp_path):
    settings = {
        "AWS_ENDPOINT_URL": s3_address,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        # With no credentials, the client would look for them on the network, and in these files.
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "none"),
        "AWS_CONFIG_FILE": str(tmp_path / "none"),
        "no_proxy": "127.0.0.1",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    system = fsspec.filesystem("s3", skip_instance_cache=True, use_listings_cache=False)
    system.makedirs("bkt", exist_ok=True)
    return system


@pytest.mark.parametrize(
    ("function", "options"),
    [(extract_corpus_relations, {}), (parse_corpus, {"output_format": "conllu"})],
)
def test_another_command_or_format_is_refused(corpus, contents, function, options):
    parse_corpus("in", "out/", output_format="jsonl")
    before = contents(corpus / "out")
    with pytest.raises(InputError, match="holds the shards of `parse --to jsonl`"):
        function("in", "out/", **options)
    assert contents(corpus / "out") == before


def test_another_input_of_the_same_name_is_refused(corpus, write, contents):
    parse_corpus(write("One.", "2023/news.txt"), "out/")
    before = contents(corpus / "out")
    with pytest.raises(InputError, match="shards of another input"):
        parse_corpus(write("Two.", "2024/news.txt"), "out/")
    assert contents(corpus / "out") == before


def test_a_users_file_among_the_shards_is_kept(corpus, write):
    parse_corpus("in/a.txt", "out/")
    mine = write("Mine.", "out/b-00000.conllu")
    with pytest.raises(InputError, match="which is not a shard"):
        parse_corpus("in", "out/")
    assert mine.read_text() == "Mine."


def test_of_two_runs_at_once_the_earlier_gives_way(corpus, contents):
    def start_another(n_tokens):
        if n_tokens:
            parse_corpus("in", "out/", confidence=True)

    with pytest.raises(InputError, match="another run has taken over"):
        parse_corpus("in", "out/", on_progress=start_another)
    parse_corpus("in", "alone/", confidence=True)
    assert contents(corpus / "out") == contents(corpus / "alone")


@pytest.mark.parametrize("top", ["memory://patterns", "s3://bkt/patterns", "file://{}/patterns"])
def test_a_path_is_never_a_pattern(corpus, request, top):
    if top.startswith("s3"):
        request.getfixturevalue("s3")
    top = top.format(corpus)
    system, root = fsspec.url_to_fs(top)

    def files(folder):
        system.invalidate_cache()
        found = system.find(f"{root}/{folder}")
        return {name.rpartition(folder)[2]: system.cat_file(name) for name in found}

    parse_corpus("in/a.txt", f"{top}/run1/")
    before = files("run1")
    for folder in "run[1]", "run*":
        parse_corpus("in/a.txt", f"{top}/{folder}/")
        assert files("run1") == before == files(folder)


def test_a_misspelt_bucket_is_not_created(corpus, s3):
    with pytest.raises(InputError, match="s3://bkd/out: cannot be written"):
        parse_corpus("in", "s3://bkd/out/")
    assert not s3.exists("bkd")


def test_a_folder_made_by_the_console_is_empty(corpus, s3):
    for key in "in/", "out/":
        s3.call_s3("put_object", Bucket="bkt", Key=f"console/{key}", Body=b"")
    s3.pipe_file("bkt/console/in/2024/a.txt", b"Owls hunt.")
    parse_corpus("s3://bkt/console/in", "s3://bkt/console/out/")
    assert s3.cat_file("bkt/console/out/_SUCCESS") == b"a-00000.conllu\n"


@pytest.mark.parametrize("arguments", [["s3://bkt/a.txt"], ["in", "-o", "s3://bkt/out/"]])
def test_missing_credentials_are_one_message(corpus, s3, monkeypatch, arguments):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID"), monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    result = run("parse", *arguments)
    assert result.returncode == 1 and result.err.count("\n") == 1
    assert "s3://bkt/" in result.err and "credentials" in result.err


def test_a_signed_url_is_read_and_its_signature_is_not_repeated(corpus, write, monkeypatch):
    pytest.importorskip("aiohttp")
    write(gzip.compress(b"Veltrix bought Quorna."), "site/x.txt.gz")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=corpus / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/x.txt.gz"
        extract_corpus_relations(f"{url}?sig=se/cret", "out.jsonl")
        with pytest.raises(InputError, match=r"y\.txt\.gz: cannot be read: no such file$"):
            parse_corpus(f"{url.replace('x.txt', 'y.txt')}?sig=secret", "out.conllu")
        server.shutdown()
    relation = json.loads((corpus / "out.jsonl").read_text())
    assert (relation["object"], relation["file"]) == ("Quorna", url)
