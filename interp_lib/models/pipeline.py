"""Trace each input of a pipeline's final estimator back to one of the user's columns."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Column, Finite, Opaque, UnsupportedStep
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import as_numbers
from interp_lib.models.adapters import inputs_of
from interp_lib.models.transformers import READABLE, as_one_array, read_transformer
from interp_lib.models.wrappers import base_names, branches, class_name, members, unwrap

NO_SOURCE = -1
SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Traced:
    """The table on its way through a pipeline, each column as a function of one of the user's.

    A step that cannot be repeated leaves an `Opaque` mark on the columns that it touched. Their
    source is then known by name, or else is NO_SOURCE.
    """

    columns: Sequence[Column]
    sources: Sequence[Hashable]  # the user's columns, by name where the model knows them so
    frame: bool | None = None  # None: only the next step can tell what `set_output` made
    sparse: bool = False
    checks: tuple[Column, ...] = ()  # work whose result is dropped, but that can refuse a value
    in_array: Sequence[Column] | None = None  # if dropped columns had a say in an array's dtype
    names: Sequence[str] | None = None  # of `columns`, where only this can tell
    is_stale: bool = False  # `columns` went into a step that does not say what comes out
    sample: Callable[[], Any] | None = None  # makes some real rows, as they are at this point
    categorical: set[int] = field(default_factory=set)  # sources that some step took as categories


def trace(model: Any, table: Table | None = None) -> Traced:
    """What a fitted model's last estimator gets, from a table that `table_for` has set up.

    Scalers compute in float32 when all their columns fit in it. Without a table, they use float64.
    """
    return _to_last_step(model, _start(model, table), table)


def trace_exactly(model: Any, table: Table | None = None) -> Traced:
    """The same, or UnsupportedStep unless every step can be repeated bit for bit."""
    traced = trace(model, table)
    for column in (*traced.columns, *traced.checks):
        if step := column.first(Opaque):
            raise UnsupportedStep(
                f"The pipeline step {step.name} cannot be traced back to single columns. Supported "
                f"steps: {', '.join(READABLE)}, feature selectors, and ColumnTransformers or "
                "Pipelines of these."
            )
    return traced


def _to_last_step(model: Any, traced: Traced, table: Table | None) -> Traced:
    steps, final = unwrap(model)
    for step in steps:
        traced = _through(step, traced, table)
    traced = _as_received(final, traced, table)
    for member in members(final):
        _to_last_step(member, traced, table)  # only to note its categories
    return traced


def _start(model: Any, table: Table | None) -> Traced:
    inputs = inputs_of(model)
    names = None if inputs.has_placeholders else inputs.names
    if table is None:
        sources = names or range(inputs.width or 0)
        return Traced([Column(i) for i in range(len(sources))], sources, frame=names is not None)
    X = table.native(slice(0, 1))
    if isinstance(X, np.ndarray):
        columns = [Column(i, dtype=X.dtype) for i in range(X.shape[1])]
    elif isinstance(X, pd.DataFrame):
        columns = [Column(i, dtype=dtype) for i, dtype in enumerate(X.dtypes)]
    else:  # On polars, scikit-learn computes in float64 whatever the columns hold.
        dtypes = [np.dtype(float if dtype.is_numeric() else object) for dtype in X.dtypes]
        columns = [Column(i, (), dtype, True) for i, dtype in enumerate(dtypes)]
    given = [str(name) for name in table.features]
    if names is not None and len(columns) < len(names):
        # A column that the table lacks only holds its place.
        by_name = dict(zip(given, columns, strict=True))
        columns, given = [by_name.get(name, Column(NO_SOURCE)) for name in names], names
    rows = table.spread_rows(SAMPLE_ROWS)
    is_frame = not isinstance(X, np.ndarray)
    return Traced(columns, table.features, is_frame, names=given, sample=lambda: table.native(rows))


def _through(step: Any, traced: Traced, table: Table | None) -> Traced:
    before, step = unwrap(step)
    for transformer in before:
        traced = _through(transformer, traced, table)
    name = class_name(step)
    if step in (None, "passthrough") or (name == "FunctionTransformer" and step.func is None):
        return traced
    traced = _as_received(step, traced, table)
    sample = traced.sample
    after = replace(traced, frame=None, names=None, in_array=None)
    after = replace(after, sample=sample and (lambda: step.transform(sample())))
    if name in ("ColumnTransformer", "FeatureUnion"):
        return _side_by_side(step, traced, after, table)
    if name and "SelectorMixin" in base_names(step):
        return _select(step, after)
    if name in READABLE:
        columns, dropped = read_transformer(step, traced.columns, traced.sparse)
        sparse = getattr(step, "sparse_output", traced.sparse)
        return replace(after, columns=columns, sparse=sparse, checks=(*traced.checks, *dropped))
    mark = Opaque(type(step).__name__)
    marked = [Column(column.source, (*column.steps, mark)) for column in traced.columns]
    given = inputs_of(step).names or traced.names or [f"x{i}" for i in range(len(marked))]
    after = replace(after, columns=marked, names=given, is_stale=True)
    try:
        return _by_name(after, [str(made) for made in step.get_feature_names_out()])
    except (AttributeError, TypeError, ValueError):
        return after


def _as_received(step: Any, traced: Traced, table: Table | None) -> Traced:
    """The columns as this step gets them. Those that it takes as categories are noted."""
    inputs = inputs_of(step)
    names = None if inputs.has_placeholders else inputs.names
    if traced.is_stale and (names or inputs.width):
        traced = _by_name(traced, names or [""] * (inputs.width or 0))
    if inputs.width not in (None, len(traced.columns)):
        lost = next(filter(None, (c.first(Opaque) for c in traced.columns)), Opaque("before it"))
        traced = replace(traced, columns=[Column(NO_SOURCE, (lost,))] * (inputs.width or 0))
    for at in inputs.categories:
        if table is not None and _arrives_unchanged(traced, at, table):
            traced.categorical.add(traced.columns[at].source)
    if traced.frame is not None:
        return traced
    if not traced.sparse and names is not None:
        return replace(traced, frame=True, in_array=None)
    # A step that was fitted without names got an array, whose columns share one dtype.
    columns = traced.in_array or as_one_array(traced.columns)
    return replace(traced, columns=columns, frame=False, in_array=None)


def _arrives_unchanged(traced: Traced, at: int, table: Table) -> bool:
    """Codes that were only cast or filled in are categories. Numbers that were binned are not."""
    column = traced.columns[at]
    if column.source == NO_SOURCE or table.kind(table.features[column.source]) == "category":
        return False
    if not column.first(Opaque) or traced.sample is None:
        return True
    arrived = _some_columns(traced.sample, [at])
    arrived = np.asarray(arrived.toarray() if hasattr(arrived, "toarray") else arrived, object)
    own = table.column(table.features[column.source]).take(table.spread_rows(SAMPLE_ROWS))
    is_same = pd.to_numeric(arrived[:, 0], errors="coerce") == as_numbers(own)
    return bool(is_same.mean() > 0.5)


def _some_columns(sample: Callable[[], Any], positions: Any) -> Any:
    rows = sample()
    return rows.iloc[:, positions] if isinstance(rows, pd.DataFrame) else rows[:, positions]


def _by_name(traced: Traced, made: list[str]) -> Traced:
    """Steps name an output after its column, as in `age`, `age_sp_3` or `missingindicator_age`."""
    given = dict(zip(traced.names or (), traced.columns, strict=False))
    stems = {_as_words(name): column for name, column in given.items()}
    mixed = Column(NO_SOURCE, traced.columns[0].steps[-1:])

    def column(name: str) -> Column:
        words = _as_words(name)
        found = [given[name]] if name in given else [stems[s] for s in stems if s in words]
        found = [*traced.columns] if len(traced.columns) == 1 else found
        return found[0] if len(found) == 1 else mixed

    return replace(traced, columns=[column(name) for name in made], names=made, is_stale=False)


def _as_words(name: str) -> str:
    return f" {name.replace('_', ' ').replace('^', ' ')} "


def _side_by_side(step: Any, traced: Traced, after: Traced, table: Table | None) -> Traced:
    columns: list[Column] = []
    checks = [*traced.checks, *(column for column in traced.columns if column.steps)]
    sparse = False
    for label, transformer, positions in branches(step):
        branch = replace(
            traced,
            columns=[traced.columns[i] for i in positions.flat],
            checks=(),
            names=traced.names and [traced.names[i] for i in positions.flat],
            sample=traced.sample and partial(_some_columns, traced.sample, positions.tolist()),
        )
        branch = _through(transformer, branch, table)
        if branch.is_stale:
            made = getattr(step, "output_indices_", {}).get(label, slice(0, 1))
            branch = _by_name(branch, [""] * (made.stop - made.start))
        columns += branch.columns
        checks += branch.checks
        sparse |= branch.sparse
    if step.transformer_weights:
        columns = [replace(c, steps=(*c.steps, Opaque("transformer_weights"))) for c in columns]
    sparse = getattr(step, "sparse_output_", sparse)
    return replace(after, columns=columns, sparse=sparse, checks=tuple(checks))


def _select(selector: Any, traced: Traced) -> Traced:
    from sklearn.utils import get_tags

    guard = () if get_tags(selector).input_tags.allow_nan else (Finite(),)
    checks = [replace(column, steps=column.steps + guard) for column in traced.columns]
    chosen, in_array = selector.get_support(indices=True), as_one_array(traced.columns)
    kept, in_array = [traced.columns[i] for i in chosen], [in_array[i] for i in chosen]
    return replace(traced, columns=kept, checks=(*traced.checks, *checks), in_array=in_array)
