"""One reader for each tree library, listed in `interp_lib.trees.model.READERS`.

A reader has four functions:

- `is_fitted(estimator)`.
- `read(traced)`: the Ensemble, and a Feature for each input of the estimator.
- `outline(estimator)`: the number of trees, and their rough depth and leaves, without reading.
- `gains(estimator)`: the library's own importance of each input.

Reading is part of every call, so no reader loops over nodes in Python.
"""
