"""The results of a statsmodels fit, with or without a formula."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError

from interp_lib.inputs.checks import listed
from interp_lib.messages import message
from interp_lib.models.model import PASS_A_FUNCTION, Inputs, Link, Model
from interp_lib.models.wrappers import class_name

OLDEST = (0, 14)
# The link of each model whose predict gives the mean of y. A GLM's is its family's.
LINKS = {
    **dict.fromkeys(["OLS", "WLS", "GLS", "GLSAR", "RLM", "QuantReg", "MixedLM"], "Identity"),
    **dict.fromkeys(["Poisson", "NegativeBinomial", "NegativeBinomialP"], "Log"),
    **{"GeneralizedPoisson": "Log", "Logit": "Logit", "Probit": "Probit", "GLM": "", "GEE": ""},
}
KNOWN_LINKS: dict[str, Link] = {"Identity": "identity", "Log": "exp", "Logit": "logistic"}
OTHER_MEANS = ("ZeroInflated", "TruncatedLF", "HurdleCount", "BetaModel", "IV2SLS")
# Their predict takes times, or columns that the fit has rearranged.
NO_TABLE = ("NominalGEE", "OrdinalGEE", "GLMGam", "ProcessMLE")
# A quoted column, or else a string to pass over, or else a name that is not called or assigned.
MENTION = re.compile(
    r"""Q\((["'])(?P<quoted>.*?)\1\)|`(?P<ticked>.*?)`|"[^"]*"|'[^']*'"""
    r"|(?<![\w.])(?P<name>[^\W\d]\w*)\b(?!\s*(?:\(|=[^=]))"
)


def read(results: Any) -> Model:
    if hasattr(results, "fit"):
        name = type(results).__name__
        raise NotFittedError(f"This {name} is not fitted. Call fit, and pass what it returns.")
    fitted = getattr(results, "model", results)
    kind = class_name(fitted) or ""
    if why := _why_unusable(results, fitted):
        raise TypeError(
            f"statsmodels' {type(fitted).__name__} {why}. {PASS_A_FUNCTION}, such as "
            "lambda X: results.predict(...)."
        )
    predict = partial(_predict, results, fitted_dtypes(fitted) if is_formula(fitted) else None)
    model = _with_condition(
        Model(results, predict, scoring="r2", linear_reader="from_statsmodels"), fitted
    )
    model = replace(model, runs_user_code=is_formula(fitted) or kind not in LINKS)
    if kind in ("MNLogit", "OrderedModel"):
        is_ordered = kind == "OrderedModel"
        classes = np.asarray(fitted.labels).tolist() if is_ordered else _classes(fitted)
        model = replace(model, link=None if is_ordered else "softmax", classes=classes)
        return replace(model, scale="probability", cutoff=0.5, scoring="accuracy")
    if kind == "PHReg":
        return replace(model, scale="log hazard ratio", scoring=None)
    if kind not in LINKS:
        is_mean = kind.startswith(OTHER_MEANS)
        return model if is_mean else replace(model, scale="output", scoring=None)
    link = KNOWN_LINKS.get(LINKS[kind] or type(fitted.family.link).__name__.title())
    model = replace(model, link=link)
    if link != "identity":
        model = replace(model, margin=partial(predict, which="linear"))
    if kind in ("Logit", "Probit") or type(getattr(fitted, "family", 0)).__name__ == "Binomial":
        # Of an outcome that a formula has made into a column for each level, it models the first.
        classes = _classes(fitted) if _is_made_of_levels(fitted) else None
        scoring = "accuracy" if np.isin(fitted.endog, (0, 1)).all() else "r2"
        model = replace(model, classes=classes or [0, 1], modelled=0 if classes else 1)
        return replace(model, scale="probability", cutoff=0.5, scoring=scoring)
    if is_formula(fitted) and fitted.endog_names not in fitted.data.frame:  # such as np.log(y)
        outcome = message("output.outcome", name=fitted.endog_names)
        return replace(model, conditions=(outcome, *model.conditions))
    return model


def inputs(results: Any) -> Inputs:
    fitted = results.model
    if is_formula(fitted):
        names = [str(name) for name in fitted_dtypes(fitted)]
        # A factor with a level for each value of its column takes that column as categories.
        factors = levels_by_factor(specification_of(fitted)).items()
        counts = (
            (name, len(levels)) for code, levels in factors for name in mentioned([code], fitted)
        )
        coded = {str(name) for name, n in counts if n and n >= len(_values(fitted, name))}
        return Inputs(names or None, None, [at for at, name in enumerate(names) if name in coded])
    design = fitted.data.orig_exog
    is_named = isinstance(design, pd.DataFrame | pd.Series)
    recorded = [str(name) for name in pd.DataFrame(design).columns] if is_named else None
    return Inputs(recorded, fitted.exog.shape[1], constant=constant_of(fitted))


def constant_of(model: Any) -> int | None:
    """The position of the design's column of ones, if it has one."""
    candidates = np.flatnonzero(model.exog[0] == 1).tolist()
    return next((at for at in candidates if (model.exog[:, at] == 1).all()), None)


def is_formula(model: Any) -> bool:
    return getattr(model, "formula", None) is not None


def specification_of(model: Any) -> Any:
    """patsy's DesignInfo or formulaic's ModelSpec."""
    return getattr(model.data, "model_spec", None) or model.data.design_info


def levels_by_factor(specification: Any) -> dict[str, Sequence[Any]]:
    if hasattr(specification, "factor_infos"):
        return {f.name(): info.categories or () for f, info in specification.factor_infos.items()}
    return {f.expr: state.levels for f, state in specification.factor_contrasts.items()}


def codes_of(term: Any) -> list[str]:
    """Each factor of a term, as it was typed."""
    return [factor.expr if hasattr(factor, "expr") else factor.name() for factor in term.factors]


def mentioned(codes: Sequence[str], model: Any) -> tuple[Hashable, ...]:
    """The columns of the model's data that these factors name."""
    columns = list(model.data.frame.keys())
    words: list[str] = []
    for code in codes:
        found = (m["quoted"] or m["ticked"] or m["name"] for m in MENTION.finditer(code))
        words += [code] if code in columns else found
    return tuple(column for column in columns if column in words)


def fitted_dtypes(model: Any) -> dict[Hashable, Any]:
    """Each column on the formula's right side, with the dtype that it had at fit."""
    names = mentioned(_codes(model), model)
    return {name: pd.Series(model.data.frame[name]).dtype for name in names}


def as_fitted(table: pd.DataFrame, dtypes: Mapping[Hashable, Any]) -> pd.DataFrame:
    """Levels are matched by label, however this table lists them."""
    # A formula puts back the rows that it dropped by their labels, which may repeat.
    table = table.reset_index(drop=True) if table.isna().any(axis=None) else table
    columns = {name: _as_dtype(column, dtypes.get(name)) for name, column in table.items()}
    return pd.DataFrame(columns, table.index)


def _why_unusable(results: Any, fitted: Any) -> str | None:
    is_series = any(".tsa." in base.__module__ for base in type(fitted).__mro__)
    if is_series or class_name(fitted) in NO_TABLE or not hasattr(results, "predict"):
        return "does not predict each row from a table of its columns"
    if getattr(fitted, "exog", None) is None:
        return "keeps no record of its columns, as after remove_data()"
    return None if getattr(fitted, "_no_exog_infl", True) else "reads a second table, exog_infl"


def _values(model: Any, name: Hashable) -> list[Any]:
    return pd.Series(model.data.frame[name]).dropna().unique().tolist()


def _codes(model: Any) -> list[str]:
    return [code for term in specification_of(model).term_slices for code in codes_of(term)]


def _with_condition(model: Model, fitted: Any) -> Model:
    """On new rows, predict takes an exposure of 1, an offset of 0 and no random effects."""
    if getattr(fitted, "exposure", None) is not None:
        return replace(model, conditions=(message("output.exposure"),), needs_offset=True)
    if np.any(getattr(fitted, "offset", 0)):
        return replace(model, conditions=(message("output.offset"),), needs_offset=True)
    is_mixed = class_name(fitted) == "MixedLM"
    return replace(model, conditions=(message("output.fixed_effects"),)) if is_mixed else model


def _is_made_of_levels(model: Any) -> bool:
    columns = getattr(model.data.orig_endog, "columns", ())
    return len(columns) > 1 and all(str(name).endswith("]") for name in columns)


def _classes(model: Any) -> list[Any]:
    """The user's own label for each column of the outcome."""
    outcome = model.data.orig_endog
    if np.squeeze(outcome).ndim == 1:
        return np.ravel(outcome)[model.wendog.argmax(axis=0)].tolist()
    if not (is_formula(model) and _is_made_of_levels(model)):
        return list(pd.DataFrame(outcome).columns)
    # A formula names them like "sick[yes]", so a number or a boolean has to be looked up again.
    start = str(model.formula).partition("~")[0].strip()
    seen = [level for name in mentioned([start], model) for level in _values(model, name)]
    levels = {str(level): level for level in (False, True, *seen)}
    return [levels.get(text, text) for text in (name.partition("[")[2][:-1] for name in outcome)]


def _predict(results: Any, dtypes: Mapping | None, batch: Any, **options: Any) -> Any:
    if dtypes is not None:
        batch = as_fitted(batch, dtypes)
    else:
        batch = np.asarray(batch, dtype=float)
        if batch.shape[1] < results.model.exog.shape[1]:
            batch = np.insert(batch, constant_of(results.model) or 0, 1.0, axis=1)
    try:
        answer = results.predict(exog=batch, **options)
    except (AttributeError, KeyError, IndexError, NotImplementedError, TypeError) as error:
        raise TypeError(
            f"statsmodels' {type(results.model).__name__} cannot predict from a table alone "
            f"({error!r}). {PASS_A_FUNCTION}."
        ) from error
    return getattr(answer, "predicted_values", answer)


def _as_dtype(column: pd.Series, dtype: Any) -> pd.Series:
    if not isinstance(dtype, pd.CategoricalDtype):
        return _plain(column)
    unseen = column[column.notna() & ~column.isin(dtype.categories)].unique().tolist()
    if unseen:
        raise ValueError(
            f"The formula knows the levels {listed(dtype.categories)} of {column.name!r}; "
            f"got {listed(unseen)}."
        )
    return column.astype("category").cat.set_categories(dtype.categories, ordered=dtype.ordered)


def _plain(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).infer_objects()
    if isinstance(column.dtype, np.dtype) or column.dtype.kind in "mM":
        return column
    if column.dtype.kind not in "iuf":
        return column.astype(object).where(column.notna(), np.nan).infer_objects()
    return column.astype(float)
