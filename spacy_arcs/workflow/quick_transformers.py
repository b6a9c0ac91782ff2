"""Making a pipeline's transformers label quickly on a CPU. They can then no longer be trained."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from thinc.compat import torch

from ..training.devices import has_bfloat16, torch_modules

_PACKAGES = ("transformers", "curated_transformers")
# With fewer, the matrix products are slow. With more, the lengths in a group differ more.
_PIECES_AT_ONCE = 768


def quicken_transformers(nlp: Language) -> None:
    """Spare the transformers their padding, and use bfloat16 if the CPU is built for it."""
    for module in torch_modules(nlp):
        package = type(module).__module__.partition(".")[0]
        if package in _PACKAGES and has_bfloat16():
            _multiply_in_bfloat16(module)
        if package == "transformers":
            module.forward = partial(_forward_by_length, module.forward)


def _multiply_in_bfloat16(module: Any) -> None:
    """Cast the dense layers once. Autocast would do so at each call, or keep both copies."""
    for layer in module.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.bfloat16()
            layer.register_forward_pre_hook(lambda layer, inputs: inputs[0].bfloat16())
            layer.register_forward_hook(lambda layer, inputs, output: output.float())


def _forward_by_length(forward: Callable[..., Any], **inputs: Any) -> Any:
    """Run rows of like length together, each group with only the columns that it needs."""
    from transformers.modeling_outputs import BaseModelOutput

    mask = inputs["attention_mask"]
    # A row's length is the place of its last piece, which holds for padding on either side.
    lengths = (mask * torch.arange(1, mask.shape[1] + 1)).amax(dim=1)
    waiting = lengths.argsort(descending=True, stable=True)
    states = None
    while len(waiting):
        length = int(lengths[waiting[0]])
        n_rows = max(1, _PIECES_AT_ONCE // length)
        rows, waiting = waiting[:n_rows], waiting[n_rows:]
        output = forward(**{name: array[rows, :length] for name, array in inputs.items()})
        if states is None:
            states = torch.zeros(*mask.shape, output.last_hidden_state.shape[-1])
        states[rows, :length] = output.last_hidden_state
    return BaseModelOutput(last_hidden_state=states)
