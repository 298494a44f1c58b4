# The glossary, by English term.
interpretability:
  meaning: How far a person can understand why a model predicts what it does.
interpretable model:
  meaning: A model whose own weights or rules can be read.
model-agnostic:
  meaning: Needing only a model's predictions, and so fit for any model.
global / local:
  meaning: About the model as a whole / about one prediction.
feature / target:
  meaning: A column that the model reads / the column that it predicts.
row, instance:
  meaning: One case in the table, such as a passenger or a day.
numerical / categorical feature:
  meaning: A feature that holds amounts / one that holds labels.
partial dependence plot (PDP):
  meaning: The mean prediction when a feature is set to each value in turn, in every row.
individual conditional expectation (ICE):
  meaning: One row's prediction as a feature varies. The mean of these curves is the PDP.
centred ICE:
  meaning: ICE curves shifted to start at zero, so that their shapes can be compared.
accumulated local effects (ALE):
  meaning: A feature's effect, summed from small changes to the rows near each value.
interaction:
  meaning: The effect of one feature depends on the value of another.
feature effect:
  meaning: How the prediction changes with a feature.
grid / contour:
  meaning: The values at which a feature is tried / a line of equal prediction.
extrapolation:
  meaning: Asking the model about rows unlike any that it was fitted on.
feature importance:
  meaning: How much a model relies on a feature. It gives no direction.
permutation importance (PFI):
  meaning: The drop in score when a feature's values are shuffled among the rows.
impurity:
  meaning: How mixed the targets in a tree's node are.
mean decrease in impurity:
  meaning: The impurity that a feature's splits removed from the training rows.
out-of-bag:
  meaning: The training rows that a tree of a forest never saw.
decision tree / rule / path:
  meaning: A model of nested tests / the conditions of one leaf / the tests that one row meets.
leaf:
  meaning: An end of a tree, which holds a prediction.
split / threshold:
  meaning: A test that divides the rows in two / the value that it compares with.
random forest:
  meaning: The average of many trees, each fitted on a random draw of the rows.
linear / logistic regression:
  meaning: A weighted sum of the features, as the prediction / as its log-odds.
weight / intercept:
  meaning: The change for one more unit of a feature / the output when all features are zero.
standard error:
  meaning: How much an estimate would vary between samples. It is not the data's standard deviation.
t statistic:
  meaning: A weight divided by its standard error.
confidence interval:
  meaning: A range made so that, over many samples, it holds the true value a stated share of the time.
odds ratio:
  meaning: The factor by which one more unit multiplies the odds, not the probability.
reference category:
  meaning: The category against which the others' weights are measured.
multicollinearity:
  meaning: Some features nearly follow from others, so that their weights are unstable.
training / test data:
  meaning: The rows that a model is fitted on / those held out to score it.
overfitting:
  meaning: Learning accidents of the training rows that do not hold for new ones.
surrogate model:
  meaning: A simple model fitted to imitate the predictions of a complex one.
