"""Seconds per Adam step of SCoNe (16 channels) on a Delaunay complex with two holes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.spatial import Delaunay
from timing import Tensor, best_seconds

CHANNELS = 16
Operator = Callable[[Tensor], Tensor]


def boundaries(points: int) -> tuple[Tensor, Tensor]:
    xy = np.random.default_rng(0).uniform(size=(points, 2))
    xy = xy[np.argsort(xy.sum(axis=1))]
    triangles = np.sort(Delaunay(xy).simplices, axis=1)
    to_holes = np.linalg.norm(xy[triangles].mean(axis=1)[:, None] - [[0.3, 0.7], [0.7, 0.3]], axis=2)
    triangles = triangles[to_holes.min(axis=1) > 0.15]
    triangles = np.unique(triangles, return_inverse=True)[1].reshape(-1, 3)
    edges, sides = np.unique(triangles[:, [[1, 2], [0, 2], [0, 1]]].reshape(-1, 2), axis=0, return_inverse=True)
    e, t = len(edges), len(triangles)
    b1 = sp.csr_array((np.tile([-1, 1], e), (edges.ravel(), np.repeat(np.arange(e), 2))), dtype=np.float32)
    b2 = sp.csr_array((np.tile([1, -1, 1], t), (sides.ravel(), np.repeat(np.arange(t), 3))), dtype=np.float32)
    return b1, b2


def problem(points: int, layers: int, batch: int) -> tuple[Tensor, ...]:
    """The peers' cost does not depend on the values, so flows and labels are random."""
    rng = np.random.default_rng(0)
    b1, b2 = boundaries(points)
    vertices, edges = b1.shape
    flow = (rng.uniform(size=(edges, batch, 1)) < 15 / edges).astype(np.float32)
    label = rng.integers(vertices, size=batch)
    mask = np.where(rng.uniform(size=(vertices, batch)) < 5 / vertices, 0, -34.5).astype(np.float32)
    widths = [1] + [CHANNELS] * layers
    shapes = [(i, o) for i, o in zip(widths, widths[1:]) for _ in range(3)] + [(CHANNELS, 1)]
    weights = [(rng.uniform(-1, 1, s) * np.sqrt(6 / sum(s))).astype(np.float32) for s in shapes]
    return b1, b2, flow, mask, label, weights


def logits(tanh: Operator, down: Operator, up: Operator, boundary: Operator, w: list[Tensor], x: Tensor) -> Tensor:
    """x is [edge, sample, channel], so one sparse product serves the whole batch."""
    for i in range(0, len(w) - 1, 3):
        x = tanh(down(x) @ w[i] + x @ w[i + 1] + up(x) @ w[i + 2])
    return boundary(x @ w[-1])[..., 0]


def torch_step(points: int, layers: int, batch: int, dense: bool = False) -> float:
    """`dense` evaluates the layer as the TopoModelX tutorial does; otherwise MKL sparse products."""
    import torch

    b1, b2, flow, mask, label, weights = problem(points, layers, batch)
    flow, mask, label = map(torch.tensor, (flow, mask, label))
    w = [torch.tensor(value, requires_grad=True) for value in weights]
    adam = torch.optim.Adam(w, lr=1e-3, fused=True)

    class Product(torch.autograd.Function):
        @staticmethod
        def forward(ctx: Any, matrix: Tensor, transposed: Tensor, x: Tensor) -> Tensor:
            ctx.transposed = transposed
            return (matrix @ x.flatten(1)).view(-1, *x.shape[1:])

        @staticmethod
        def backward(ctx: Any, grad: Tensor) -> tuple[None, None, Tensor]:
            return None, None, (ctx.transposed @ grad.flatten(1)).view(-1, *grad.shape[1:])

    def operator(matrix: Tensor) -> Operator:
        pair = [torch.sparse_csr_tensor(m.indptr, m.indices, m.data, m.shape)
                for m in (matrix.tocsr().sorted_indices(), matrix.T.tocsr().sorted_indices())]
        return lambda x: Product.apply(*pair, x)

    if dense:
        d1, d2, x = torch.tensor(b1.toarray()), torch.tensor(b2.toarray()), flow.transpose(0, 1).contiguous()
        operators = (lambda x: d1.T @ d1 @ x, lambda x: d2 @ d2.T @ x, lambda x: (d1 @ x).transpose(0, 1))
    else:
        x, operators = flow, (operator(b1.T @ b1), operator(b2 @ b2.T), operator(b1))

    def step() -> None:
        adam.zero_grad()
        torch.nn.functional.cross_entropy((logits(torch.tanh, *operators, w, x) + mask).T, label).backward()
        adam.step()

    return best_seconds(step)


def jax_step(points: int, layers: int, batch: int) -> float:
    import jax
    import optax

    b1, b2, flow, mask, label, w = problem(points, layers, batch)

    def gather(matrix: Tensor) -> Operator:
        """Rows padded to one length: XLA fuses these gathers, where its scatters are slow."""
        matrix = matrix.tocsr()
        lengths = np.diff(matrix.indptr)
        used = np.arange(lengths.max()) < lengths[:, None]
        column, value = np.zeros(used.shape, np.int32), np.zeros(used.shape, np.float32)
        column[used], value[used] = matrix.indices, matrix.data
        return lambda x: sum(value[:, k, None, None] * x.at[column[:, k]].get(mode="promise_in_bounds")
                             for k in range(used.shape[1]))

    def operator(matrix: Tensor) -> Operator:
        forward, backward = gather(matrix), gather(matrix.T)
        product = jax.custom_vjp(lambda x: jax.lax.optimization_barrier(forward(x)))
        product.defvjp(lambda x: (product(x), None), lambda _, g: (jax.lax.optimization_barrier(backward(g)),))
        return product

    d1, d1t, d2, d2t = map(operator, (b1, b1.T, b2, b2.T))
    adam = optax.adam(1e-3)

    def loss(w: list[Tensor], flow: Tensor) -> Tensor:
        scores = logits(jax.numpy.tanh, lambda x: d1t(d1(x)), lambda x: d2(d2t(x)), d1, w, flow) + mask
        return optax.softmax_cross_entropy_with_integer_labels(scores.T, label).mean()

    @jax.jit
    def step(w: list[Tensor], moments: Tensor, flow: Tensor) -> tuple[list[Tensor], Tensor]:
        update, moments = adam.update(jax.grad(loss)(w, flow), moments)
        return optax.apply_updates(w, update), moments

    arguments = jax.device_put((w, adam.init(w), flow))
    return best_seconds(lambda: jax.block_until_ready(step(*arguments)))
