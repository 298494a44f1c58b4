"""One reader for each tree library. A `Model` names its own, as `tree_reader`.

A reader has three functions:

- `read(estimator, traced)`: the Ensemble, and a Feature for each input of the estimator.
- `outline(estimator)`: its rough size and speed, without reading it.
- `gains(estimator)`: the library's own importance of each input, as (trees or 1, inputs).
  `GAIN` says what that measures, as a key under `[importance]` in the messages.

Reading is part of every call, so no reader loops over nodes in Python.
"""
