"""ARES as environments for reinforcement learning. docs/gym.md is the reference."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import __version__
from ._options import Kind

__all__ = ["Kind", "ParallelEnv", "VectorEnv", "__version__", "export_team", "parallel_env"]

if TYPE_CHECKING:
    from ._export import export_team
    from ._parallel import ParallelEnv, parallel_env
    from ._vector import VectorEnv
else:
    _HOMES = {
        "ParallelEnv": "._parallel",
        "parallel_env": "._parallel",
        "VectorEnv": "._vector",
        "export_team": "._export",
    }

    def __getattr__(name: str) -> object:
        # PettingZoo and Gymnasium are slow to import, and a test of an agent needs neither.
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
