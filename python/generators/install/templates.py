"""Merges several renderings of one text into a template, whose sections say when they apply.

-- if weights and no cluster or table
-- for each score
-- always
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby
from typing import NamedTuple

from generators.install.loops import with_loops

# What is true or false of a call. Of a fact that is not listed nothing is known.
Facts = Mapping[str, bool]
_WIDTH = 120


class Line(NamedTuple):
    """With `each`, it is repeated for the items of that argument, whose place stands for #."""

    text: str
    each: str = ""


Text = tuple[Line, ...]


@dataclass(eq=False)
class _Node:
    line: Line
    calls: int = 0
    after: dict["_Node", None] = field(default_factory=dict)


class Calls:
    """The calls that were rendered. A set of them is a number, with one bit for each."""

    def __init__(self, calls: Sequence[Facts]) -> None:
        self.condition = cache(self._condition)
        self._holds: dict[str, int] = {}
        for place, facts in enumerate(calls):
            for fact, is_true in facts.items():
                word = fact if is_true else f"no {fact}"
                self._holds[word] = self._holds.get(word, 0) | 1 << place

    def _condition(self, wanted: int, unwanted: int) -> str:
        """A short condition that holds for each of the wanted calls, and for none of the unwanted."""
        terms = []
        while wanted:
            term = self._term(wanted, unwanted)
            terms.append(" and ".join(term))
            wanted &= ~self._meeting(term, wanted)
        return " or ".join(terms)

    def _term(self, wanted: int, unwanted: int) -> list[str]:
        term: list[str] = []
        while left := self._possible(term, unwanted):
            met = self._meeting(term, wanted)
            merits = {}
            for word, calls in self._holds.items():
                kept, admitted = (met & calls).bit_count(), self._possible([word], left).bit_count()
                if kept and admitted < left.bit_count():
                    merits[word] = (kept * (1 - admitted / left.bit_count()), kept, not word.startswith("no "))
            if not merits:
                raise ValueError("two renderings differ, and no fact tells their calls apart")
            term.append(max(merits, key=merits.__getitem__))
        for word in term[::-1]:
            if not self._possible([other for other in term if other != word], unwanted):
                term.remove(word)
        return sorted(term, key=lambda word: (word.startswith("no "), word))

    def _meeting(self, term: Iterable[str], calls: int) -> int:
        for word in term:
            calls &= self._holds[word]
        return calls

    def _possible(self, term: Iterable[str], calls: int) -> int:
        for word in term:
            calls &= ~self._holds.get(word[3:] if word.startswith("no ") else f"no {word}", 0)
        return calls

    def template(self, texts: Mapping[Text, int]) -> str:
        """`texts` has the calls that gave each text."""
        in_items = {_in_items(text): calls for text, calls in texts.items()}
        return min(self._template(in_items), self._template(texts), key=len)

    def _template(self, texts: Mapping[Text, int]) -> str:
        everyone = sum(texts.values())
        sections = []
        for (calls, each), lines in groupby(_interleaved(texts), lambda entry: (entry[1], entry[0].each)):
            condition = "" if calls == everyone else self.condition(calls, everyone & ~calls)
            own = tuple(line.text for line, _ in lines)
            for body, words in [(list(own), [])] if each else with_loops(own):
                listed = words and "of " + ", ".join(word or "''" for word in words)
                sections.append(section(_packed(body), condition, listed or each))
        return "".join(sections).removeprefix("\n-- always")

    def refusals(self, messages: Mapping[str, int], accepted: int) -> str:
        """A call is refused with the first message whose section applies."""
        later, sections = accepted + sum(messages.values()), []
        for message, calls in messages.items():
            later -= calls
            sections.append(refusal(message, self.condition(calls, later)))
        return "".join(sections)


def section(text: str, condition: str = "", each: str = "") -> str:
    heading = " ".join(filter(None, [each and f"for each {each}", condition and f"if {condition}"]))
    return f"\n-- {heading or 'always'}\n{text}"


def refusal(message: str, condition: str) -> str:
    return section(f"sqlroc: {message}", condition)


@cache
def _in_items(text: Text) -> Text:
    """An item that runs over several lines counts as one."""
    items: list[Line] = []
    for line in text:
        goes_on = line.text.startswith("    ") and not line.each and bool(items) and not items[-1].each
        items.append(Line(f"{items.pop().text}\n{line.text}") if goes_on else line)
    return tuple(items)


def _interleaved(texts: Mapping[Text, int]) -> list[tuple[Line, int]]:
    """Lines among which each text is found in order, with the calls that have each. Those of the same calls adjoin."""
    nodes: list[_Node] = []
    for text in sorted(texts, key=len, reverse=True):
        nodes = _in_order_of(text, nodes)
        matcher = SequenceMatcher(None, [node.line for node in nodes], text, autojunk=False)
        shared = {
            own + step: nodes[at + step] for at, own, size in matcher.get_matching_blocks() for step in range(size)
        }
        path = [shared.get(place) or _Node(line) for place, line in enumerate(text)]
        for place, node in enumerate(path):
            node.calls |= texts[text]
            node.after |= dict.fromkeys(path[max(place - 1, 0) : place])
        nodes += [node for place, node in enumerate(path) if place not in shared]
    nodes = _in_order_of((), nodes)
    done: dict[_Node, None] = {}
    last = _Node(Line(""))
    while nodes:
        alike = (node for node in nodes if node.calls == last.calls and done.keys() >= node.after.keys())
        done[last := next(alike, nodes[0])] = None
        nodes.remove(last)
    return [(node.line, node.calls) for node in done]


def _in_order_of(text: Text, nodes: list[_Node]) -> list[_Node]:
    """Each node after those that it must follow, and as far as that allows in the order of `text`."""
    ordered: dict[_Node, None] = {}

    def add(node: _Node) -> None:
        if node not in ordered:
            for earlier in node.after:
                add(earlier)
            ordered[node] = None

    by_line = defaultdict(list)
    for node in nodes:
        by_line[node.line].append(node)
    for line in text:
        if own := [node for node in by_line[line] if node not in ordered]:
            add(own[0])
    for node in nodes:
        add(node)
    return list(ordered)


def _packed(lines: Iterable[str]) -> str:
    """Short items of a list share a line."""
    packed: list[str] = []
    for line in lines:
        are_items = bool(packed) and all(re.fullmatch(r"  \S.*,", each) for each in (packed[-1], line))
        if are_items and len(packed[-1]) + len(line) < _WIDTH and len(line) < _WIDTH // 3:
            line = packed.pop() + line[1:]
        packed.append(line)
    return "\n".join(packed)
