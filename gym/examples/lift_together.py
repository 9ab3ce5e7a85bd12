"""Trains five agents to lift rubble together, and exports them as a team.

    python3 gym/examples/lift_together.py my-policy

The agents share one policy, which learns by PPO. docs/gym.md walks through this file.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, cast

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

import ares_gym

GAMES, ROUNDS = 64, 32  # Each update learns from this many rounds of this many games.
EPOCHS, MINIBATCHES = 2, 8
HIDDEN = [64, 64]
LEARNING_RATE = 3e-3
DISCOUNT, TRACE_DECAY = 0.9, 0.8
CLIP, ENTROPY_WEIGHT = 0.2, 0.02
REWARD_SCALE = 0.1
# The team's points alone are rare, and do not tell an agent whether it helped to win them.
SHAPING = {"rescue": 5.0, "rubble": 0.5, "approach": 0.1, "message": 0.1}

Network = list[tuple[Array, Array]]  # The weight and the bias of each layer.


class Networks(NamedTuple):
    policy: Network
    critic: Network


class Scale(NamedTuple):
    """Brings each number of an observation to about the same size, which speeds up learning."""

    mean: Any
    spread: Any


class Choice(NamedTuple):
    """What agents saw and did, with a row for each agent of each game."""

    observation: Array
    mask: Array
    action: Array
    log_chance: Array
    value: Array


def new_network(sizes: list[int], dice: np.random.Generator) -> Network:
    """The last layer starts at 0, so that all actions are equally likely at first."""
    weights = [dice.normal(0, (2 / old) ** 0.5, (new, old)) for old, new in pairwise(sizes)]
    weights[-1] *= 0
    return [(jnp.asarray(weight), jnp.asarray(np.zeros(len(weight)))) for weight in weights]


def measure_scale(env: ares_gym.VectorEnv, dice: np.random.Generator, seed: int) -> Scale:
    """From a game of random actions."""
    seen, _ = env.reset(seed=seed)
    samples = []
    for _ in range(60):
        mask = seen["action_mask"]
        seen, *_ = env.step((dice.random(mask.shape) * mask).argmax(axis=-1))
        samples.append(seen["observation"])
    return Scale(np.mean(samples, axis=(0, 1, 2)), np.std(samples, axis=(0, 1, 2)) + 0.1)


def with_scale(network: Network, scale: Scale) -> Network:
    """The same network for observations as the game gives them."""
    weight, bias = network[0]
    return [(weight / scale.spread, bias - weight @ (scale.mean / scale.spread)), *network[1:]]


def forward(network: Network, values: Array) -> Array:
    for weight, bias in network[:-1]:
        values = jax.nn.relu(values @ weight.T + bias)
    weight, bias = network[-1]
    return values @ weight.T + bias


def judge(networks: Networks, observation: Array, mask: Array) -> tuple[Array, Array]:
    """The log of each action's chance, and the reward that the critic expects from here on."""
    logits = jnp.where(mask, forward(networks.policy, observation), -1e9)
    return jax.nn.log_softmax(logits), forward(networks.critic, observation)[:, 0]


def of_action(log_chances: Array, action: Array) -> Array:
    return jnp.take_along_axis(log_chances, action[:, None], axis=1)[:, 0]


@jax.jit
def choose(networks: Networks, scale: Scale, seen: Any, key: Array) -> tuple[Choice, Array]:
    observation = jax.lax.collapse((seen["observation"] - scale.mean) / scale.spread, 0, 2)
    mask = jax.lax.collapse(seen["action_mask"] == 1, 0, 2)
    log_chances, value = judge(networks, observation, mask)
    key, draw = jax.random.split(key)
    action = jax.random.categorical(draw, log_chances)
    return Choice(observation, mask, action, of_action(log_chances, action), value), key


def advantages(value: Any, next_value: Any, reward: Any, done: Any) -> Any:
    """How much better each round went than the critic expected. The first axis is time."""
    discount = np.where(done, 0, DISCOUNT)
    advantage = reward + discount * np.vstack([value[1:], next_value]) - value
    for round in reversed(range(ROUNDS - 1)):
        advantage[round] += TRACE_DECAY * discount[round] * advantage[round + 1]
    return advantage


def loss(networks: Networks, old: Choice, advantage: Array, alive: Array) -> Array:
    log_chances, value = judge(networks, old.observation, old.mask)
    ratio = jnp.exp(of_action(log_chances, old.action) - old.log_chance)
    scaled = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
    gain = jnp.minimum(ratio * scaled, jnp.clip(ratio, 1 - CLIP, 1 + CLIP) * scaled)
    entropy = -(jnp.exp(log_chances) * log_chances).sum(axis=1)
    error = (value - (old.value + advantage)) ** 2
    return jnp.mean(alive * (0.5 * error - gain - ENTROPY_WEIGHT * entropy))


def train(env: ares_gym.VectorEnv, updates: int, seed: int) -> Iterator[tuple[Network, list[int]]]:
    """After each 50 updates and the last, yields the policy and the scores of the latest games."""
    dice, key = np.random.default_rng(seed), jax.random.key(seed)
    scale = jax.device_put(measure_scale(env, dice, seed))
    sizes = [len(env.observation_names), *HIDDEN]
    networks = Networks(
        policy=new_network([*sizes, len(env.action_names)], dice),
        critic=new_network([*sizes, 1], dice),
    )
    rate = optax.linear_schedule(LEARNING_RATE, 0, updates * EPOCHS * MINIBATCHES)
    optimiser = optax.chain(optax.clip_by_global_norm(0.5), optax.adam(rate))
    state = jax.jit(optimiser.init)(networks)

    @jax.jit
    def improve(networks: Networks, state: Any, batch: Any, rows: Array) -> tuple[Any, Any]:
        minibatch = jax.tree.map(lambda each: each.reshape(-1, *each.shape[2:])[rows], batch)
        change, state = optimiser.update(jax.grad(loss)(networks, *minibatch), state)
        return cast(Networks, optax.apply_updates(networks, change)), state

    seen, infos = env.reset(seed=seed)
    scores: list[int] = []
    for update in range(1, updates + 1):
        history = []
        for _ in range(ROUNDS):
            # The environment fills the same arrays at each step, and `flatten` copies them.
            alive = infos["alive"].flatten()
            choice, key = choose(networks, scale, seen, key)
            seen, reward, done, _, infos = env.step(np.asarray(choice.action).reshape(GAMES, -1))
            history.append((choice, reward.flatten(), done.flatten(), alive))
            scores.extend(infos["score"][infos["ended"], 0])
        choices, reward, done, alive = jax.tree.map(lambda *each: np.stack(each), *history)
        next_value = choose(networks, scale, seen, key)[0].value
        advantage = advantages(choices.value, next_value, REWARD_SCALE * reward, done)
        batch = jax.device_put((choices, advantage, alive))
        for _ in range(EPOCHS):
            for rows in dice.permutation(alive.size).reshape(MINIBATCHES, -1):
                networks, state = improve(networks, state, batch, rows)
        if update % 50 == 0 or update == updates:
            yield with_scale(networks.policy, scale), scores
            scores = []


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a team to lift rubble together.")
    parser.add_argument("folder", type=Path, help="a new folder for the team")
    parser.add_argument("--updates", type=int, default=700, help="how long to train")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.updates < 2:
        parser.error("--updates must be at least 2, so that a game ends")

    env = ares_gym.VectorEnv(
        GAMES, "district", "teamwork", radius=1, words=1, shaping=SHAPING, threads=1
    )
    for policy, scores in train(env, args.updates, args.seed):
        ares_gym.export_team(args.folder, env, policy)
        if scores:
            margin = 1.96 * np.std(scores) / len(scores) ** 0.5
            result = f"{np.mean(scores):.1f} ± {margin:.1f} people saved in {len(scores)} games"
            print(f"{time.process_time():3.0f} s of CPU: {result}", flush=True)
    print(f"Play it with: ares run --rules teamwork --team {args.folder}")


if __name__ == "__main__":
    main()
