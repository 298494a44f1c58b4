"""Trace each input of a pipeline's final estimator back to one of the user's columns."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs import pipeline_steps
from interp_lib.inputs.pipeline_steps import Column, Lookup, Opaque, Scale, Step
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import as_numbers
from interp_lib.models.adapters import inputs_of
from interp_lib.models.wrappers import base_names, branches, class_name, members, unwrap

NO_SOURCE = -1
SAMPLE_ROWS = 200
SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")
READABLE = ("SimpleImputer", *SCALERS, "OrdinalEncoder", "OneHotEncoder")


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
    # The sources that some step took as categories, with the levels that it recorded.
    categorical: dict[int, list[Any]] = field(default_factory=dict)

    @property
    def has_sources(self) -> bool:
        """Whether each column is known to come from one of the user's alone."""
        may_mix = any(getattr(step, "may_mix", 0) for c in self.columns for step in c.steps)
        return not may_mix and all(column.source != NO_SOURCE for column in self.columns)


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
            raise pipeline_steps.UnsupportedStep(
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
        columns, dropped = _read_transformer(step, traced.columns, traced.sparse)
        sparse = getattr(step, "sparse_output", traced.sparse)
        return replace(after, columns=columns, sparse=sparse, checks=(*traced.checks, *dropped))
    try:
        made = [str(name) for name in step.get_feature_names_out()]
    except (AttributeError, TypeError, ValueError):
        made = None
    is_elementwise = isinstance(getattr(step, "func", None), np.ufunc) or len(traced.columns) == 1
    may_mix = not is_elementwise and (made is None or hasattr(step, "norm"))
    mark = Opaque(type(step).__name__, may_mix)
    marked = [Column(column.source, (*column.steps, mark)) for column in traced.columns]
    given = inputs_of(step).names or traced.names or [f"x{i}" for i in range(len(marked))]
    after = replace(after, columns=marked, names=given, is_stale=True)
    return after if made is None else _by_name(after, made)


def _as_received(step: Any, traced: Traced, table: Table | None) -> Traced:
    """The columns as this step gets them. Those that it takes as categories are noted."""
    inputs = inputs_of(step)
    names = None if inputs.has_placeholders else inputs.names
    if traced.is_stale and (names or inputs.width):
        traced = _by_name(traced, names or [""] * (inputs.width or 0))
    if inputs.width not in (None, len(traced.columns)):
        lost = next(filter(None, (c.first(Opaque) for c in traced.columns)), Opaque("before it"))
        traced = replace(traced, columns=[Column(NO_SOURCE, (lost,))] * (inputs.width or 0))
    places: dict[Any, int] = {at: at for at in range(len(traced.columns))}
    places |= {name: at for at, name in enumerate(inputs.names or traced.names or ())}
    for key in inputs.categories:
        if table is not None and key in places:
            for source in _coded_sources(traced, places[key], table):
                traced.categorical.setdefault(source, []).extend(inputs.levels.get(key, ()))
    if traced.frame is not None:
        return traced
    if not traced.sparse and names is not None:
        return replace(traced, frame=True, in_array=None)
    # A step that was fitted without names got an array, whose columns share one dtype.
    columns = traced.in_array or _as_one_array(traced.columns)
    return replace(traced, columns=columns, frame=False, in_array=None)


def _coded_sources(traced: Traced, at: int, table: Table) -> Iterator[int]:
    """The user's columns that arrive here as codes: cast, filled in or renamed, but not binned."""
    column = traced.columns[at]
    if not column.first(Opaque) or traced.sample is None:
        yield from {column.source} - {NO_SOURCE}
        return
    sample = _some_columns(traced.sample, [at])
    arrived = np.asarray(sample.toarray() if hasattr(sample, "toarray") else sample, object)[:, 0]
    rows = table.spread_rows(SAMPLE_ROWS)
    for source in range(len(table.features)) if column.source == NO_SOURCE else [column.source]:
        if table.kind(name := table.features[source]) in ("integer", "float"):
            own = as_numbers(table.column(name).take(rows))
            pairs = pd.DataFrame({"own": own, "new": arrived})[~np.isnan(own)].drop_duplicates()
            is_one_to_one = source == column.source and pairs["new"].is_unique
            is_kept = pd.to_numeric(pairs["new"], errors="coerce") == pairs["own"]
            if pairs["own"].is_unique and (is_one_to_one or is_kept.mean() > 0.5):
                yield source


def _some_columns(sample: Callable[[], Any], positions: Any) -> Any:
    rows = sample()
    return rows.iloc[:, positions] if isinstance(rows, pd.DataFrame) else rows[:, positions]


def _by_name(traced: Traced, made: list[str]) -> Traced:
    """Steps name an output after its column, as in `age`, `age_sp_3` or `missingindicator_age`."""
    given = dict(zip(traced.names or (), traced.columns, strict=False))
    stems = {_as_words(name): column for name, column in given.items()}
    mixed = Column(NO_SOURCE, next((column.steps[-1:] for column in traced.columns), ()))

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

    guard = () if get_tags(selector).input_tags.allow_nan else (pipeline_steps.Finite(),)
    checks = [replace(column, steps=column.steps + guard) for column in traced.columns]
    chosen, in_array = selector.get_support(indices=True), _as_one_array(traced.columns)
    kept, in_array = [traced.columns[i] for i in chosen], [in_array[i] for i in chosen]
    return replace(traced, columns=kept, checks=(*traced.checks, *checks), in_array=in_array)


def _read_transformer(
    step: Any, columns: Sequence[Column], sparse: bool
) -> tuple[list[Column], list[Column]]:
    """The columns that come out of a READABLE step, and those that it reads but drops."""
    name = class_name(step)
    if name in SCALERS:
        dtype = _float_dtype(columns)
        scales = (_scale(step, i, dtype, sparse) for i in range(len(columns)))
        return [_then(c, scale, dtype) for c, scale in zip(columns, scales, strict=True)], []
    if name == "SimpleImputer":
        return _impute(step, columns)
    if name == "OrdinalEncoder":
        return [_then(c, _ordinal(step, i, c), step.dtype) for i, c in enumerate(columns)], []
    groups = [_one_hot(step, i, column) for i, column in enumerate(columns)]
    return [c for _, outputs in groups for c in outputs], [lookup for lookup, _ in groups]


def _as_one_array(columns: Sequence[Column]) -> list[Column]:
    """The same columns with the dtype of an array that holds them all."""
    dtype = _common_dtype(columns)
    return [replace(column, dtype=dtype) for column in columns]


def _then(column: Column, step: Step, dtype: Any) -> Column:
    return Column(column.source, (*column.steps, step), np.dtype(dtype), column.null_is_none)


def _common_dtype(columns: Sequence[Column]) -> np.dtype:
    def plain(dtype: Any) -> Any:
        if isinstance(dtype, pd.CategoricalDtype):
            return float if dtype.categories.dtype.kind in "iuf" else object
        if dtype is None or (dtype.kind in "biuf" and not isinstance(dtype, np.dtype)):
            return float
        return dtype if dtype.kind in "biuf" else object

    return np.result_type(*{plain(column.dtype) for column in columns} or {float})


def _float_dtype(columns: Sequence[Column]) -> np.dtype:
    dtype = _common_dtype(columns)
    return dtype if dtype.kind == "f" else np.dtype(float)


def _scale(scaler: Any, i: int, dtype: np.dtype, sparse: bool) -> Scale:
    name, clip = type(scaler).__name__, getattr(scaler, "clip", False)
    if name == "MinMaxScaler":
        stretch = (np.multiply, scaler.scale_[i]), (np.add, scaler.min_[i])
        return Scale(stretch, dtype, scaler.feature_range if clip else None)
    # Only StandardScaler rounds its constants to the table's dtype first.
    rounded = dtype.type if name == "StandardScaler" else lambda constant: constant
    operations: list[tuple[np.ufunc, Any]] = []
    if getattr(scaler, "with_mean", False):
        operations.append((np.subtract, rounded(scaler.mean_[i])))
    if getattr(scaler, "with_centering", False):
        operations.append((np.subtract, scaler.center_[i]))
    if scaler.scale_ is not None:
        scale = scaler.scale_[i]
        operations.append((np.multiply, 1 / scale) if sparse else (np.divide, rounded(scale)))
    return Scale(tuple(operations), dtype, (-1, 1) if clip else None)


def _impute(imputer: Any, columns: Sequence[Column]) -> tuple[list[Column], list[Column]]:
    marker, fills = imputer.missing_values, imputer.statistics_
    if imputer.strategy not in ("most_frequent", "constant"):
        dtype = _float_dtype(columns)
    elif any(not isinstance(fill, Real) for fill in fills):
        dtype = np.dtype(object)
    else:
        dtype = _common_dtype(columns)
    kept: list[Column] = []
    dropped: list[Column] = []
    for column, fill in zip(columns, fills, strict=True):
        empty = fill != fill and not imputer.keep_empty_features
        (dropped if empty else kept).append(
            _then(column, pipeline_steps.Fill(marker, fill, dtype), dtype)
        )
    for i in imputer.indicator_.features_ if imputer.add_indicator else ():
        kept.append(_then(columns[i], pipeline_steps.IsMissing(marker, dtype), dtype))
    return kept, dropped


def _level_codes(encoder: Any, i: int, own_code: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each level's code, and whether it is infrequent: those share the code after the others."""
    levels = encoder.categories_[i]
    rare_levels = getattr(encoder, "infrequent_categories_", [None] * (i + 1))[i]
    if rare_levels is None:
        return np.arange(len(levels), dtype=float), np.zeros(len(levels), dtype=bool)
    rare = pd.Index(levels, dtype=object).isin(pd.Index(rare_levels, dtype=object))
    frequent = ~rare & own_code
    return np.where(rare, frequent.sum(), np.cumsum(frequent) - 1).astype(float), rare


def _none_is_nan(encoder: Any, i: int, column: Column) -> bool:
    """Whether an earlier step hands over this column in a frame that holds None as NaN."""
    if not (column.steps and hasattr(encoder, "feature_names_in_")):
        return False
    text = all(isinstance(level, str) or level != level for level in encoder.categories_[i])
    return text and pd.Series(np.array(["text"], dtype=object)).dtype != object


def _ordinal(encoder: Any, i: int, column: Column) -> Lookup:
    levels = encoder.categories_[i]
    is_nan = np.array([level != level for level in levels])
    codes, _ = _level_codes(encoder, i, ~is_nan)
    codes[is_nan] = encoder.encoded_missing_value
    unknown = encoder.unknown_value if encoder.handle_unknown == "use_encoded_value" else None
    return Lookup(levels, codes, unknown, _none_is_nan(encoder, i, column))


def _one_hot(encoder: Any, i: int, column: Column) -> tuple[Column, list[Column]]:
    levels = encoder.categories_[i]
    codes, rare = _level_codes(encoder, i, np.ones(len(levels), dtype=bool))
    unknown = None if encoder.handle_unknown == "error" else -1.0
    if rare.any() and encoder.handle_unknown in ("infrequent_if_exist", "warn"):
        unknown = codes.max()
    looked_up = _then(
        column, Lookup(levels, codes, unknown, _none_is_nan(encoder, i, column)), float
    )

    members: dict[int, list[Any]] = {}
    for code, level in zip(codes.astype(int).tolist(), pd.Index(levels, dtype=object), strict=True):
        members.setdefault(code, []).append(level)
    dropped = None if encoder.drop_idx_ is None else encoder.drop_idx_[i]
    reference = () if dropped is None else tuple(members.pop(int(codes[dropped])))
    rare_code = codes.max() if rare.any() else None
    steps = [
        pipeline_steps.OneHot(k, tuple(members[k]), reference, bool(k == rare_code))
        for k in sorted(members)
    ]
    return looked_up, [_then(looked_up, step, encoder.dtype) for step in steps]
