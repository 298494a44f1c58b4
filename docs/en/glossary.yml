# The glossary, by English term, in alphabetical order. A term's slug is its anchor.
accumulated local effects (ALE):
  meaning: A feature's effect, summed from small changes to the rows near each value.
accuracy:
  meaning: The share of rows whose class is predicted correctly.
AUC:
  meaning: 'The area under the ROC curve: the chance that a random "yes" row gets a higher prediction than a random "no" row. 1 is perfect, and 0.5 is guessing.'
Brier score:
  meaning: The mean squared error of predicted probabilities. Lower is better.
categorical feature:
  meaning: A feature that holds labels, such as a season. Each label is a level.
centred ICE:
  meaning: ICE curves shifted to start at zero, so that their shapes can be compared.
confidence interval:
  meaning: A range made so that, over many samples, it holds the true value a stated share of the time.
contour:
  meaning: A line that joins points of equal prediction, as on a map of hills.
cross-validation:
  meaning: Cutting the rows into parts, called folds, and scoring each with a model fitted on the others.
decision path:
  meaning: The tests that one row meets on its way down a tree.
decision rule:
  meaning: The conditions that lead to one leaf of a tree.
decision tree:
  meaning: A model that predicts by asking a series of yes-or-no questions about a row.
early stopping:
  meaning: Adding no more trees once the score on rows set aside has stopped improving.
extrapolation:
  meaning: Asking the model about rows unlike any that it was fitted on.
feature:
  meaning: A column that the model reads.
feature effect:
  meaning: How the prediction changes with a feature.
feature importance:
  meaning: How much a model relies on a feature. It gives no direction.
Friedman's H:
  meaning: 'A measure of interaction: the share of two features'' joint effect that their separate effects leave unexplained.'
generalised additive model (GAM):
  meaning: A model that fits one curve for each feature, and adds the curves up.
global:
  meaning: About the model as a whole, over many rows.
gradient boosting:
  meaning: Adding up many small trees, each fitted to the errors that the earlier ones left. LightGBM, XGBoost and CatBoost fit such boosted trees.
grid:
  meaning: The values at which a feature is tried.
held-out rows:
  meaning: Rows that are kept from a model while it is fitted, so that they can score it fairly. Also called test data.
impurity:
  meaning: How mixed the targets in a tree's node are.
individual conditional expectation (ICE):
  meaning: One row's prediction as a feature varies. The mean of these curves is the PDP.
interaction:
  meaning: The effect of one feature depends on the value of another.
intercept:
  meaning: A linear model's output when every number is zero and every category is at its reference.
interpretability:
  meaning: How far a person can understand why a model predicts what it does.
interpretable model:
  meaning: A model whose own weights or rules can be read.
lasso:
  meaning: A linear model with a penalty that sets its least useful weights to exactly zero.
leaf:
  meaning: An end of a tree, which holds a prediction.
learning rate:
  meaning: In gradient boosting, the share of each new tree's correction that is applied. A lower rate needs more trees.
LIME:
  meaning: A method that explains one prediction with a simple model, fitted to the predictions around that row.
linear regression:
  meaning: A model whose prediction is a weighted sum of the features.
local:
  meaning: About one row's prediction.
log loss:
  meaning: An error of predicted probabilities that punishes confident mistakes hardest. Lower is better.
log-odds:
  meaning: 'The logarithm of the odds, log(p / (1 − p)). It stretches a probability p to any number: 0 is an even chance, and 2.2 is about 90%.'
logistic regression:
  meaning: A classifier whose log-odds are a weighted sum of the features.
mean decrease in impurity:
  meaning: The impurity that a feature's splits removed from the training rows.
model-agnostic:
  meaning: Needing only a model's predictions, and so fit for any model.
monotone:
  meaning: Only rising, or only falling, as a feature grows.
multicollinearity:
  meaning: Some features nearly follow from others, so that their weights are unstable.
numerical feature:
  meaning: A feature that holds amounts, such as a temperature.
odds:
  meaning: The chance that something happens, divided by the chance that it does not. A probability of 0.75 is odds of 3.
odds ratio:
  meaning: The factor by which one more unit multiplies the odds, not the probability.
out-of-bag:
  meaning: The training rows that a tree of a forest never saw.
overfitting:
  meaning: Learning accidents of the training rows that do not hold for new ones.
p-value:
  meaning: How often chance alone would give a weight this far from zero, if the true weight were zero. It is not the probability that there is no effect.
partial dependence plot (PDP):
  meaning: The mean prediction when a feature is set to each value in turn, in every row.
penalty:
  meaning: A cost on large weights, which pulls them towards zero while a model is fitted. Also called regularisation.
percentile:
  meaning: 'The value below which a given share of the rows lie: 5% of them are below the 5th percentile.'
permutation importance (PFI):
  meaning: The drop in score when a feature's values are shuffled among the rows.
pipeline:
  meaning: The steps that prepare the columns, joined with a model so that they fit and predict as one.
random forest:
  meaning: The average of many trees, each fitted on a random draw of the rows.
recall:
  meaning: The share of the true "yes" rows that a model finds.
reference category:
  meaning: The category against which the others' weights are measured.
resampling:
  meaning: 'Drawing a new table of the same size from the rows, with replacement: some come twice and others not at all. Also called the bootstrap.'
RMSE:
  meaning: 'The root mean squared error: the typical size of a prediction''s error, in the units of the target.'
row, instance:
  meaning: One case in the table, such as a passenger or a day.
R²:
  meaning: The share of the target's variance that a model accounts for. It is 1 for perfect predictions, 0 for always guessing the mean, and negative for worse.
seed:
  meaning: The number that fixes a program's random choices, so that a run can be repeated. In scikit-learn it is random_state.
SHAP:
  meaning: A method that splits one prediction among the features, averaging over every order in which they could be revealed.
split:
  meaning: A test in a tree that divides the rows in two.
standard deviation:
  meaning: The typical distance of a column's values from their mean.
standard error:
  meaning: How much an estimate would vary between samples. It is not the data's standard deviation.
surrogate model:
  meaning: A simple model fitted to imitate the predictions of a complex one.
t statistic:
  meaning: A weight divided by its standard error.
target:
  meaning: The column that the model predicts.
threshold:
  meaning: The value with which a split compares a feature.
training rows:
  meaning: The rows that a model is fitted on.
variance:
  meaning: 'How widely values vary: their mean squared distance from their mean.'
weight:
  meaning: The change in a linear model's output for one more unit of a feature. Also called a coefficient.
