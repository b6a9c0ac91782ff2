"""The baseline: spaCy's `tok2vec` and `parser` from its stock efficiency config."""

from collections.abc import Iterator
from contextlib import contextmanager

from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import NumpyOps, get_current_ops, set_current_ops


def untrained_baseline(lang: str) -> Language:
    config = init_config(lang=lang, pipeline=["parser"], optimize="efficiency")
    return load_model_from_config(config, auto_fill=True)


@contextmanager
def using_blis(use_blis: bool) -> Iterator[None]:
    """Pipelines made inside multiply with BLIS, as spaCy ships, or else with NumPy's BLAS."""
    previous = get_current_ops()
    set_current_ops(NumpyOps(use_blis=use_blis))
    try:
        yield
    finally:
        set_current_ops(previous)
