"""Give a model the user's table as its owner would: the same columns, order, dtypes and index."""

from collections.abc import Hashable
from contextlib import suppress
from copy import copy
from difflib import get_close_matches
from typing import Any

import numpy as np
from pandas.api.types import infer_dtype

from interp_lib.inputs.checks import listed
from interp_lib.inputs.rows import as_weights
from interp_lib.inputs.table import (
    ArrayTable,
    Columns,
    PandasTable,
    Table,
    as_table,
    by_recorded_name,
)
from interp_lib.inputs.values import like
from interp_lib.models.adapters import adapter_of, as_model, first_step, inputs_of, owner_of
from interp_lib.models.model import Inputs, Model, Predictor, Response
from interp_lib.models.pipeline import SCALERS, trace
from interp_lib.models.wrappers import class_name, library_of, parts

# These take any numbers as floats, and neither write to their input nor keep it.
READ_ONLY = tuple(
    f"sklearn.{module}"
    for module in ("linear_model", "discriminant_analysis", "naive_bayes", "neural_network")
)


def prepare(
    model: Any, X: Any, target: Any, response: Response, sample_weight: Any
) -> tuple[Predictor, Table]:
    """The chosen outputs of the user's model, and the table to ask for them on."""
    predictor = Predictor.of(as_model(model), target, response)
    table, owner = table_for(predictor.model, X, sample_weight), owner_of(model)
    if any(adapter_of(part).inputs(part).categories for part in parts(owner)):
        found = trace(owner, table).categorical
        table.categorical = {table.features[at]: levels for at, levels in found.items()}
    return predictor, table


def check_levels(predictor: Predictor, table: Table, values: Columns) -> None:
    """Refuse a level that X lacks, unless the model records it or tells it from a made-up one."""
    for name in (name for name in values if table.kind(name) == "category"):
        column = table.column(name)
        own = getattr(column.dtype, "categories", column.dropna().unique())
        known = dict.fromkeys([*own.tolist(), *table.categorical.get(name, ())])
        for level in values[name].dropna().tolist():
            if level in known or isinstance(level, bool):
                continue
            may_be_unrecorded = len(known) < inputs_of(predictor.model.estimator).most_unrecorded
            if may_be_unrecorded and not get_close_matches(str(level), map(str, known), 1, 0.85):
                continue
            made_up = "?unknown?" if isinstance(level, str) else 32_749
            answer = _answer_at(predictor, table, name, level)
            if answer is None or np.array_equal(
                answer, _answer_at(predictor, table, name, made_up)
            ):
                raise ValueError(
                    f"Neither X nor the model knows the level {level!r} of {name!r}. They have "
                    f"{listed(list(known))}. If you do mean it, add a row that has it to X, or "
                    "list it in a category column's dtype."
                )


def _answer_at(predictor: Predictor, table: Table, name: Hashable, level: Any) -> Any:
    with suppress(Exception):
        values = like(table.column(name), [level]).repeat(table.n_rows)
        return predictor.outputs(table.native(None, {name: values}))
    return None


def table_for(model: Model, X: Any, sample_weight: Any = None, *, to_refit: bool = False) -> Table:
    """The user's table, set up to give the model its own columns in the form it was fitted on.

    X may lack a column that the model never reads, unless the model is to be refitted.
    """
    table, owner = as_table(X), owner_of(model.given)
    first, inputs = first_step(owner), _expected(inputs_of(owner), table)
    if isinstance(table, ArrayTable):
        table = _from_array(table, inputs)
    elif inputs.names is not None:
        table = table if library_of(first) in ("sklearn", None) else _in_pandas(table)
        spared = set() if to_refit else set(inputs.unread) - set(table.names)
        _choose_features(model, table, [name for name in inputs.names if name not in spared])
    elif inputs.width is not None and class_name(first):
        table.check_width(inputs.width)
        table = _in_pandas(table)
        # Only text names are recorded, so a model may well have been fitted on numbered columns.
        table.gives_arrays = any(isinstance(name, str) for name in table.names)
    _check_dtypes(table, inputs)
    table.weights = as_weights(sample_weight, table)
    return table


def _check_dtypes(table: Table, inputs: Inputs) -> None:
    numbers = (table.features[at] for at in inputs.numbers if at < len(table.features))
    if coded := [name for name in numbers if table.column(name).dtype == "category"]:
        raise ValueError(
            f"The model was fitted on numbers in {listed(coded)}, where X has categories. "
            "Pass the numbers that it was fitted on."
        )
    columns = () if inputs.takes_text else map(table.column, table.features)
    if texts := [c.name for c in columns if infer_dtype(c) == "string"]:
        raise ValueError(
            f"X has text in {listed(texts)}, which this model cannot take. Pass the dtypes that it "
            'was fitted on, as with .astype("category").'
        )


def takes_reused_batch(model: Model, table: Table) -> bool:
    """Whether the model takes these columns as one block of floats, and leaves that alone."""
    final, dtypes = model.estimator, {table.column(name).dtype for name in table.features}
    is_read_only = type(final).__module__.startswith(READ_ONLY) and not hasattr(final, "estimator_")
    # So is a booster, but to it a column of whole numbers may be a category.
    is_read_only |= library_of(final) in ("catboost", "lightgbm", "xgboost") and len(dtypes) == 1
    is_read_only &= all(class_name(step) in SCALERS and step.copy for step in model.steps)
    if model.runs_user_code or not is_read_only:
        return False
    are_plain = all(isinstance(dtype, np.dtype) for dtype in dtypes)
    return are_plain and np.asarray(table.native(slice(0, 1))).dtype == np.float64


def _expected(inputs: Inputs, table: Table) -> Inputs:
    """Without made-up names, unless the table has them too, or a constant that it lacks."""
    names, given = inputs.names, set(map(str, table.names))
    is_array = isinstance(table, ArrayTable)
    if inputs.has_placeholders and (is_array or not set(names or ()) <= given):
        return inputs._replace(names=None)
    if inputs.constant is None or inputs.width is None:
        return inputs
    if names and not is_array:
        has_constant = names[inputs.constant] in given
    else:
        has_constant = len(table.names) >= inputs.width
    if has_constant:
        return inputs
    names = names and [name for at, name in enumerate(names) if at != inputs.constant]
    return Inputs(names, inputs.width - 1)


def _from_array(table: Table, inputs: Inputs) -> Table:
    if inputs.width is not None:
        table.check_width(inputs.width)
    elif inputs.names is not None:
        raise TypeError("A formula needs a table with column names; X is a NumPy array.")
    if inputs.names is None:
        return table
    named = PandasTable(table.to_pandas().set_axis(inputs.names, axis=1))
    named.takes_positions = True
    return named


def _in_pandas(table: Table) -> PandasTable:
    return table if isinstance(table, PandasTable) else PandasTable(table.to_pandas())


def _choose_features(model: Model, table: Table, names: list[str]) -> None:
    """The recorded columns, in their order. A user's own code gets the rest if it reads them."""
    known = by_recorded_name(table.names)
    recorded = [known[name] for name in names if name in known]
    if model.runs_user_code and not len(recorded) == len(names) == len(table.names):
        whole, part, in_order = copy(table), copy(table), iter(recorded)
        whole.features = [next(in_order) if name in recorded else name for name in table.names]
        part.features = recorded
        answer = _answer(model, whole)
        if answer is not None and not np.array_equal(answer, _answer(model, part)):
            table.features = whole.features
            return
    table.features = table.match(names, names)


def _answer(model: Model, table: Table) -> Any:
    with suppress(Exception):
        call = model.predict or model.margin or model.labels
        return call and np.asarray(model.ask(call, table.native()))
    return None
