"""From whatever the user passed to one `Model`, by way of its library's adapter.

An adapter is a module of this package, named after its library. It has `read(estimator)`, which
gives the `Model`; `inputs(estimator)`; and, if the library's models can be refitted,
`refit_settings(estimator)`. An object from no known library is read by scikit-learn's conventions.
"""

from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any

from interp_lib.models import wrappers
from interp_lib.models.model import ESTIMATES, Inputs, Model
from interp_lib.models.wrappers import class_name, is_user_code, library_of, unwrap


def as_model(model: Any) -> Model:
    steps, final = unwrap(model)
    conventions = adapter_of(None)
    if isinstance(final, type):
        raise TypeError(f"model is the class {final.__name__}. Pass a fitted instance of it.")
    if class_name(final) in wrappers.SEARCHES and not final.refit:
        raise ValueError("The search has refit=False, so it keeps no model. Fit its best_params_.")
    if library_of(final) or hasattr(final, "predict") or hasattr(final, "predict_proba"):
        adapter = adapter_of(final)
        found = (conventions if conventions.has_own_predict(final) else adapter).read(final)
        inner = wrappers.members(final) if found.scale == "prediction" else []
        if scales := {as_model(member).scale for member in inner} - set(ESTIMATES):
            found = replace(found, scale=scales.pop(), scoring=None)
    elif callable(final):
        found = Model(final, final, is_function=True)
        if library_of(owner_of(final)):
            owner = as_model(owner_of(final))
            found = replace(found, conditions=owner.conditions, needs_offset=owner.needs_offset)
    else:
        raise TypeError(
            "model must be a fitted model with a predict method, or a function of a table; "
            f"got {type(final).__name__}."
        )
    # Accuracy is blind to most changes in the probability of a rare class.
    is_blind = found.scoring == "accuracy" and found.classes and found.predict
    scoring = wrapper_scoring(model, "neg_brier_score" if is_blind else found.scoring)
    is_foreign = found.runs_user_code or any(map(is_user_code, wrappers.all_estimators(model)))
    return replace(found, given=model, steps=steps, scoring=scoring, runs_user_code=is_foreign)


def adapter_of(part: Any) -> ModuleType:
    library = library_of(part)
    if library in (None, "sklearn"):
        return import_module("interp_lib.models.scikit_learn")
    adapter = import_module(f"interp_lib.models.{library}")
    version = import_module(library).__version__
    if tuple(map(int, version.split(".")[:2])) < adapter.OLDEST:
        oldest = ".".join(map(str, adapter.OLDEST))
        raise ValueError(
            f"{library} {version} is too old to be read rightly. Install {library}>={oldest}."
        )
    return adapter


def inputs_of(model: Any) -> Inputs:
    """The columns that a fitted model or step takes."""
    first = first_step(model)
    return adapter_of(first).inputs(first)


def first_step(model: Any) -> Any:
    """The part that reads the table. A wrapper that records no names leaves that to its members."""
    steps, final = unwrap(model)
    inner = steps or ([] if hasattr(final, "feature_names_in_") else wrappers.members(final))
    return first_step(inner[0]) if inner else final


def owner_of(model: Any) -> Any:
    """The model behind a bound method such as `model.predict`, or else what was given."""
    return getattr(model, "__self__", model)


def wrapper_scoring(model: Any, innermost: Any) -> Any:
    """What `model.score` computes, given what that of the last estimator inside it does."""
    name = class_name(model)
    if name == "Pipeline":
        inner = wrapper_scoring(model.steps[-1][1], innermost)
        # A function of the last step expects that step's table, so the pipeline must be asked.
        is_function = callable(inner) and not hasattr(inner, "_score_func")
        return adapter_of(None).model_score if is_function else inner
    if name not in (*wrappers.SEARCHES, "FrozenEstimator"):
        return innermost
    scoring = None if name == "FrozenEstimator" else model.scoring
    if callable(scoring) and isinstance(model.refit, str):  # It returns several scores.
        return adapter_of(None).model_score
    if isinstance(scoring, list | tuple | set):
        scoring = {each: each for each in scoring}
    if isinstance(scoring, dict):
        # With a function for refit, no one of several scores is the search's own.
        scoring = scoring.get(next(iter(scoring)) if len(scoring) == 1 else model.refit)
    return scoring or wrapper_scoring((wrappers.members(model) or [model.estimator])[0], innermost)
