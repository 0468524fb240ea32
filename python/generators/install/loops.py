"""Writes lines that differ only in one word as a loop over those words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from string import ascii_lowercase
from typing import Any

_LONGEST_BODY = 8
# A loop must save this many characters to be worth reading as one.
_WORTH = 20


@cache
def with_loops(lines: tuple[str, ...]) -> list[tuple[list[str], list[str]]]:
    """Runs of lines, each with the words that stand for its @, if it is a loop."""
    runs: list[tuple[list[str], list[str]]] = []
    start = 0
    while start < len(lines):
        saving, body, words = max(_loops(lines[start:]), default=(0, [], []))
        if saving > _WORTH:
            runs.append((body, words))
            start += len(body) * len(words)
        else:
            plain = runs.pop()[0] if runs and not runs[-1][1] else []
            runs.append(([*plain, lines[start]], []))
            start += 1
    return runs


def _loops(lines: Sequence[str]) -> Iterator[tuple[int, list[str], list[str]]]:
    for size in range(1, min(_LONGEST_BODY, len(lines) // 2) + 1):
        blocks = ["\0".join(lines[start : start + size]) for start in range(0, len(lines), size)]
        for body in _bodies(*blocks[:2]):
            words = list(takewhile(lambda word: word is not None, (_word(body, block) for block in blocks)))
            yield sum(map(len, blocks[: len(words)])) - len(body) - len(", ".join(words)), body.split("\0"), words


def _word(body: str, block: str) -> Any:
    """The word that makes `block` of `body`, if there is one."""
    word = block[body.index("@") :][: (len(block) - len(body)) // body.count("@") + 1]
    return word if re.fullmatch(r"\w*", word) and body.replace("@", word) == block else None


def _bodies(first: str, second: str) -> list[str]:
    """`second`, with @ for one or two parts of the name at which the two begin to differ."""
    differs = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))
    starts = [differs, len(second[:differs].rstrip(ascii_lowercase))]
    found = [re.match(pattern, second[start:]) for start in starts for pattern in ("_?[a-z]+", "_?[a-z]+_[a-z]+")]
    is_whole = [start == starts[1] or second[start:].startswith("_") for start in starts for _ in range(2)]
    return sorted({second.replace(word[0], "@") for word, whole in zip(found, is_whole, strict=True) if word and whole})
