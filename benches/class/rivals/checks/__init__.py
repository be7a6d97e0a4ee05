"""The castle cases as check50 checks, for the benchmark."""

import os
from collections.abc import Callable
from pathlib import Path

import check50

BENCH = Path(os.environ["BENCH"])


def compiles() -> None:
    """castle.cpp compiles"""
    check50.run(f"g++ castle.cpp {BENCH}/driver.o -o program").exit(0, timeout=60)


def game_check(board: Path) -> Callable[[], None]:
    def plays() -> None:
        """the game is right"""
        check50.run(f"./program {board} game.txt").exit(0)
        expected = BENCH / "expected" / board.name
        if Path("game.txt").read_bytes().split() != expected.read_bytes().split():
            raise check50.Failure("the game differs")

    plays.__name__ = "plays_" + board.stem.replace("-", "_")
    return plays


compiles = check50.check()(compiles)
for each in map(game_check, sorted((BENCH / "pack").glob("*.txt"))):
    globals()[each.__name__] = check50.check(compiles)(each)
del each  # check50 would take it for one more check
