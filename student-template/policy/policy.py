"""A trained network: dense layers, with one activation function between them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERSION = 1
ACTIVATIONS: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
}


class Policy:
    """Reads the file that `ares_gym.export_team` wrote."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            if stored["version"] != VERSION:
                raise ValueError(f"{file.name} has version {stored['version']}; export it again")
            self.radius = int(stored["radius"])
            self.words = int(stored["words"])
            self._observation_names: list[str] = stored["observation_names"].tolist()
            self._action_names: list[str] = stored["action_names"].tolist()
            self._activation = ACTIVATIONS[str(stored["activation"])]
            self._samples = bool(stored["sample"])
            # Processors round differently. With 64 bits, that is far too small to change a choice.
            self._layers = [
                (stored[f"weight_{index}"].astype(np.float64), stored[f"bias_{index}"])
                for index in range(int(stored["layers"]))
            ]

    def check(self, observation_names: Sequence[str], action_names: Sequence[str]) -> None:
        """Raises an error if this game has other observations or actions than training had."""
        for what, trained, given in [
            ("observation", self._observation_names, observation_names),
            ("action", self._action_names, action_names),
        ]:
            for old, new in zip_longest(trained, given, fillvalue="nothing"):
                if old != new:
                    raise ValueError(
                        f"this policy was trained under other rules: where it had the {what} "
                        f"'{old}', this game has '{new}'; train it under the rules of this game"
                    )

    def logits(self, observation: NDArray[np.float32]) -> NDArray[Any]:
        values: NDArray[Any] = observation
        for weight, bias in self._layers[:-1]:
            values = self._activation(weight @ values + bias)
        weight, bias = self._layers[-1]
        return np.asarray(weight @ values + bias)

    def choose(self, observation: NDArray[np.float32], mask: NDArray[np.int8], dice: Random) -> int:
        logits = np.where(mask, self.logits(observation), -np.inf)
        if not self._samples:
            return int(logits.argmax())
        return dice.choices(range(len(logits)), np.exp(logits - logits.max()).tolist())[0]
