"""Adam in one fused call, which touches only the rows of a word table that the batch used."""

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

_LARGEST_GRADIENT_NORM = 5.0
_PRETRAINED = "embedder.transformer."  # how the names of a transformer's parameters start


class Adam:
    """torch's SparseAdam sorts its rows at every step, and waits for the device to do so."""

    def __init__(self, network: nn.Module) -> None:
        self.parameters = dict(network.named_parameters())
        self.state: dict[str, Tensor] = {}
        for name, parameter in self.parameters.items():
            self.state[f"mean.{name}"] = torch.zeros_like(parameter)
            self.state[f"square.{name}"] = torch.zeros_like(parameter)
            self.state[f"steps.{name}"] = parameter.new_zeros(())

    @torch.no_grad()
    def step(self, rate: float, pretrained_rate: float) -> None:
        """Clip the gradients, update, and clear them. A sparse gradient must not repeat a row."""
        groups: dict[float, list[tuple[Tensor, ...]]] = {}
        taken: list[tuple[Tensor, Tensor, Tensor]] = []
        for name, parameter in self.parameters.items():
            gradient, parameter.grad = parameter.grad, None
            if gradient is None:
                continue
            tensors = [parameter, self.state[f"mean.{name}"], self.state[f"square.{name}"]]
            if gradient.is_sparse:
                rows, gradient = gradient._indices()[0], gradient._values().contiguous()
                tables, tensors = tensors, [table.index_select(0, rows) for table in tensors]
                taken += zip(tables, [rows] * 3, tensors, strict=True)
            group = groups.setdefault(pretrained_rate if name.startswith(_PRETRAINED) else rate, [])
            group.append((gradient, *tensors, self.state[f"steps.{name}"]))

        norm = nn.utils.get_total_norm([entry[0] for group in groups.values() for entry in group])
        excess = (norm / _LARGEST_GRADIENT_NORM).clamp(min=1)
        for group_rate, group in groups.items():
            gradients, values, means, squares, steps = map(list, zip(*group, strict=True))
            torch._foreach_div_(gradients, excess)
            adam(
                values, gradients, means, squares, [], steps,
                fused=True, lr=group_rate, beta1=0.9, beta2=0.999, eps=1e-8,
                weight_decay=0, amsgrad=False, maximize=False,
            )  # fmt: skip
        for table, rows, updated in taken:
            table.index_copy_(0, rows, updated)
