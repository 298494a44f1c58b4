"""What a user can get from a result. The stored files hold these as their release gave them."""

import numpy as np
import pandas as pd


def table():
    rng, n = np.random.default_rng(0), 60
    X = pd.DataFrame(
        {
            "size": rng.normal(size=n).round(2),
            "age": pd.Series(rng.integers(18, 90, n)).mask(rng.random(n) < 0.2),
            "town": pd.Series(rng.choice(["north", "south", "west"], n), dtype=object),
        }
    )
    return X, X["size"] * 2 + X["age"].fillna(90) / 30 + (X["town"] == "west") + rng.normal(size=n)


def views(result):
    X, found = table()[0], {"table": result.table, "display": repr(result)}
    match type(result).__name__:
        case "Ice":
            found |= {"mean": result.mean, "centered": result.centered().table}
        case "Ale":
            found["uncentered"] = result.uncentered().table
        case "InteractionStrength":
            found["overall"] = result.overall
        case "Importance":
            found["compared"] = result.compare(result, labels=["a", "b"]).table
        case "Correlation":
            found["groups"] = str(result.groups(0.1))
        case "TreeRules":
            found |= {"text": result.to_text("ja"), "python": result.to_python()}
            found |= {"dot": result.to_dot(), "path": result.explain(X.iloc[3]).table}
        case "LinearSummary":
            found |= {"effects": result.effects(X).table, "row": result.explain(X.iloc[3]).table}
        case "TreeContributions" | "LinearEffects" | "LinearExplanation" | "PathExplanation":
            found["prediction"] = result.prediction
    return found
