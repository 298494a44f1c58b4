"""Read `features=`: which columns are shuffled or dropped together, and under which label."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from interp_lib.inputs.table import Table

Groups = dict[Hashable, list[Hashable]]


def as_groups(features: Any, table: Table) -> Groups:
    """The columns of each group, by label. By default each column is a group of its own."""
    if features is None:
        return {name: [name] for name in dict.fromkeys([*table.features, *table.names])}
    if isinstance(features, Mapping):
        groups = {label: table.find_all(names) for label, names in features.items()}
    else:
        is_one = isinstance(features, str) or not isinstance(features, Iterable)
        groups = _labelled([table.find_all(item) for item in ([features] if is_one else features)])
    if not groups:
        raise ValueError("features is empty. Name at least one column, or leave it out for all.")
    return groups


def seen_by_model(groups: Groups, table: Table) -> Groups:
    """The groups that hold a column which the model takes, cut down to those columns."""
    taken = set(table.features)
    cut = {label: [name for name in names if name in taken] for label, names in groups.items()}
    return {label: names for label, names in cut.items() if names}


def _labelled(members: list[list[Hashable]]) -> Groups:
    groups: Groups = {}
    for names in members:
        label = names[0] if len(names) == 1 else " + ".join(map(str, names))
        if label in groups:
            raise ValueError(
                f"features has {label!r} twice. List it once, or pass a mapping from your own "
                "labels to column names."
            )
        groups[label] = names
    return groups
