"""Seconds per Adam step of the coupling network of `curves/fit.json` on 1,000 points with MSE loss.

Each layer rotates the plane, maps y to y exp(s(x)) + t(x) with piecewise-linear s and t, and rotates back.
"""

from typing import Any

import numpy as np
from timing import best_seconds

POINTS = 1000
REACH = 1.25


def jax_step(layers: int = 48, knots: int = 32) -> float:
    import jax
    import jax.numpy as jnp
    import optax

    angle = np.linspace(0, 2 * np.pi, POINTS)
    circle = np.stack([np.cos(angle), np.sin(angle)]).astype(np.float32)
    target = circle / np.abs(circle).max(axis=0)
    initial = {
        "angle": np.random.default_rng(0).uniform(-np.pi, np.pi, layers).astype(np.float32),
        "splines": np.zeros((layers, knots, 2), np.float32),
    }

    def layer(points: jax.Array, p: dict[str, jax.Array]) -> tuple[jax.Array, None]:
        """One gather fetches all four knot values of a cell, so the backward pass has one scatter."""
        cosine, sine = jnp.cos(p["angle"]), jnp.sin(p["angle"])
        x, y = cosine * points[0] + sine * points[1], cosine * points[1] - sine * points[0]
        place = jnp.clip((x + REACH) * ((knots - 1) / (2 * REACH)), 0, knots - 1)
        cell = jnp.minimum(place.astype(jnp.int32), knots - 2)
        table = jnp.concatenate([p["splines"][:-1], jnp.diff(p["splines"], axis=0)], axis=1)
        s, t, s_rise, t_rise = table.at[cell].get(mode="promise_in_bounds").T
        y = y * jnp.exp(s + (place - cell) * s_rise) + t + (place - cell) * t_rise
        return jnp.stack([cosine * x - sine * y, sine * x + cosine * y]), None

    def loss(p: dict[str, jax.Array]) -> jax.Array:
        return ((jax.lax.scan(layer, circle, p)[0] - target) ** 2).mean()

    adam = optax.adam(0.002)
    count = 50

    def step(state: Any, _: None) -> tuple[Any, jax.Array]:
        p, moments = state
        value, grad = jax.value_and_grad(loss)(p)
        update, moments = adam.update(grad, moments)
        return (optax.apply_updates(p, update), moments), value

    train = jax.jit(lambda p: jax.lax.scan(step, (p, adam.init(p)), length=count))
    return best_seconds(lambda: jax.block_until_ready(train(initial)), count)
