"""Conditions, predictions and whole trees as text: in a reader's language, or for Graphviz."""

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from interp_lib.messages import feature_name, joined, label_name, level_name, say
from interp_lib.messages.current import MATH
from interp_lib.rules.conditions import BOTTOM, TOP, Condition, Cut, Levels
from interp_lib.rules.tree import Tree

# Graphviz reads HTML entities and backslash codes even in a quoted label.
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def nested_text(tree: Tree) -> str:
    lines = []
    for node, depth in tree.walk():
        if node:
            branch = tree.branches[node]
            form = "rules.first" if node == tree.children[branch.parent][0] else "rules.second"
            lines.append("    " * (depth - 1) + say(form, test=phrase(branch.condition)))
        if not tree.children[node]:
            form = "rules.add" if tree.is_boosted else "rules.predict"
            verdict, facts = say(form, outcome=outcome(tree, node)), support(tree, node)
            verdict = say("rules.aside", words=verdict, facts=facts) if facts else verdict
            lines.append("    " * depth + verdict)
    return "\n".join(lines + _refusals(tree))


def phrase(condition: Condition, name: str | None = None) -> str:
    """For example `2.45 < petal length <= 4.95`, or `season in {spring, fall} or missing`."""
    name, condition = name or name_of(condition.feature), _in_sight(condition)
    if condition.takes_none:
        return say("rules.missing" if condition.missing else "rules.never", name=name)
    if condition.takes_all:
        return say("rules.anything" if condition.missing else "rules.present", name=name)
    if isinstance(condition, Levels):
        text = _among(name, *condition.listed())
    else:
        text = joined((_between(name, low, high) for low, high in condition.ranges), "or")
    return say("rules.or_missing", test=text) if condition.missing else text


def rule_text(conditions: list[Condition]) -> tuple[str, str]:
    """The conditions joined by "and", and the columns among them that may be missing instead."""
    present = [without_missing(condition) for condition in conditions]
    if any(condition.takes_none and not condition.missing for condition in present):
        return say("rules.never"), ""
    phrases = [
        f"({phrase(condition)})" if len(getattr(condition, "ranges", ())) > 1 else phrase(condition)
        for condition in present
    ]
    pairs = zip(conditions, present, strict=True)
    optional = [name_of(whole.feature) for whole, part in pairs if whole.missing > part.missing]
    return say("rules.both").join(phrases) or say("rules.always"), joined(optional)


def without_missing(condition: Condition) -> Condition:
    """The condition without its "or missing", unless that is its point."""
    condition = _in_sight(condition)
    is_the_point = condition.takes_none or condition.takes_all
    return condition if is_the_point else replace(condition, missing=False)


def name_of(feature: Hashable) -> str:
    name = feature_name(feature)
    if not isinstance(feature, str) and name == str(feature):
        return f"x[{feature}]"
    return name if _fits_a_line(name) else repr(name)


def outcome(tree: Tree, node: int) -> str:
    if tree.classes is not None:
        return level_of(label_name(tree.prediction(node)))
    return ", ".join(_amount(value) for value in tree.values[node])


def support(tree: Tree, node: int) -> str:
    """For example `48 rows: 47 versicolor, 1 virginica`."""
    if tree.rows is None:
        return ""
    rows = say("fact.rows", count=tree.rows[node])
    if tree.classes is None:
        return rows
    names = [label_name(label) for label in tree.classes]
    each = "rules.count" if str(names[0])[:1].isalpha() else "rules.count_of_number"
    counts = joined(
        say(each, name=level_of(name), amount=_amount(count))
        for name, count in zip(names, tree.counts(node), strict=True)
        if count
    )
    form = "word.about" if tree.weights[node] == tree.rows[node] else "rules.weighted"
    return say(form, name=rows, words=counts)


def level_of(level: Any) -> str:
    """A category or a class, in quotes where it could be mistaken for part of the rule."""
    text = str(level)
    is_plain = _fits_a_line(text) and not (set(text) & set(",{}") or "missing" in text)
    return text if is_plain else repr(text)


def _in_sight(condition: Condition) -> Condition:
    return condition if isinstance(condition, Levels) else condition.in_sight()


def _fits_a_line(text: str) -> bool:
    return (
        bool(text) and text == text.strip() and re.sub(f"[\u3000{MATH}]", " ", text).isprintable()
    )


def _amount(value: float) -> str:
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:z.5g}"


def _among(name: str, levels: list[Any], inside: bool) -> str:
    values = ", ".join(level_of(level_name(level)) for level in levels)
    if len(levels) == 1:
        return f"{name} {'=' if inside else '!='} {values}"
    return say("rules.among" if inside else "rules.not_among", name=name, values=values)


def _between(name: str, low: Cut, high: Cut) -> str:
    if high == TOP:
        return f"{name} {'>' if low.shown_is_below else '>='} {low.shown}"
    if low.shown == high.shown and high.shown_is_below and not low.shown_is_below:
        return f"{name} = {low.shown}"
    start = "" if low == BOTTOM else f"{low.shown} {'<' if low.shown_is_below else '<='} "
    return f"{start}{name} {'<=' if high.shown_is_below else '<'} {high.shown}"


def _refusals(tree: Tree) -> list[str]:
    refusals = {
        "rules.no_missing": [c.feature for c in tree.refusals if c.missing],
        "rules.no_unseen": [c.feature for c in tree.refusals if not c.takes_none],
    }
    return [say(key, names=joined(map(name_of, each))) for key, each in refusals.items() if each]


def as_dot(tree: Tree) -> str:
    lines = ["digraph tree {", "  rankdir=LR;", "  node [shape=box, style=rounded];"]
    for node, _ in tree.walk():
        if tree.children[node]:
            heading = name_of(tree.branches[tree.children[node][0]].condition.feature)
        else:
            heading = outcome(tree, node)
        lines.append(f"  {node} [label={_label(heading, support(tree, node))}];")
        if node:
            branch = tree.branches[node]
            lines.append(f"  {branch.parent} -> {node} [label={_label(phrase(branch.condition))}];")
    return "\n".join([*lines, "}"])


def _label(*lines: str) -> str:
    return '"' + "\\n".join(line.translate(ESCAPES) for line in lines if line) + '"'
