"""Holds docs/gym.md to the package."""

import inspect
import re
from pathlib import Path

from scenes import FAMILIES

import ares_gym

PAGE = (Path(__file__).resolve().parents[2] / "docs/gym.md").read_text(encoding="utf-8")


def test_its_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, {})
    assert (tmp_path / "episode.ares").is_file()


def test_it_names_every_option_act_and_number():
    env = ares_gym.parallel_env(**FAMILIES["all"])
    names = {name.split()[0] for name in env.action_names}
    names |= {name.split(".")[0] for name in env.observation_names if "," not in name}
    channels = [name.split(".")[1] for name in env.observation_names if name.startswith("0,0.")]
    names |= {*channels[:10], *env.state_names[:13]}
    for environment in (ares_gym.parallel_env, ares_gym.VectorEnv):
        names |= set(inspect.signature(environment).parameters)
    missing = [name for name in names if not re.search(rf"`{name}\b", PAGE)]
    assert [name for name in missing if not name.startswith("mate_")] == []
