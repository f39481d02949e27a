"""Three small games that a reasoner learns by trial, through the shell protocol.

A game shows events, the player is given the goal and may answer with one operation, and the game says
`reward` when a round is won. A round also ends, lost, when its moves are used up.
"""

import random

GOAL = "reward"


class Game:
    operations: tuple[str, ...]
    moves_per_round: int

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.won = self.played = 0
        self._begin()

    def play(self, operation):
        """Make a move, or pass with None. Returns whether it won the round."""
        is_won = self.move(operation)
        self._moves_left -= 1
        if is_won or not self._moves_left:
            self.won += is_won
            self.played += 1
            self._begin()
        return is_won

    def _begin(self):
        self._moves_left = self.moves_per_round
        self.deal()


class Catch(Game):
    """Steer a basket under an apple. It takes the same move several times before the reward comes."""

    operations = ("^left", "^right")
    moves_per_round = 6

    def deal(self):
        self.basket, self.apple = self.random.sample(range(7), 2)

    def events(self):
        return [f"<apple --> [{'left' if self.apple < self.basket else 'right'}]>"]

    def move(self, operation):
        self.basket = min(6, max(0, self.basket + {"^left": -1, "^right": 1}.get(operation, 0)))
        return self.basket == self.apple


class Signals(Game):
    """A lamp and a tone come one after the other. Only the two together tell which lever pays."""

    operations = ("^red", "^green", "^blue")
    moves_per_round = 1

    def __init__(self, seed):
        self.levers = random.Random(seed).sample(self.operations, 3)
        super().__init__(seed)

    def deal(self):
        self.lamp, self.tone = self.random.randrange(3), self.random.randrange(2)

    def events(self):
        return [f"lamp{self.lamp}", f"tone{self.tone}"]

    def move(self, operation):
        return operation == self.levers[(self.lamp + self.tone) % 3]


class Treasure(Game):
    """Walk along four rooms and dig in the right one. Most moves only bring the reward nearer."""

    operations = ("^left", "^right", "^dig")
    moves_per_round = 6

    def __init__(self, seed):
        self.treasure = seed % 4
        super().__init__(seed)

    def deal(self):
        self.room = self.random.randrange(4)

    def events(self):
        return [f"room{self.room}"]

    def move(self, operation):
        self.room = min(3, max(0, self.room + {"^left": -1, "^right": 1}.get(operation, 0)))
        return operation == "^dig" and self.room == self.treasure


GAMES = (Catch, Signals, Treasure)
