"""Where, and in what precision, a transformer runs. Our own layers always run on the CPU."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any

from spacy.language import Language
from thinc.api import Config, Model, PyTorchShim, prefer_gpu

from ..errors import InputError

logger = logging.getLogger("spacy_arcs")


def choose_device(config: Config, gpu_id: int) -> int:
    """Activate the GPU if the config can use one. Return its id, or -1 for the CPU."""
    if not has_transformer(config):
        if gpu_id >= 0:
            logger.warning("This config has nothing that a GPU would speed up: using the CPU.")
        return -1
    if find_spec("spacy_transformers") is None:
        raise InputError('this config needs an extra: run pip install ".[transformers]" in a clone')
    if gpu_id >= 0 and not prefer_gpu(gpu_id):
        raise InputError(f"cannot use GPU {gpu_id}: it needs a CUDA build of torch, and CuPy")
    return gpu_id


@contextmanager
def mixed_precision(nlp: Language) -> Iterator[None]:
    """Train a transformer in bfloat16 on a CPU that is built for it, which is much faster."""
    if not has_transformer(nlp.config):
        yield
        return
    import torch

    def to_float32(module: Any, inputs: Any, output: Any) -> None:
        """Convert a module's output, since NumPy has no bfloat16."""
        if isinstance(output, dict):
            for key, value in list(output.items()):
                if isinstance(value, torch.Tensor):
                    output[key] = value.float()

    with ExitStack() as stack:
        stack.enter_context(
            torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(), cache_enabled=False)
        )
        for module in torch_modules(nlp):
            stack.enter_context(module.register_forward_hook(to_float32))
        yield


def has_bfloat16() -> bool:
    """Say whether the CPU multiplies in bfloat16. Others emulate that, far slower than floats."""
    import torch

    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


def layers_of(nlp: Language) -> list[Model]:
    layers: list[Model] = []
    for _, component in nlp.components:
        model = getattr(component, "model", None)
        if isinstance(model, Model):
            layers += model.walk()
    return layers


def torch_modules(nlp: Language) -> list[Any]:
    shims = [shim for layer in layers_of(nlp) for shim in layer.shims]
    return [shim._model for shim in shims if isinstance(shim, PyTorchShim)]


def has_transformer(config: Config) -> bool:
    return "spacy-transformers." in config.to_str(interpolate=False)
