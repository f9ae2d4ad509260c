"""Seconds per training step of the model in pipelines/structure/classify_nodes.json: cora.py [FOLDER]

FOLDER holds Cora as edges.txt, features.txt and labels.csv. Without it the data are random, of Cora's size.
"""

import sys
from pathlib import Path

import numpy as np
import scipy.sparse
import torch
from timing import best_seconds
from torch.nn import functional as f

NODES, LINKS, WORDS, WORDS_PER_NODE, CLASSES, LABELLED = 2708, 5278, 1433, 18, 7, 140
HIDDEN, DROPOUT, HOPS, RESTART = 64, 0.8, 10, 0.1


def read(folder: str | None) -> tuple[list[list[int]], list[list[int]], list[int]]:
    """The links, each node's words, and the labels of the first nodes, which are trained on."""
    if folder is None:
        random = np.random.default_rng(0)
        return (
            random.integers(NODES, size=(LINKS, 2)).tolist(),
            [sorted(random.choice(WORDS, WORDS_PER_NODE, replace=False).tolist()) for _ in range(NODES)],
            random.integers(CLASSES, size=LABELLED).tolist(),
        )

    root = Path(folder)

    def rows(name: str) -> list[list[int]]:
        return [[int(word) for word in line.split()] for line in (root / name).read_text().splitlines()]

    table = [line.split(",") for line in (root / "labels.csv").read_text().splitlines()]
    return rows("edges.txt"), rows("features.txt"), [int(row[1]) for row in table if row[2] == "train"]


def torch_step(folder: str | None = None) -> float:
    """Products with compressed rows in both directions, whose transposes are made once, and fused Adam."""
    torch.manual_seed(0)
    links, words, known = read(folder)
    nodes, labels = len(words), torch.tensor(known)

    def tensor(matrix: scipy.sparse.csr_matrix, values: torch.Tensor) -> torch.Tensor:
        starts, columns = torch.from_numpy(matrix.indptr), torch.from_numpy(matrix.indices)
        return torch.sparse_csr_tensor(starts, columns, values, matrix.shape, check_invariants=False)

    ends = np.array(links).T
    adjacency = scipy.sparse.csr_matrix((np.ones(len(links)), (ends[0], ends[1])), (nodes, nodes))
    adjacency = (adjacency + adjacency.T).sign()
    scale = scipy.sparse.diags(np.maximum(np.asarray(adjacency.sum(1)).ravel(), 1) ** -0.5)
    adjacency = (scale @ adjacency @ scale).tocsr()
    hop = tensor(adjacency, torch.tensor(adjacency.data).float())

    # Entries hold their own numbers from 1, so that the transpose tells how to reorder the values.
    counts = [len(row) for row in words]
    pattern = scipy.sparse.csr_matrix((np.arange(1, sum(counts) + 1), np.concatenate(words), np.cumsum([0, *counts])))
    transposed = pattern.T.tocsr()
    order = torch.tensor(transposed.data - 1)
    shares = torch.tensor([1 / count for count in counts for _ in range(count)])

    def spread(x: torch.Tensor) -> torch.Tensor:
        y = x
        for _ in range(HOPS):
            y = torch.addmm(x, hop, y, beta=RESTART, alpha=1 - RESTART)
        return y

    def thinned(x: torch.Tensor) -> torch.Tensor:
        """Dropout, by a mask that is drawn faster than torch.nn.Dropout draws its own."""
        return x * torch.rand_like(x).ge_(DROPOUT).mul_(1 / (1 - DROPOUT))

    matrix = torch.nn.init.xavier_uniform_(torch.empty(pattern.shape[1], HIDDEN))
    bias, layer = torch.zeros(HIDDEN, requires_grad=True), torch.nn.Linear(HIDDEN, CLASSES)
    adam = torch.optim.Adam([matrix, bias, *layer.parameters()], lr=0.01, weight_decay=2e-4, fused=True)

    def step() -> None:
        # Autograd would transpose the sparse matrices at every step, so their adjoints are written out.
        adam.zero_grad()
        values = thinned(shares)
        hidden = (tensor(pattern, values) @ matrix).requires_grad_()
        own = layer(thinned((hidden + bias).relu()))
        scores = spread(own.detach()).requires_grad_()
        impurity = 1 - scores.softmax(1).square().sum() / nodes
        (d_scores,) = torch.autograd.grad(f.cross_entropy(scores[: len(known)], labels) + impurity, scores)
        own.backward(spread(d_scores))
        matrix.grad = tensor(transposed, values[order]) @ hidden.grad
        adam.step()

    return best_seconds(step)


if __name__ == "__main__":
    print(torch_step(*sys.argv[1:2]))
