"""Train a policy with Stable-Baselines3 to beat an enemy who simply attacks, and film one of its wins.

pip install ".[learn]" stable-baselines3
python examples/train.py            # writes training/policy.zip, curve.csv, win.recording and win.mp4
python examples/train.py --blind    # the same, for a policy that sees only the clock
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

import warherd as wh
import warherd.env

COSTS = {"archer": 10, "spearman": 9, "cavalry": 26}
# Most moves only lose time in so plain a fight, and leaving them out shortens the training.
ORDERS = ["hold", "skirmish", "retire", "attack_enemy_1", "attack_enemy_2", "attack_enemy_3"]
WORLDS, STEP_SECONDS = 64, 2
UNSEEN = range(1_000_000, 1_000_500)


def armies(rng):
    """A fair fight: both sides have the same three herds, of new sizes and in new places each time."""
    counts = {kind: round(rng.uniform(100, 200) / cost) for kind, cost in COSTS.items()}
    herds = [
        {"side": side, "kind": kind, "count": counts[kind], "at": [east * rng.uniform(35, 50), y + rng.uniform(-5, 5)]}
        for side, east in (("red", -1), ("blue", 1))
        for kind, y in zip(rng.permutation(list(COSTS)).tolist(), (-25, 0, 25), strict=True)
    ]
    return wh.Scenario.from_dict({"name": "skirmish", "time_limit": 120, "field": {"size": [200, 120]}, "herds": herds})


def make(worlds, **options):
    first = armies(np.random.default_rng(0))
    return warherd.env.vector_env(first, worlds, "red", vary=armies, step_seconds=STEP_SECONDS, **options)


class EachHerd(VecEnv):
    """SB3 has its own kind of vector environment. Here each herd is one of its rows, so all share one policy."""

    render_mode = None

    def __init__(self, envs, is_blind):
        self.envs, self.herds, self.wins = envs, len(envs.herd_names), []
        self.columns = [n for n, name in enumerate(envs.feature_names) if name == "clock" or not is_blind]
        self.orders = np.array([envs.action_names.index(name) for name in ORDERS])
        seen = spaces.Box(-1, 1, (len(self.columns),))
        super().__init__(envs.num_envs * self.herds, seen, spaces.Discrete(len(ORDERS)))

    def rows_of(self, observations):
        return observations[..., self.columns].reshape(-1, len(self.columns))

    def reset(self):
        return self.rows_of(self.envs.reset(seed=self._seeds[0])[0])

    def step_async(self, actions):
        self.actions = self.orders[actions].reshape(-1, self.herds)

    def step_wait(self):
        # The time limit is part of this game, and on the clock that the policy sees, so it is an end like any other.
        observations, rewards, terminated, truncated, info = self.envs.step(self.actions)
        ended = terminated | truncated
        if ended.any():
            self.wins += info["final_info"]["won"][ended].tolist()
        infos = [{} for _ in range(self.num_envs)]
        return self.rows_of(observations), rewards.repeat(self.herds), ended.repeat(self.herds), infos

    def close(self):
        self.envs.close()

    def get_attr(self, attr_name, indices=None):
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]

    def set_attr(self, *_):
        raise NotImplementedError("the rows are not environments of their own")

    env_method = set_attr


def train(rounds, is_blind, seed, folder):
    """Returns the policy, as a function from observations to actions."""
    herds = EachHerd(make(WORLDS, autoreset_mode="SameStep"), is_blind)
    scaled = VecNormalize(herds, norm_reward=False, clip_obs=5)
    model = PPO(
        "MlpPolicy", scaled, 1e-3, n_steps=32, batch_size=768, n_epochs=4, gamma=0.97, gae_lambda=0.8, seed=seed
    )
    start = time.process_time()
    with (folder / "curve.csv").open("w") as curve:
        print("steps,battles,cpu_seconds,won", file=curve)
        for _ in range(rounds):
            before = len(herds.wins)
            model.learn(10 * model.n_steps * herds.num_envs, reset_num_timesteps=False)
            won, seconds = np.mean(herds.wins[before:]), time.process_time() - start
            print(f"{model.num_timesteps},{len(herds.wins)},{seconds:.0f},{won:.3f}", file=curve, flush=True)
            print(f"{len(herds.wins):6,} battles: it won {won:.0%} of the latest", flush=True)
    model.save(folder / "policy.zip")
    scaled.save(folder / "scaling.pickle")
    herds.close()

    def policy(observations):
        actions, _ = model.predict(scaled.normalize_obs(herds.rows_of(observations)), deterministic=True)
        return herds.orders[actions].reshape(-1, herds.herds)

    return policy


def fight(policy, seeds, recording=None):
    """Whether red won each battle. With `recording`, its first win is saved."""
    envs = make(len(seeds))
    observations, _ = envs.reset(seed=list(seeds))
    won = {}
    while len(won) < len(seeds):
        observations, _, terminated, truncated, info = envs.step(policy(observations))
        for world in set(np.flatnonzero(terminated | truncated).tolist()) - won.keys():
            if recording and info["won"][world] and not any(won.values()):
                envs.save_recording(recording, world)
            won[world] = info["won"][world]
    envs.close()
    return list(won.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--blind", action="store_true", help="let the policy see only the clock")
    parser.add_argument("--rounds", type=int, default=8, help="of about 600 battles each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, help="a folder; by default training, or training-blind")
    given = parser.parse_args()
    folder = given.output or Path("training-blind" if given.blind else "training")
    folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)

    policy = train(given.rounds, given.blind, given.seed, folder)
    attacking = fight(lambda observations: np.zeros(observations.shape[:2], int), UNSEEN)  # the first order stands
    won = fight(policy, UNSEEN, folder / "win.recording")
    print(f"Of {len(UNSEEN)} unseen battles it wins {np.mean(won):.1%}; simply attacking wins {np.mean(attacking):.1%}")
    if any(won):
        wh.render(folder / "win.recording", folder / "win.mp4", camera="overview", size=(960, 540), speed=2, fps=24)
        print(f"A win is filmed in {folder / 'win.mp4'}")


if __name__ == "__main__":
    main()
