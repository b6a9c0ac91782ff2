"""How long one sentence takes from a cold start, and what the plugin costs other pipelines."""

import os
import subprocess
import sys
import tempfile
import time

REPEATS = 5
PLUGIN_IMPORT = """
import time, spacy
start = time.perf_counter()
import spacy_arcs.pipeline.factories, spacy_arcs.relations.factories
print(time.perf_counter() - start)
"""


def seconds(*arguments: str, **options: object) -> float:
    start = time.perf_counter()
    command = [sys.executable, *arguments]
    subprocess.run(command, input=b"Rain fell.", capture_output=True, check=True, **options)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
        first, *later = (
            seconds("-m", "spacy_arcs", "parse", env=environment) for _ in range(REPEATS + 1)
        )
    blank = min(seconds("-c", "import spacy; spacy.blank('en')") for _ in range(REPEATS))
    command = [sys.executable, "-c", PLUGIN_IMPORT]
    plugin = min(float(subprocess.check_output(command)) for _ in range(REPEATS))
    print(f"First run {first:.1f} s, later runs {min(later):.2f} s")
    print(f"spacy.blank {blank:.2f} s, of which this plugin {1000 * plugin:.1f} ms")


if __name__ == "__main__":
    main()
