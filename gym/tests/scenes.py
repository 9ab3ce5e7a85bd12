"""Tiny worlds, and ways to play them by name."""

import gzip
import json
import math

import numpy as np

import ares_gym

# Options for the classic game, each rule family, and all families together.
FAMILIES = {
    "classic": {},
    "teamwork": {"world": "district", "rules": "teamwork"},
    "path": {"world": ares_gym.Kind("terrain"), "rules": "path"},
    "fire": {"rules": "firestorm"},
    "roles": {"world": "crossroads", "rules": "robocup", "set": {"game.rounds": 40}},
    "dungeon": {"rules": "dungeon"},
    "all": {"world": "town", "rules": "robocup", "set": {"dungeon.on": True, "game.rounds": 20}},
}


def world(rows, starts=((0, 0),), stacks=None, extra=""):
    """`rows` are separated by "/". `stacks` has the layers of each place, from the top."""
    places = [f"{{ at = {list(at)}, agent = {agent} }}" for agent, at in enumerate(starts, 1)]
    drawing = rows.replace("/", "\n")
    text = f'version = 1\nmap = """\n{drawing}\n"""\nstarts = [{", ".join(places)}]\n{extra}\n'
    for at, layers in (stacks or {}).items():
        text += f"[[stack]]\nat = {list(at)}\nlayers = [{', '.join(layers)}]\n"
    return text


def rubble(agents):
    return f'{{ kind = "rubble", agents = {agents}, energy = 2 }}'


def survivor(energy=100):
    return f'{{ kind = "survivor", energy = {energy} }}'


class Scene:
    """An environment with an exact map, which goes on when nobody is left to rescue."""

    def __init__(self, text, rules=None, agents=1, set=None, **options):
        usual = {"briefing.distortion_percent": 0, "game.stop_early": False}
        if rules != "robocup":
            usual["game.agents"] = agents
        self.env = ares_gym.parallel_env(text, rules, set=usual | (set or {}), **options)
        self.observations, _ = self.env.reset(seed=1)

    def play(self, *names):
        """One action for each agent. Returns their rewards."""
        actions = dict(zip(self.env.agents, map(self.env.action_names.index, names), strict=True))
        self.observations, rewards, self.terminations, _, self.infos = self.env.step(actions)
        return list(rewards.values())

    def sees(self, *names, agent=1):
        values = self.observations[f"agent_{agent}"]["observation"]
        found = [float(values[self.env.observation_names.index(name)]) for name in names]
        return found[0] if len(names) == 1 else found

    def window(self, agent=1):
        shape = self.env.window_shape
        return self.observations[f"agent_{agent}"]["observation"][-math.prod(shape) :].reshape(
            shape
        )

    def allowed(self, agent=1):
        """The acts whose mask is 1."""
        mask = self.observations[f"agent_{agent}"]["action_mask"]
        names = [self.env.action_names[action] for action in np.flatnonzero(mask)]
        return {name for name in names if "say" not in name and "radio" not in name}


def masked_choice(random, masks):
    return (random.random(masks.shape) * masks).argmax(axis=-1)


def play_out(env, seed):
    """Plays an episode at random within the masks, and yields what each step returns."""
    random = np.random.default_rng(seed)
    observations, _ = env.reset(seed=seed)
    while env.agents:
        masks = {agent: observations[agent]["action_mask"] for agent in env.agents}
        results = env.step({agent: masked_choice(random, mask) for agent, mask in masks.items()})
        observations = results[0]
        yield results


def replay_lines(env, path):
    env.save_replay(path)
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
