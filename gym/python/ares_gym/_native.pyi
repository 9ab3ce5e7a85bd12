from typing import Any, SupportsIndex, final

import numpy as np
from numpy.typing import NDArray

from ._base import Observation
from ._options import Kind, Path
from ._vector import Buffers

__all__ = ["LARGEST_SEED", "Batch", "Games", "Setup", "Single", "__version__"]

__version__: str
LARGEST_SEED: int

@final
class Games:
    def __new__(cls, worlds: list[str | Kind], rules: Path | None, set: list[str]) -> Games: ...
    @property
    def warnings(self) -> list[str]: ...

@final
class Setup:
    def __new__(
        cls,
        games: Games,
        radius: int,
        words: int,
        teams: int,
        partners: dict[str, str],
        opponents: list[str],
        shaping: dict[str, float],
    ) -> Setup: ...
    @property
    def agents(self) -> list[str]: ...
    @property
    def action_names(self) -> list[str]: ...
    @property
    def observation_names(self) -> list[str]: ...
    @property
    def window_shape(self) -> tuple[int, int, int]: ...
    @property
    def state_names(self) -> list[str]: ...
    @property
    def state_shape(self) -> tuple[int, int, int]: ...

@final
class Single:
    def __new__(cls, setup: Setup, seed: int) -> Single: ...
    def reset(self, seed: int | None) -> dict[str, Observation]: ...
    def step(
        self, actions: dict[str, SupportsIndex]
    ) -> tuple[
        dict[str, Observation],
        dict[str, float],
        dict[str, bool],
        dict[str, bool],
        dict[str, dict[str, Any]],
    ]: ...
    def state(self) -> NDArray[np.float32]: ...
    def picture(self) -> NDArray[np.uint8]: ...
    def replay(self) -> bytes: ...
    def page(self) -> str: ...

@final
class Batch:
    def __new__(cls, setup: Setup, games: int, threads: int, seed: int) -> Batch: ...
    def reset(self, seed: int | None, buffers: Buffers) -> None: ...
    def step(self, actions: NDArray[np.int64], buffers: Buffers) -> None: ...
    def state(self) -> NDArray[np.float32]: ...
