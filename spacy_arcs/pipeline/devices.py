"""Where, and in what precision, a transformer runs. Our own layers always run on the CPU."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from thinc.api import Config, prefer_gpu

from ..errors import InputError

logger = logging.getLogger("spacy_arcs")


def choose_device(config: Config, gpu_id: int) -> int:
    """Activate the GPU if the config can use one. Returns its id, or -1 for the CPU."""
    if not _has_transformer(config):
        if gpu_id >= 0:
            logger.warning("This config has nothing that a GPU would speed up: using the CPU.")
        return -1
    if find_spec("spacy_transformers") is None:
        raise InputError('this config needs an extra: run pip install ".[transformers]" in a clone')
    if gpu_id >= 0 and not prefer_gpu(gpu_id):
        raise InputError(f"cannot use GPU {gpu_id}: it needs a CUDA build of torch, and CuPy")
    return gpu_id


@contextmanager
def mixed_precision(config: Config) -> Iterator[None]:
    """Train a transformer in bfloat16 on a CPU that is built for it, which is much faster."""
    if not _has_transformer(config):
        yield
        return
    import torch

    def to_float32(module: Any, inputs: Any, output: Any) -> None:
        """NumPy has no bfloat16."""
        for key, value in list(output.items()) if isinstance(output, dict) else ():
            if isinstance(value, torch.Tensor):
                output[key] = value.float()

    native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    with (
        torch.autocast("cpu", torch.bfloat16, enabled=native, cache_enabled=False),
        torch.nn.modules.module.register_module_forward_hook(to_float32),
    ):
        yield


def _has_transformer(config: Config) -> bool:
    return "spacy-transformers." in config.to_str(interpolate=False)
