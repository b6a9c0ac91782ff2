"""Measure what a service meets: start-up, memory over time, and the largest text.

python benchmarks/service.py [--no-zone]
"""

import argparse
import random
import resource
import string
import time
from contextlib import nullcontext

import spacy_arcs

N_REQUESTS = 10_000
NAMES_PER_REQUEST = 10


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def new_request(rng):
    """Make a text of 70 words, of which ten have never been seen."""
    names = ["".join(rng.choices(string.ascii_lowercase, k=9)) for _ in range(NAMES_PER_REQUEST)]
    return " ".join(f"The firm bought {name.title()} last year." for name in names)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--no-zone", action="store_true", help="use no memory zone")
    arguments = options.parse_args()
    rng = random.Random(0)

    began = time.process_time()
    nlp = spacy_arcs.load()
    print(f"loading: {time.process_time() - began:.2f} s")
    for name in "first", "second":
        began = time.process_time()
        nlp(new_request(rng))
        print(f"the {name} call: {1000 * (time.process_time() - began):.1f} ms")

    zone = nullcontext if arguments.no_zone else nlp.memory_zone
    began = time.process_time()
    for number in range(1, N_REQUESTS + 1):
        with zone():
            nlp(new_request(rng))
        if number in (1, N_REQUESTS // 2, N_REQUESTS):
            seconds = time.process_time() - began
            print(f"{number:,} requests: {seconds:.1f} s, peak {peak_megabytes()} MB")

    text = " ".join(new_request(rng) for _ in range(3000))[: nlp.max_length]
    began = time.process_time()
    nlp(text)
    seconds = time.process_time() - began
    print(f"{len(text):,} characters: {seconds:.1f} s, peak {peak_megabytes()} MB")


if __name__ == "__main__":
    main()
