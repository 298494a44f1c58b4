"""Each recipe is right for other models and tables, once what its paragraph names is replaced."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest
from matplotlib.text import Text
from plotly.graph_objects import Figure
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_wine

import interp_lib as il
from tests.recipes import answers
from tests.recipes import second_models as jobs
from tests.recipes.adapted_recipe import RECIPES, adapted, named_in, paragraph_of, scripts_of

# These start from a file or from a fit of their own, and are tested beside this.
TESTED_ELSEWHERE = ("own_file", "dummies")
LONGEST_LINE = 92

EXAMPLE_WORDS = [
    *load_diabetes().feature_names,
    *load_wine().feature_names,
    *il.datasets.load_bike()[0],
    *il.datasets.load_california()[0],
    *il.datasets.load_iris()[0],
    *il.datasets.load_titanic()[0],
    *[
        r"rentals?",
        r"surviv\w+",
        r"passengers?",
        r"houses?",
        "temperature",
        "°C",
        "humidity",
        r"\w*(?:天气|天気|租车量|貸出数)\w*",
    ],
]
OF_EXAMPLES = re.compile(rf"(?<!\w)({'|'.join(EXAMPLE_WORDS)})(?!\w)", re.IGNORECASE)
OF_CLASSIFIERS = re.compile("Brier|accuracy|recall|probabilit|odds", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """How to adapt one script. The model and the rows come from each job."""

    check: Callable
    others: dict = field(default_factory=dict)  # a function among these is given the job
    jobs: Sequence = tuple(jobs.ANY)
    only: str = ""  # the paragraph's words, if the script is not for every model


def local_cluster(job):
    from dask.distributed import LocalCluster

    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **local)


def other_score(job):
    return '"neg_mean_absolute_error"' if job.outcome == jobs.NUMBER else '"recall_macro"'


def names_with_units(job):
    names = {"price": "Price (€)", "tenure": "Tenure (years)"}
    return names | {"output": "spend (€)"} if job.outcome == jobs.NUMBER else names


PRICE, RATING, TENURE, PLAN = '"price"', '"rating"', '"tenure"', '"plan"'
TWO, THREE = {"features": ["tenure", "plan"]}, {"features": ["price", "tenure", "plan"]}
TARGET = {"target": lambda job: job.target}
ONE_TABLE = [jobs.FOREST]
ONE_TREE = {"jobs": jobs.TREES, "only": "must be a single decision tree"}
TREES = {"jobs": jobs.ENSEMBLES, "only": "must be a tree, a forest or a booster"}
LINEAR = {"jobs": [jobs.LINEAR, jobs.LOGISTIC_2, jobs.LOGISTIC_3], "only": "must be a linear model"}

ENTRIES = {
    "ale_beside_pdp": Entry(answers.ale_beside_pdp, {'"Longitude"': TENURE}),
    "all_features": Entry(answers.main_effects),
    "band_from_refits": Entry(answers.band, {'"hum"': PRICE} | TARGET),
    "categories": Entry(answers.dependence, {'"weather"': PLAN}),
    "centred_ice": Entry(
        answers.centred_ice, {"rows": lambda job: job.X, '"HouseAge"': PRICE, '"AveOccup"': PLAN}
    ),
    "chosen_score": Entry(answers.chosen_score, {'"recall"': other_score}),
    "cjk_labels": Entry(
        answers.cjk_labels,
        {
            '"weather"': PLAN,
            "chinese": {"plan": "套餐", "basic": "基础版"},
            "japanese": {"plan": "プラン", "basic": "ベーシック"},
        },
    ),
    "contours": Entry(answers.dependence, {'"bmi"': PRICE, '"s5"': TENURE}),
    "correlation_heat_map": Entry(answers.correlation, {}, ONE_TABLE, "For your own table"),
    "dask_cluster": Entry(answers.main_effects, {"cluster": local_cluster} | TWO),
    "drop_column": Entry(answers.drop_column),
    "effect_plot": Entry(answers.effect_plot, {"row=5": "row=7"}, **LINEAR),
    "feature_dependence": Entry(answers.feature_dependence, {}, ONE_TABLE, "For your own table"),
    "feature_groups": Entry(
        answers.importance,
        {"groups": {"offer": ["price", "plan"], "use": ["rating", "tenure", "visits"]}},
    ),
    "figure_for_paper": Entry(
        answers.figure_for_paper,
        {'"temp"': PRICE, '"hum"': TENURE, "names": names_with_units},
    ),
    "groups_from_correlation": Entry(answers.importance),
    "ice_curves": Entry(answers.ice, {'"bmi"': PRICE}),
    "impurity_importance": Entry(answers.impurity, {}, [*jobs.NATIVE, jobs.FOREST], TREES["only"]),
    "log_odds": Entry(
        answers.log_odds,
        {'"temp"': PRICE},
        [jobs.LIGHTGBM_2, jobs.FOREST_2, jobs.LOGISTIC_3],
        "must be a classifier with probabilities",
    ),
    "missing_values": Entry(answers.missing_values, {'"Age"': TENURE}),
    "multiclass": Entry(
        answers.dependence,
        {'"petal length"': TENURE},
        [jobs.FOREST_3, jobs.LIGHTGBM_3],
        "a classifier with three or more classes",
    ),
    "native_categories": Entry(answers.main_effects, TWO, jobs.NATIVE),
    "noise_column": Entry(answers.noise_column, {"model": lambda job: clone(job.model)}, **TREES),
    "number_with_category": Entry(answers.dependence, {'"hum"': TENURE, '"weather"': PLAN}),
    "odds_ratios": Entry(
        answers.weights,
        {},
        [jobs.LOGISTIC_2, jobs.LOGISTIC_3, jobs.STATSMODELS],
        "must be a logistic regression",
    ),
    "one_pdp": Entry(answers.dependence, {'"bmi"': TENURE}),
    "out_of_bag": Entry(
        answers.out_of_bag, {}, jobs.BAGGED, "must be a bagged scikit-learn forest"
    ),
    "path_on_tree": Entry(answers.path_on_tree, {"row": lambda job: job.X.iloc[7]}, **ONE_TREE),
    "permutation_importance": Entry(answers.held_out_importance),
    "pipeline": Entry(answers.main_effects, TWO, [jobs.FOREST, jobs.LOGISTIC_2, jobs.FOREST_3]),
    "plain_function": Entry(
        answers.plain_function, {"rentals": lambda job: job.predict_one, '"temp"': TENURE}
    ),
    "polars_table": Entry(answers.polars_table, {'"temp"': PLAN}, jobs.POLARS),
    "rank_interactions": Entry(answers.interactions),
    "rules_as_sql": Entry(answers.rules_as_sql, **ONE_TREE),
    "rules_as_text": Entry(answers.rules_as_text, **TREES),
    "several_models": Entry(
        answers.several_models,
        {"models": lambda job: {"a": clone(job.model), "b": clone(job.model)}, '"temp"': PRICE},
    ),
    "slider": Entry(answers.dependence, THREE),
    "subgroups": Entry(answers.subgroups, {'"Sex"': PLAN, '"Age"': PRICE}),
    "surface": Entry(answers.dependence, {'"temp"': PRICE, '"hum"': TENURE}),
    "surrogate_tree": Entry(
        answers.surrogate_tree,
        {"answers": lambda job: job.predict_one(job.X)},
        [*jobs.ANY, jobs.NULLABLE],
    ),
    "three_feature_cube": Entry(answers.dependence, THREE),
    "three_feature_panels": Entry(answers.panels, THREE),
    "three_feature_slice": Entry(
        answers.slices,
        {"features": ["price", "rating"], "slices": [{"plan": "basic"}, {"plan": "premium"}]}
        | TARGET,
    ),
    "training_vs_held_out": Entry(answers.training_and_held_out),
    "waterfall": Entry(answers.waterfall, {"row=1": "row=7"}, **TREES),
    "weights_with_intervals": Entry(answers.weights, **LINEAR),
}

FLOATS = {"jobs": jobs.FLOATS[:2], "only": "only columns of floats without gaps"}
SKLEARN_ENTRIES = {
    "all_features": Entry(answers.sklearn_dependence, **FLOATS),
    "contours": Entry(answers.sklearn_dependence, {'"bmi"': PRICE, '"s5"': RATING}, **FLOATS),
    "correlation_heat_map": Entry(answers.sklearn_correlation, {}, ONE_TABLE, "For your own table"),
    "ice_curves": Entry(answers.sklearn_dependence, {'"bmi"': PRICE}, **FLOATS),
    "impurity_importance": Entry(answers.sklearn_bars, {}, jobs.FLOATS, "no pipeline"),
    "one_pdp": Entry(answers.sklearn_dependence, {'"bmi"': PRICE}, **FLOATS),
    "permutation_importance": Entry(answers.sklearn_bars),
    "training_vs_held_out": Entry(answers.sklearn_bars),
}
BY_TAB = [ENTRIES, SKLEARN_ENTRIES]
CASES = [
    pytest.param(name, tab, job, id=f"{name}{' by scikit-learn' * tab}: {job}")
    for tab, entries in enumerate(BY_TAB)
    for name, entry in entries.items()
    for job in entry.jobs
]


@pytest.fixture
def run_script(monkeypatch, tmp_path, capsys):
    """Runs a script. Gives its variables, what it `printed`, and all the `words` that it showed."""
    words = []

    def show():
        for number in plt.get_fignums():
            figure = plt.figure(number)
            figure.draw_without_rendering()
            words.extend(text.get_text().replace("\n", " ") for text in figure.findobj(Text))

    def run(script, variables):
        exec(script, variables)
        printed = capsys.readouterr().out
        return SimpleNamespace(**variables, printed=printed, words="\n".join([printed, *words]))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", show)
    monkeypatch.setattr(Figure, "show", lambda figure: words.append(str(figure.layout)))
    yield run
    plt.close("all")


@pytest.mark.parametrize(("name", "tab", "job"), CASES)
def test_a_recipe_is_right_for_the_readers_own_model(run_script, name, tab, job):
    entry, named = BY_TAB[tab][name], named_in(paragraph_of(name))
    others = {old: new(job) if callable(new) else new for old, new in entry.others.items()}
    offered = deepcopy(job.variables) | others
    script, variables = adapted(scripts_of(name)[tab], {old: offered[old] for old in named})
    assert not re.search(r"load_\w+\(", script), "The script still loads the example's data."

    run = run_script(script, variables)

    assert run.words.strip() and not OF_EXAMPLES.findall(run.words)
    if job.outcome == jobs.NUMBER:
        assert not OF_CLASSIFIERS.findall(run.words)
    elif name != "surrogate_tree":  # Its R² is against a probability.
        assert "R²" not in run.words
    entry.check(run, job)


@pytest.mark.parametrize("name", [n for n in RECIPES if not n.startswith(TESTED_ELSEWHERE)])
def test_each_script_has_an_entry_that_follows_its_paragraph(name):
    paragraph = paragraph_of(name)
    named = named_in(paragraph)
    for script, entries in zip(scripts_of(name), BY_TAB, strict=False):
        assert name in entries, "Add the recipe to the table above."
        entry = entries[name]
        assert entry.others.keys() <= set(named)
        assert all(re.search(rf"(?<!\w){re.escape(old)}(?!\w)", script) for old in named)
        assert entry.only in paragraph
        assert entry.only or {job.outcome for job in entry.jobs} == set(jobs.OUTCOMES)


@pytest.mark.parametrize("name", RECIPES)
def test_no_line_of_a_script_needs_scrolling(name):
    lines = "\n".join(scripts_of(name)).splitlines()
    assert not [line for line in lines if len(line) > LONGEST_LINE]


def test_adapting_deletes_the_named_lines_and_those_that_only_fed_them():
    script = "X, y = load()\ny = y + 1\nn = 2\nmodel = fit(X, y, n)\nplot(model, X, 'a', n)"
    new, variables = adapted(script, {"model": 1, "X": 2, "'a'": "'b'"})
    assert new == "n = 2\nplot(model, X, 'b', n)" and variables == {"model": 1, "X": 2}
