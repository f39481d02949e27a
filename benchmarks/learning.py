"""The share of rounds won in three games, by our engine, by ONA and by random play."""

import random
import sys
from statistics import mean, stdev

from games import GAMES, GOAL
from peers import OURS, Client, parser

SEEDS = range(20)
MOVES = 500
STEPS_PER_MOVE = 5


def by_shell(program, kind, seed):
    game = kind(seed)
    # Neither shell takes a seed, so the order of the operations is what varies their babbling.
    operations = random.Random(-seed).sample(game.operations, len(game.operations))
    with Client(program) as client:
        names = [f"*setopname {slot} {name}" for slot, name in enumerate(operations, start=1)]
        client.send("*volume=0", f"*babblingops={len(operations)}", *names)
        for _ in range(MOVES):
            replies = client.send(*(f"{event}. :|:" for event in game.events()), f"{GOAL}! :|:")
            move = next((reply.split()[0] for reply in replies if reply.startswith("^")), None)
            client.send(*[f"{GOAL}. :|:"] * game.play(move), str(STEPS_PER_MOVE))
    return game.won / game.played


def by_chance(kind, seed):
    game, dice = kind(seed), random.Random(-seed)
    for _ in range(MOVES):
        game.play(dice.choice(game.operations))
    return game.won / game.played


def main():
    ona = parser(__doc__).parse_args().ona
    is_missed = False
    for kind in GAMES:
        rates = {
            "random": [by_chance(kind, seed) for seed in SEEDS],
            "ONA": [by_shell(ona, kind, seed) for seed in SEEDS],
            "ours": [by_shell(OURS, kind, seed) for seed in SEEDS],
        }
        cells = [f"{name} {mean(won):.0%} ± {stdev(won):.0%}" for name, won in rates.items()]
        print(f"{kind.__name__:<9}", *cells, sep="  ", flush=True)
        chance, theirs, ours = map(mean, rates.values())
        is_missed |= ours <= chance or ours < theirs
    return is_missed


if __name__ == "__main__":
    sys.exit(main())
