"""Muon (Jordan and others, 2024), which needs far fewer steps than Adam. Torch's own takes no convolutions."""

from collections.abc import Iterable

import torch
from torch import Tensor


class Muon(torch.optim.Optimizer):
    """Steps along the momentum with its singular values made equal. For the weights of hidden layers."""

    def __init__(self, weights: Iterable[Tensor], lr: float) -> None:
        super().__init__(weights, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.07)
                direction = _orthogonal(weight.grad.lerp(momentum, 0.93).reshape(len(weight), -1))
                weight.mul_(1 - 0.02 * group["lr"]).sub_(direction.view(weight.shape), alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """By Newton-Schulz iteration on the small Gram matrix."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-12)
    gram = matrix @ matrix.T
    whole = identity = torch.eye(len(gram))
    for _ in range(5):
        factor = 3.4445 * identity - 4.775 * gram + 2.0315 * gram @ gram
        whole, gram = factor @ whole, factor @ gram @ factor
    return whole @ matrix
