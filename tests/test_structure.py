"""The library's layers, read from its source."""

import ast
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1] / "interp_lib"
METHODS = {"effects", "importance", "linear", "rules"}
# What each part may import, besides itself.
BELOW = {
    "inputs": set(),
    "progress": set(),
    "datasets": {"inputs"},
    "plots": {"inputs", "messages"},
}
BELOW["messages"] = {"inputs"}
BELOW["result"] = {"inputs", "messages", "plots"}
BELOW["settings"] = {"messages", "plots"}
BELOW["models"] = {"inputs", "messages", "result"}
BELOW["trees"] = BELOW["models"] | {"models"}
BELOW["engines"] = BELOW["trees"] | {"trees", "progress"}
BELOW |= dict.fromkeys(METHODS, BELOW["engines"] | {"engines", "plots", "messages"})

KNOW_LIBRARIES = re.compile(r"models\b|trees\.readers\b|linear\.(from_\w+|formula)$")
LIBRARY = re.compile("lightgbm|lgbm|xgb|catboost|statsmodels|patsy|formulaic", re.IGNORECASE)
UNWRAPPERS = {"unwrap", "members", "library_of", "class_name", "base_names", "adapter_of"}
UNWRAPPERS |= {"parts", "branches", "first_step", "booster_of"}
INSIDES = {"steps", "named_steps", "transformers", "get_booster", "get_params"}
# scikit-learn's mark of what a fit has learned: classes_, coef_, best_estimator_ and so on.
LEARNED = re.compile(r"[a-z]\w*[a-z]_")
TOOLS = ("sklearn.metrics", "sklearn.model_selection", "sklearn.exceptions", "sklearn.utils")
OWN_TOOLS = {
    "importance.dependence": ("sklearn.ensemble",),
    "datasets.bundled": ("sklearn.datasets",),
}


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


SOURCES = {name_of(path): ast.parse(path.read_text("utf-8")) for path in ROOT.rglob("*.py")}
GENERAL = {name: tree for name, tree in SOURCES.items() if not KNOW_LIBRARIES.match(name)}


def imports(tree):
    """The full name of all that is imported, inside functions and by `import_module` too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "Imports are absolute."
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            given = node.args[0]
            first = given.values[0] if isinstance(given, ast.JoinedStr) else given
            if isinstance(first, ast.Constant):
                yield first.value.rstrip(".")


def own_imports(tree):
    for name in imports(tree):
        package, _, name = name.partition(".")
        while name and name not in SOURCES:
            name = name.rpartition(".")[0]
        if package == "interp_lib":
            yield name or "__init__"


def part_of(module):
    return module.partition(".")[0]


def circle(edges):
    sorter = TopologicalSorter()
    for importer, imported in edges:
        if importer != imported:
            sorter.add(importer, imported)
    try:
        sorter.prepare()
    except CycleError as error:
        return error.args[1]
    return None


EDGES = {(name, found) for name, tree in SOURCES.items() for found in own_imports(tree)}


def words(tree):
    """Each identifier and each string, but for docstrings, with its line."""
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if id(node) not in docstrings:
            texts = (value for _, value in ast.iter_fields(node) if isinstance(value, str))
            yield from ((getattr(node, "lineno", 0), text) for text in texts)


def looks_inside(tree):
    """Each use of an unwrapper, and each read of an attribute that only a fitted model has."""
    yield from (name for name in imports(tree) if name.rpartition(".")[2] in UNWRAPPERS)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            owner, name = ast.unparse(node.value), node.attr
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("getattr", "hasattr"):
            owner, name = ast.unparse(node.args[0]), str(getattr(node.args[1], "value", ""))
        else:
            continue
        # A traced column has steps too, which are our own.
        is_ours = name == "steps" and not re.search("model|estimator|given|pipe|forest", owner)
        is_inside = name in INSIDES and not is_ours
        is_learned = LEARNED.fullmatch(name) and owner not in ("np", "self")
        is_unwrapper = name in UNWRAPPERS and owner.endswith(("wrappers", "adapters"))
        is_past_model = owner.endswith((".estimator", "model.given", "read.given"))
        if is_inside or is_learned or is_unwrapper or is_past_model:
            yield f"{owner}.{name}"


def test_no_modules_import_each_other_in_a_circle():
    assert ("effects.ice", "engines.choice") in EDGES
    assert circle(EDGES) is None


def test_no_packages_import_each_other_in_a_circle():
    assert circle({(part_of(importer), part_of(imported)) for importer, imported in EDGES}) is None


def test_each_layer_imports_only_those_below_it():
    upwards = {
        (importer, imported)
        for importer, imported in EDGES
        if importer != "__init__"
        and part_of(imported) not in {part_of(importer), *BELOW[part_of(importer)]}
    }
    assert not upwards


def test_only_adapters_and_readers_name_a_modelling_library():
    named = [
        f"{name}:{line} {text}"
        for name, tree in GENERAL.items()
        for line, text in words(tree)
        if LIBRARY.search(text)
    ]
    assert not named


def test_only_adapters_and_readers_look_inside_a_model():
    assert not [f"{name}: {use}" for name, tree in GENERAL.items() for use in looks_inside(tree)]


def test_scikit_learn_is_elsewhere_only_a_tool():
    others = [
        f"{name}: {found}"
        for name, tree in GENERAL.items()
        for found in imports(tree)
        if part_of(found) == "sklearn" and not found.startswith(TOOLS + OWN_TOOLS.get(name, ()))
    ]
    assert not others


@pytest.mark.parametrize(
    "source",
    [
        "from interp_lib.models.wrappers import unwrap as peel",
        "wrappers.members(model)",
        "model.steps[-1]",
        "found.named_steps['scale']",
        "read.estimator.loss",
        "search.best_estimator_",
        "getattr(found, 'classes_', None)",
    ],
)
def test_these_checks_notice_a_look_inside(source):
    assert list(looks_inside(ast.parse(source)))


def test_these_checks_notice_hidden_imports_and_names_but_not_docstrings():
    tree = ast.parse(
        "def f(is_xgboost):\n"
        "    'LightGBM'\n"
        "    from interp_lib.plots import bars\n"
        "    return import_module(f'interp_lib.linear.{is_xgboost.real}'), 'CatBoost'"
    )
    assert set(own_imports(tree)) == {"plots.bars", "linear"}
    assert {text for _, text in words(tree) if LIBRARY.search(text)} == {"is_xgboost", "CatBoost"}
    assert circle({("a", "b"), ("b", "c"), ("c", "a")})
