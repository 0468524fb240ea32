"""The stages of every macro, each once, and for each macro the recipe that lists its own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from generators.install.layout import Stage
from generators.install.opening import opening
from generators.install.phrases import with_phrases
from generators.install.rendering import Renderer, Rendering
from generators.install.templates import Calls, Facts, Line, Text
from generators.install.variants import named_facts, parameters, variants
from sqlroc.catalog.declarations import Declaration, declaration, public_macros
from sqlroc.errors import ArgumentError

# The calls that gave each text.
Texts = dict[Text, int]
# A macro, and the name of one of its stages.
Use = tuple[str, str]


@dataclass(frozen=True)
class Library:
    """`columns` are those of each macro, without and with `predicted`."""

    stages: dict[str, str]
    phrases: dict[str, str]
    recipes: dict[str, str]
    columns: dict[tuple[str, bool], list[str]]
    default_thresholds: dict[str, list[float]]


class _Call(NamedTuple):
    """A kind of call, with its rendering or the message that refuses it."""

    macro: str
    facts: Facts
    result: Rendering | str

    @property
    def form(self) -> tuple[str, bool]:
        return self.macro, self.facts.get("predicted", False)


class _Shared(NamedTuple):
    uses: list[Use]
    texts: Texts
    template: str


def library(dialect: str) -> Library:
    renderer = Renderer(dialect)
    rendered = [call for macro in public_macros() for call in _rendered(declaration(macro), dialect, renderer)]
    columns = _columns(rendered)
    chains = {
        1 << place: (call.macro, call.result.showing(columns[call.form]))
        for place, call in enumerate(rendered)
        if isinstance(call.result, Rendering)
    }
    vocabulary = list(dict.fromkeys(fact for call in rendered for fact in call.facts))
    unmet = {macro: _unmet(macro, dialect, vocabulary) for macro in public_macros()}
    calls = Calls([unmet[call.macro] | dict(call.facts) for call in rendered])
    stages, titles = _stages(calls, chains)

    orders: dict[str, Texts] = defaultdict(lambda: defaultdict(int))
    for bit, (macro, chain) in chains.items():
        steps = (titles[macro, name] + (stage.keys and f" by {stage.keys}") for name, stage in chain.items())
        orders[macro][tuple(map(Line, steps))] |= bit
    messages: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for place, (macro, _, result) in enumerate(rendered):
        if isinstance(result, str):
            messages[macro][result] |= 1 << place
    recipes = {
        macro: calls.template(own) + calls.refusals(messages[macro], sum(own.values())) for macro, own in orders.items()
    }
    shared_stages, shared_recipes = opening(dialect)
    stages, phrases = with_phrases(shared_stages | stages, renderer.written)
    return Library(stages, phrases, shared_recipes | recipes, columns, renderer.default_thresholds)


def _rendered(about: Declaration, dialect: str, renderer: Renderer) -> Iterator[_Call]:
    source = "`table source`" if about.gives_rows else "sqlroc_input"
    for facts, arguments in variants(about, dialect):
        try:
            yield _Call(about.name, facts, renderer.render(about.name, source, facts, arguments))
        except ArgumentError as error:
            yield _Call(about.name, facts, str(error))


def _columns(rendered: list[_Call]) -> dict[tuple[str, bool], list[str]]:
    """Those that any call gives, in the declared order."""
    shown: dict[tuple[str, bool], set[str]] = {(macro, False): set() for macro in public_macros()}
    for call in rendered:
        if isinstance(call.result, Rendering):
            shown.setdefault(call.form, set()).update(call.result.columns)
    columns = {}
    for form, names in sorted(shown.items()):
        declared = [name for listed, _, _ in declaration(form[0]).columns for name in listed.split()]
        columns[form] = [name for name in ["model", *declared] if name in names] or declared
    return columns


def _unmet(macro: str, dialect: str, vocabulary: list[str]) -> dict[str, bool]:
    """The facts that are false of every call of a macro, as it takes no argument that they need."""
    possible = {macro, "no", *parameters(declaration(macro), dialect)}
    return {
        fact: False
        for fact in vocabulary
        if not any(all(word.split()[0] in possible for word in term) for term in named_facts().get(fact, [[fact]]))
    }


def _stages(calls: Calls, chains: dict[int, tuple[str, dict[str, Stage]]]) -> tuple[dict[str, str], dict[Use, str]]:
    """The templates, and what a recipe calls each. A query's second stage of one name has a number."""
    texts: dict[str, dict[Use, Texts]] = defaultdict(lambda: defaultdict(lambda: defaultdict(int)))
    for bit, (macro, chain) in chains.items():
        for name, stage in chain.items():
            texts[re.sub(r"_\d+$", "", name)][macro, name][stage.text] |= bit
    templates, titles = {}, dict[Use, str]()
    for stem, by_use in sorted(texts.items()):
        for place, (uses, _, template) in enumerate(sorted(_shared(calls, by_use), key=lambda own: -len(own.uses))):
            macro, name = uses[0]
            owner = f" of {macro}{name.removeprefix(stem)}" if place else ""
            templates[stem + owner] = template
            titles |= {use: use[1] + owner for use in uses}
    return templates, titles


def _shared(calls: Calls, by_use: dict[Use, Texts]) -> list[_Shared]:
    """The templates of the stages that have one name. Two share one wherever that is shorter."""
    shared: list[_Shared] = []
    for use, texts in by_use.items():
        best, place = _Shared([use], texts, calls.template(texts)), len(shared)
        growth = len(best.template)
        for at, other in enumerate(shared):
            both = other.texts | {text: other.texts.get(text, 0) | own for text, own in texts.items()}
            # No call may be given two texts.
            if _are_alike(texts, other.texts) and sum(own.bit_count() for own in both.values()) == _count(both):
                merged = _Shared([*other.uses, use], both, calls.template(both))
                if len(merged.template) - len(other.template) < growth:
                    best, place, growth = merged, at, len(merged.template) - len(other.template)
        shared[place : place + 1] = [best]
    return shared


def _count(texts: Texts) -> int:
    return reduce(or_, texts.values()).bit_count()


def _are_alike(texts: Texts, others: Texts) -> bool:
    lines = {line for text in texts for line in text}
    common = lines.intersection(line for text in others for line in text)
    return sum(len(line.text) for line in common) * 4 > sum(len(line.text) for line in lines)
