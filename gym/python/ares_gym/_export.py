"""Writes a trained policy as a team that `ares run` and `ares tournament` play."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._base import BaseEnv

POLICY_FILE = "policy.npz"
VERSION = 1
ACTIVATIONS = ("relu", "tanh")


def export_team(
    folder: str | os.PathLike[str],
    env: BaseEnv,
    layers: Iterable[tuple[ArrayLike, ArrayLike]],
    *,
    activation: Literal["relu", "tanh"] = "relu",
    sample: bool = True,
) -> None:
    """Writes a team whose agents all play one network. It needs only numpy and the SDK.

    Args:
        folder: A new folder. In that of an earlier export, only the network is replaced.
        env: The environment in which the network was trained.
        layers: The weight and the bias of each dense layer, from the observation to the actions'
            logits. A weight has the shape (outputs, inputs), as in `torch.nn.Linear`.
        activation: The function after each layer but the last.
        sample: Whether an agent draws its action by the softmax of the logits, as PPO does in
            training. Otherwise it takes the highest, as a Q-network does. Both obey the mask.
    """
    env = getattr(env, "unwrapped", env)
    if not isinstance(env, BaseEnv):
        raise TypeError(f"env is {env!r:.80}; give the parallel_env or VectorEnv of the training")
    if activation not in ACTIVATIONS:
        raise ValueError(f"activation is {activation!r}; choose from {', '.join(ACTIVATIONS)}")
    checked = _checked(layers, len(env.observation_names), len(env.action_names))
    stored: dict[str, Any] = {
        "version": VERSION,
        "radius": env.radius,
        "words": env.words,
        "observation_names": env.observation_names,
        "action_names": env.action_names,
        "activation": activation,
        "sample": bool(sample),
        "layers": len(checked),
    }
    for index, (weight, bias) in enumerate(checked):
        stored |= {f"weight_{index}": weight, f"bias_{index}": bias}
    archive = io.BytesIO()
    np.savez_compressed(archive, **stored)
    _write(Path(folder), archive.getvalue())


def _checked(
    layers: Iterable[tuple[ArrayLike, ArrayLike]], inputs: int, actions: int
) -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    checked = []
    for index, layer in enumerate(layers):
        if not isinstance(layer, tuple | list) or len(layer) != 2:
            raise TypeError(f"layer {index} is {layer!r:.80}; give a pair (weight, bias)")
        weight, bias = (np.asarray(part, np.float32) for part in layer)
        if weight.ndim != 2 or weight.shape[1] != inputs:
            advice = "; transpose it" if weight.shape[:1] == (inputs,) else ""
            raise ValueError(
                f"the weight of layer {index} has the shape {weight.shape}, "
                f"but must be (outputs, {inputs}){advice}"
            )
        if bias.shape != weight.shape[:1]:
            raise ValueError(
                f"the bias of layer {index} has the shape {bias.shape}, "
                f"but must be {weight.shape[:1]}"
            )
        if not (np.isfinite(weight).all() and np.isfinite(bias).all()):
            raise ValueError(f"layer {index} holds NaN or infinity, so its training went wrong")
        checked.append((weight, bias))
        inputs = len(weight)
    if not checked:
        raise ValueError("the list of layers is empty")
    if inputs != actions:
        raise ValueError(f"the last layer has {inputs} outputs, but there are {actions} actions")
    return checked


def _write(folder: Path, policy: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / POLICY_FILE).exists() and any(folder.iterdir()):
        raise FileExistsError(f"{folder} holds other files; export into a new folder")
    # A training run that is stopped now must not leave half a file.
    unfinished = folder / f".{POLICY_FILE}"
    unfinished.write_bytes(policy)
    unfinished.replace(folder / POLICY_FILE)
    for path, text in _native.policy_files():
        file = folder / path
        if not file.exists():
            file.write_text(text, encoding="utf-8")
        elif file.read_text(encoding="utf-8-sig", errors="replace") != text:
            note = f"{file} differs from the one that ares-gym writes, and was kept"
            warnings.warn(note, stacklevel=3)
