"""Seconds per batch of the cylinder-patch operator (radius 4, densest packing) on 3 x 32 x 32 images."""

import numpy as np
from timing import Tensor, best_seconds

RADIUS, SIDE, CHANNELS = 4, 32, 3
OFFSETS = np.argwhere(np.add.outer(*[np.arange(-RADIUS, RADIUS + 1) ** 2] * 2) <= RADIUS**2)
PADDING = ((0, 0), (0, 0), (RADIUS, RADIUS), (RADIUS, RADIUS))


def images(batch: int) -> Tensor:
    return np.random.default_rng(0).uniform(size=(batch, CHANNELS, SIDE, SIDE)).astype(np.float32)


def patch_index() -> Tensor:
    """Flat indices into one zero-padded image, in [centre, channel, offset] order."""
    side = SIDE + 2 * RADIUS
    centres = np.add.outer(np.arange(SIDE) * side, np.arange(SIDE)).ravel()
    return (centres[:, None, None] + np.arange(CHANNELS)[:, None] * side**2 + OFFSETS @ [side, 1]).ravel()


def disc() -> Tensor:
    kernel = np.zeros((2 * RADIUS + 1,) * 2, np.float32)
    kernel[tuple(OFFSETS.T)] = 1
    return kernel


def torch_padding(batch: int) -> float:
    import torch

    x, index = torch.tensor(images(batch)), torch.tensor(patch_index()).expand(batch, -1)
    out = torch.empty(index.shape)
    return best_seconds(lambda: torch.gather(torch.nn.functional.pad(x, [RADIUS] * 4).flatten(1), 1, index, out=out))


def jax_padding(batch: int) -> float:
    import jax

    index = patch_index()
    pack = jax.jit(lambda x, out: jax.numpy.pad(x, PADDING).reshape(batch, -1).at[:, index]
                   .get(mode="promise_in_bounds"),
                   donate_argnums=1, keep_unused=True)
    x, out = jax.device_put(images(batch)), [jax.numpy.zeros((batch, len(index)))]
    return best_seconds(lambda: out.append(pack(x, out.pop()).block_until_ready()))


def fill_limit(batch: int) -> float:
    """Not a peer: the time to write the padding output once, on all cores."""
    import torch

    out = torch.empty(batch, len(patch_index()))
    return best_seconds(lambda: out.fill_(1.0))


def torch_aggregation(batch: int) -> float:
    import torch

    x, kernel = torch.tensor(images(batch)), torch.tensor(disc()).expand(CHANNELS, 1, -1, -1).contiguous()
    return best_seconds(lambda: torch.nn.functional.conv2d(x, kernel, padding=RADIUS, groups=CHANNELS))


def jax_aggregation(batch: int) -> float:
    import jax

    @jax.jit
    def aggregate(x: Tensor) -> Tensor:
        padded = jax.lax.optimization_barrier(jax.numpy.pad(x, PADDING))
        return sum(padded[..., i:i + SIDE, j:j + SIDE] for i, j in OFFSETS)

    x = jax.device_put(images(batch))
    return best_seconds(lambda: aggregate(x).block_until_ready())


def torch_classifier(batch: int) -> float:
    """One Adam step on 1 x 28 x 28 images, the patch layers as oneDNN convolutions with a disc mask.

    radius-2 patches to 32 channels, ReLU, 2 x 2 max pool, the same to 64 channels, linear to 10.
    """
    import torch
    from torch.nn import functional as f

    torch.manual_seed(0)
    mask = torch.tensor(np.add.outer(*[np.arange(-2, 3) ** 2] * 2) <= 4)
    x, label = torch.rand(batch, 1, 28, 28), torch.randint(10, (batch,))
    layers = torch.nn.ModuleList([torch.nn.Conv2d(1, 32, 5), torch.nn.Conv2d(32, 64, 5), torch.nn.Linear(64 * 49, 10)])
    layers = layers.to(memory_format=torch.channels_last)
    adam = torch.optim.Adam(layers.parameters(), fused=True)

    def step() -> None:
        adam.zero_grad()
        h = x
        for conv in layers[:2]:
            h = f.conv2d(h, conv.weight * mask, conv.bias, padding=2).contiguous(memory_format=torch.channels_last)
            h = f.max_pool2d(h, 2).relu()
        f.cross_entropy(layers[2](h.permute(0, 2, 3, 1).flatten(1)), label).backward()
        adam.step()

    return best_seconds(step)
