"""Seconds per Adam step of an injective network on 1,000 points with MSE loss.

`groups` = 0 is the tanh network. Otherwise each activation is a groups x groups smooth
min-max network with a skip connection. Weights are plain matrices, the peers' cheapest form.
"""

from collections.abc import Callable
from types import ModuleType

import numpy as np
from timing import Tensor, best_seconds

POINTS = 1000


def problem(layers: int, groups: int) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
    rng = np.random.default_rng(0)
    angle = np.linspace(0, 2 * np.pi, POINTS)
    circle = np.stack([np.cos(angle), np.sin(angle)]).astype(np.float32)
    square = circle / np.abs(circle).max(axis=0)
    params = {"w": rng.uniform(-0.7, 0.7, (layers + 1, 2, 2)), "b": rng.uniform(-0.7, 0.7, (layers + 1, 2, 1))}
    if groups:
        shape = (layers, groups, groups, 1, 1)
        params |= {"slope": rng.normal(size=shape), "offset": np.zeros(shape),
                   "log_beta": -np.ones(layers), "skip": np.ones(layers)}
    return circle, square, {name: value.astype(np.float32) for name, value in params.items()}


def loss(xp: ModuleType, logsumexp: Callable[[Tensor, int], Tensor], p: dict[str, Tensor], x: Tensor,
         target: Tensor) -> Tensor:
    """Points lie along the last axis, which is what both libraries vectorise best."""
    def affine(i: int, x: Tensor) -> Tensor:
        return p["w"][i, :, :1] * x[0] + p["w"][i, :, 1:] * x[1] + p["b"][i]

    layers = len(p["w"]) - 1
    for i in range(layers):
        x = affine(i, x)
        if "slope" in p:
            beta = xp.exp(p["log_beta"][i])
            lines = beta * (p["slope"][i] ** 2 * x + p["offset"][i])
            x = (-logsumexp(-logsumexp(lines, 1), 0) / beta + p["skip"][i] ** 2 * x) / 2
        else:
            x = xp.tanh(x)
    return ((affine(layers, x) - target) ** 2).mean()


def torch_step(layers: int, groups: int, compiled: bool = False) -> float:
    import torch

    x, target, initial = problem(layers, groups)
    x, target = torch.tensor(x), torch.tensor(target)
    p = {name: torch.tensor(value, requires_grad=True) for name, value in initial.items()}
    adam = torch.optim.Adam(p.values(), lr=0.01, fused=True)

    def forward() -> Tensor:
        return loss(torch, torch.logsumexp, p, x, target)

    run = torch.compile(forward) if compiled else forward

    def steps() -> None:
        for _ in range(20):
            adam.zero_grad()
            run().backward()
            adam.step()

    return best_seconds(steps, 20)


def jax_step(layers: int, groups: int) -> float:
    import jax
    import optax

    x, target, p = problem(layers, groups)
    adam = optax.adam(0.01)
    count = 20 if groups else 500

    def step(state: tuple[Tensor, Tensor], _: None) -> tuple[tuple[Tensor, Tensor], Tensor]:
        p, moments = state
        value, grad = jax.value_and_grad(lambda p: loss(jax.numpy, jax.nn.logsumexp, p, x, target))(p)
        update, moments = adam.update(grad, moments)
        return (optax.apply_updates(p, update), moments), value

    train = jax.jit(lambda p: jax.lax.scan(step, (p, adam.init(p)), length=count))
    return best_seconds(lambda: jax.block_until_ready(train(p)), count)
