"""Times Weft and its peers side by side, and prints a table: compare.py [--weft-only] [WORKLOAD ...]

Each peer runs in a fresh process with 1 thread and with all, and its better time counts.
"""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


@dataclass
class Workload:
    pipeline: str
    settings: str
    peers: dict[str, str]
    target: float
    # Not a peer, but a time that nothing can beat by much. Coming within 15% of it also meets the target.
    limit: dict[str, str] = field(default_factory=dict)


def both(module: str, arguments: str, function: str = "step") -> dict[str, str]:
    return {"JAX": f"{module}.jax_{function}({arguments})", "PyTorch": f"{module}.torch_{function}({arguments})"}


SCONE = "trajectories/synthetic.json"
WORKLOADS = {
    "curve-tanh": Workload("curves/injective_mse.json", "layers=4 points=1000", {"JAX": "curve.jax_step(4, 0)"}, 3),
    "curve-monotone": Workload("curves/monotone.json", "layers=5 groups=6 points=1000", both("curve", "5, 6"), 10),
    "scone-small": Workload(SCONE, "points=150 layers=6 batch=32", both("scone", "150, 6, 32"), 5),
    "scone-paper": Workload(SCONE, "points=400 layers=3 batch=100", both("scone", "400, 3, 100"), 15),
    "scone-large": Workload(SCONE, "points=20000 layers=3 batch=32", both("scone", "20000, 3, 32"), 200),
    "grid-padding": Workload("structure/patches.json", "batch=256 radius=4 mode=padding",
                             both("grid", "256", "padding"), 2, {"fill limit": "grid.fill_limit(256)"}),
    "grid-aggregation": Workload("structure/patches.json", "batch=256 radius=4 mode=aggregation",
                                 both("grid", "256", "aggregation"), 3),
    "grid-classifier": Workload("structure/classify_images.json", "batch=64",
                                {"PyTorch": "grid.torch_classifier(64)"}, 2),
    "curve-coupling": Workload("curves/fit.json", "", {"JAX": "coupling.jax_step()"}, 2),
    "graph-cora": Workload("structure/classify_nodes.json", "", {"PyTorch": "cora.torch_step()"}, 2),
}


def peer_seconds(call: str, cores: set[int]) -> float:
    module = call.split(".")[0]
    # A warm allocator keeps page faults out of the peers' times.
    env = os.environ | {"OMP_NUM_THREADS": str(len(cores)), "PYTHONDONTWRITEBYTECODE": "1",
                        "MALLOC_MMAP_THRESHOLD_": str(2**32), "MALLOC_TRIM_THRESHOLD_": str(2**34)}
    # These hold an old OpenBLAS to a slow kernel on some machines.
    env = {name: value for name, value in env.items() if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    done = subprocess.run([sys.executable, "-W", "ignore", "-c", f"import {module}; print({call})"],
                          cwd=HERE, env=env, stdout=subprocess.PIPE, text=True, check=True,
                          preexec_fn=lambda: os.sched_setaffinity(0, cores))
    return float(done.stdout)


def fastest(calls: dict[str, str]) -> tuple[float, str]:
    cores = os.sched_getaffinity(0)
    return min((peer_seconds(call, used), name) for name, call in calls.items() for used in ({min(cores)}, cores))


def weft_seconds(workload: Workload, threads: int) -> float:
    command = [str(ROOT / "build/bin/weft"), "bench", str(ROOT / "pipelines" / workload.pipeline)]
    command += [f"--threads={threads}"] + [f"--set={setting}" for setting in workload.settings.split()]
    return float(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["seconds_per_step"])


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.3g} us" if seconds < 0.9995e-3 else f"{seconds * 1e3:.3g} ms"


def judge(workload: Workload, seconds: float) -> tuple[list[str], bool]:
    peer, name = fastest(workload.peers)
    met, target = peer / seconds >= workload.target, f"{workload.target:g}x"
    if workload.limit:
        limit, label = fastest(workload.limit)
        met, target = met or seconds <= 1.15 * limit, f"{target}, or 15% over the {label} of {duration(limit)}"
    return [f"{name} {duration(peer)}", f"{peer / seconds:.1f}x", target, "yes" if met else "NO"], met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft-only", action="store_true", help="leave the peers out")
    parser.add_argument("workloads", nargs="*", help=", ".join(WORKLOADS))
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(WORKLOADS):
        parser.error(f"unknown workload {unknown.pop()}")
    cores = len(os.sched_getaffinity(0))
    columns = ["workload", "Weft, 1 thread", f"Weft, {cores} threads"]
    columns += [] if options.weft_only else ["faster peer", "ratio", "target", "met"]
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|", flush=True)
    all_met = True
    for name in options.workloads or WORKLOADS:
        alone, seconds = (weft_seconds(WORKLOADS[name], threads) for threads in (1, cores))
        verdict, met = ([], True) if options.weft_only else judge(WORKLOADS[name], seconds)
        all_met = all_met and met
        print("| " + " | ".join([name, duration(alone), duration(seconds), *verdict]) + " |", flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
