"""A tree in Graphviz's DOT language."""

from interp_lib.rules.tree import Tree
from interp_lib.rules.words import name_of, outcome, phrase, support

# Graphviz reads HTML entities and backslash codes even in a quoted label.
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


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
