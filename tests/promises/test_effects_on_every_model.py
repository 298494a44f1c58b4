import pickle

import numpy as np
import pandas as pd
import pytest

import interp_lib as il
from tests.promises import loops
from tests.promises.zoo import BUILDERS


def close(case, actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=case.tolerance)


def test_main_effects_of_every_column_equal_a_plain_loop(case, engines):
    names = loops.names_of(case.X)
    grid = dict.fromkeys(names, 4)
    for engine in engines:
        effects = il.main_effects(
            case.model, case.X, grid=grid, response=case.response, engine=engine
        )
        assert list(effects) == names
        assert effects.engine == engine
        for effect in effects.values():
            close(case, effect.values, loops.dependence(case.predict, case.X, effect.grid))


def test_weighted_joint_dependence_equals_a_plain_loop(case, engines):
    # The pipelines drop "note", and a column that the model does not read cannot be held.
    names = [name for name in loops.names_of(case.X) if name != "note"]
    names = [names[0], names[len(names) // 2], names[-1]]
    weights = np.random.default_rng(0).random(len(case.X))
    for engine in engines:
        options = {"sample_weight": weights, "response": case.response, "engine": engine}
        joint = il.partial_dependence(
            case.model, case.X, names, grid=dict.fromkeys(names, 2), **options
        )
        close(case, joint.values, loops.dependence(case.predict, case.X, joint.grid, weights))
        *free, held = names
        grid = {name: joint.grid[name] for name in free}
        cut = il.partial_dependence(
            case.model, case.X, free, grid=grid, fixed={held: joint.grid[held][0]}, **options
        )
        close(case, cut.values, joint.values[:, :, 0])


@pytest.mark.parametrize("rows", [slice(None), slice(0, 1)], ids=["all rows", "one row"])
def test_ice_of_every_column_equals_a_plain_loop(case, engines, rows):
    X = loops.rows_of(case.X, rows)
    for name in loops.names_of(X):
        for engine in engines:
            ice = il.ice(case.model, X, name, grid={name: 3}, response=case.response, engine=engine)
            expected = loops.curves(case.predict, case.X, name, ice.grid[name])
            close(case, ice.values, expected[rows])


# These models know their columns only by place, so another order is another table.
BY_PLACE = ["ridge on NumPy", "forest on NumPy", "integer names"]


@pytest.mark.parametrize("case", [name for name in BUILDERS if name not in BY_PLACE], indirect=True)
def test_columns_in_another_order_give_the_same_numbers(case, engines):
    names = loops.names_of(case.X)
    for engine in engines:
        options = {"grid": 3, "response": case.response, "engine": engine}
        turned = il.partial_dependence(case.model, case.X[names[::-1]], names[0], **options)
        close(case, turned.values, loops.dependence(case.predict, case.X, turned.grid))


@pytest.mark.parametrize("case", BY_PLACE, indirect=True)
def test_a_model_without_names_refuses_a_table_of_another_width(case, engines):
    narrow = case.X[:, 1:] if isinstance(case.X, np.ndarray) else case.X.iloc[:, 1:]
    for engine in engines:
        with pytest.raises(ValueError, match="pass the columns it was fitted on"):
            il.main_effects(case.model, narrow, engine=engine)


def test_results_pickle_without_the_model_and_have_a_tidy_table(case):
    first, second = loops.names_of(case.X)[:2]
    for function, features in [
        (il.partial_dependence, [first, second]),
        (il.main_effects, [first, second]),
        (il.ice, first),
    ]:
        result = function(case.model, case.X, features, grid=3, response=case.response)
        stored = pickle.dumps(result)
        assert type(case.model).__name__.encode() not in stored
        pd.testing.assert_frame_equal(pickle.loads(stored).table, result.table)
        assert f"{len(case.X)} rows" in repr(result)
        assert "<table" in result._repr_html_()
