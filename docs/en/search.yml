# What search knows beyond the text of the pages. The English lists serve every language.
# Each list is separated by commas. Case, hyphens and English endings do not matter.

# Words that ask, and name nothing.
ignored: >-
  a, about, also, am, an, and, any, anything, are, as, at, based, be, been, but, by, can, could,
  did, do, does, doesn, don, enough, find out, for, from, get, give, go, going, had, has, have,
  help, how, i, if, il, in, instead, interp_lib, into, is, isn, it, its, just, kind of, know,
  let, lets, like, ll, look, m, make, may, me, mean by, much, my, need, no matter, of, on, or,
  our, out, please, possible, put, really, s, see, should, show, so, some, something, sort of,
  still, t, tell, than, that, the, them, then, there, these, they, this, those, to, turn,
  typeerror, up, use, userwarning, using, valueerror, ve, very, want, was, way, we, were, what,
  where, which, who, will, with, work out, would, you, your

# Each line holds words that stand for each other.
synonyms:
  - feature, variable, column, predictor, covariate, input, attribute, regressor
  - row, sample, instance, observation, record, customer, patient, person, data point
  - importance, important, matter, influential, relevance, relevant
  - effect, affect, influence, impact
  - plot, chart, graph, figure, draw, visualize, visualise, visualization, visualisation, diagram
  - explain, interpret, explanation, interpretation, understand
  - one, single, individual, specific, particular, 1
  - two, pair, 2, 2d, pairwise, bivariate
  - three, 3, third, triple
  - several, multiple, many
  - all, every, each
  - compare, comparison, versus, vs, difference, differ, different
  - partial dependence, PDP, partial dependency, partial plot
  - ICE, individual conditional expectation, ceteris paribus
  - ALE, accumulated local effects
  - permutation, permute, shuffle, PFI
  - out-of-bag, OOB
  - impurity, gini, MDI
  - weight, coefficient, coef, beta
  - confidence interval, CI, error bar, interval
  - uncertainty, uncertain, variability, stability, stable, unstable
  - log-odds, logit
  - correlation, collinear, collinearity, multicollinearity
  - category, categorical, nominal, factor
  - one-hot, onehot, dummy, OneHotEncoder, get_dummies
  - missing, NaN, null, NA, blank, gaps
  - score, metric, scorer
  - held-out, test set, test data, validation, holdout
  - training, train
  - remove, drop, delete, eliminate, discard, prune, get rid of
  - useless, unnecessary, irrelevant, unimportant, unneeded
  - slow, fast, faster, speed, quick, quicker, forever
  - large, big, huge, millions
  - save, export
  - load, import, open, upload
  - mistake, pitfall, trap, gotcha, caveat
  - mislead, unreliable, wrong, biased, bias
  - causal, cause, causation, causality, causally
  - centre, center
  - colour, color
  - summarise, summarize
  - regularisation, regularization, penalty
  - standardise, standardize, normalise, normalize
  - licence, license
  - heat map, heatmap
  - data set, dataset
  - multiclass, multi-class, multinomial
  - scikit-learn, sklearn
  - XGBoost, xgb, XGBClassifier, XGBRegressor
  - LightGBM, lgbm, lgb, LGBMClassifier, LGBMRegressor
  - random forest, RandomForestClassifier, RandomForestRegressor, RF
  - gradient boosting, GBM, GBDT, booster, boosted trees
  - neural network, neural net, deep learning, MLP, PyTorch, torch, Keras, TensorFlow
  - option, parameter, argument
  - supported, compatible, work with
  - increase, raise, rise, higher, grow
  - decrease, lower, fall, reduce
  - start, begin
  - trust, reliable, trustworthy, believe
  - why, reason
  - prediction, predict, output, outcome
  - model, algorithm, estimator, learner
  - core, CPU, processor, thread
  - standard error, std error, stderr, SE
  - keep, retain

# Other names of each page, beyond its title and keywords: tasks, symptoms and other tools' words.
pages:
  index: installation, setup, download, wheel, requirements, conda, ModuleNotFoundError, No module named, libomp, translations, report a mistake, Jupyter notebooks, Colab, Windows, macOS, source code, GitHub, pip install fails, ImportError, uv, PyPI, cite
  api: documentation, docs, options, signature, return value, random seed, result as a DataFrame, table of results, get the values, attributes, methods
  coming-from: switch from, equivalent, alternative, replacement, differs from scikit-learn, sklearn.inspection, different numbers, show_weights, PermutationImportance, pdp_isolate, pdp_interact, DALEX, yellowbrick, iml, deprecated
  datasets: example data, sample data, data source, download data, offline, simulated data
  gallery: cookbook, snippets, sample code, list of recipes
  glossary: terminology, jargon, meaning of a term, abbreviations
  mistakes: best practices, what to avoid, wrong conclusions, correlation is not causation, data leakage, misinterpretation, dos and don'ts
  figures: language, Chinese, Japanese, translate labels, rename features, display names, units, font size, serif, matplotlib style, colours, overlapping labels, label cut off
  speed: large data, takes too long, run time, memory, speed up, first call is slow, GPU, takes hours, takes minutes, hangs, faster than scikit-learn, recursion, brute force, subsample
  supported: which models are supported, NotFittedError, model is not fitted yet, Python version, versions, LightGBM, CatBoost, statsmodels, SVM, neural network, NumPy array, sparse matrix, dates, sample weights, progress bar, out of memory, time series, KNN, naive Bayes, clustering, multi-output, Ctrl-C, NotFittedError, regression and classification, which algorithms, input formats, data types, GAM, AdaBoost, EBM

  01_start_here: tutorial, beginner, quick start, basics, first steps, XAI, explain a black box, which method, where to begin, new to this, newcomer, global vs local, SHAP vs LIME, which method to use, explainable AI, what my model learned, explain an XGBoost model, interpret a random forest
  02_linear_regression: interpret coefficients, OLS, p-value, significance, t statistic, R squared, ridge, standardised coefficients, intercept, reference category, LinearRegression, wrong sign, compare coefficients, units, baseline level, slope, multiple regression, residuals, linear model
  03_logistic_regression: interpret logistic coefficients, binary classification, sigmoid, GLM, LogisticRegression, does not converge, huge coefficients, differs from statsmodels, odds vs probability, relative risk, L2
  04_decision_trees: CART, visualise a tree, read a tree, splits, leaves, tree depth, DecisionTreeClassifier, DecisionTreeRegressor, tree changes with the data, entropy, how a tree splits, ID3, C4.5, node, branch
  05_permutation_importance: which features matter most, negative importance, biased importance, high cardinality, mean decrease in accuracy, model reliance, ID column is important, ranking changes between runs, random forest importance is misleading, zero importance, ignored features, error bars of importance, how many repeats, permutation vs impurity, importance below zero, importances do not add up to 1, scale of importance
  06_correlated_features: importance of correlated features, importance is shared, low importance of similar features, duplicate columns, VIF, features with the same information, importance is split
  07_partial_dependence: read a PDP, marginal effect, non-linear relationship, direction of an effect, y-axis of a PDP, rug, ticks, grid points, how PDP is computed, formula, shape of a relationship, monotonic
  08_ice: flat PDP, average hides effects, effect differs between rows, d-ICE, ICE vs PDP, opposite effects cancel, curves cross, heterogeneous effects
  09_from_2d_to_3d: two-feature PDP, interaction plot, joint effect, 3D plot, latitude and longitude
  10_when_pdp_misleads: limitations of PDP, PDP with correlated features, unrealistic rows, impossible combinations, ALE vs PDP, independence assumption, dependent features, alternative to PDP, when to trust a PDP, out of distribution, causal effect, M-plot, second-order ALE, confounding

  permutation_importance: feature importance, most important features, top features, key drivers, what drives predictions, importance bar chart, permutation importance, what the model relies on, strongest predictors
  impurity_importance: feature_importances_, impurity importance, mean decrease in impurity, gain, split count, built-in importance, default importance, plot_importance, XGBoost importance, LightGBM importance, random forest importance, importances add up to 1, cover, total gain, get_score
  drop_column: drop-column importance, feature selection, remove useless features, LOCO, LOFO, leave one feature out, ablation, RFE, retrain without a feature, remove a feature without losing accuracy, fewer features, cross-validated importance, backward elimination, recursive feature elimination, stepwise, dimensionality reduction, keep or drop a feature
  noise_column: random feature, random baseline, importance cut-off, significant importance, shadow features, Boruta, null importance, better than chance, real or noise
  out_of_bag: out-of-bag importance, oob_score, no validation set, random forest importance
  chosen_score: custom metric, scoring, AUC, ROC, F1, RMSE, MAE, recall, precision, loss function, make_scorer, imbalanced classes, log loss, MSE, MAPE, R2, cost, business metric
  training_vs_held_out: overfitting, importance on training or test set, generalisation
  feature_groups: grouped importance, shuffle columns together, importance of one-hot columns, combined importance, treat several features as one, sum of importances
  groups_from_correlation: cluster features, hierarchical clustering, dendrogram, group correlated features automatically
  correlation_heat_map: correlation matrix, Spearman, Pearson, Kendall, corr, seaborn, association, pair plot
  feature_dependence: feature dependence, VIF, variance inflation factor, multicollinearity, duplicate features, dependence matrix, same information, overlap
  one_pdp: partial dependence plot, marginal effect, how a feature affects the prediction, prediction changes with a feature, response curve, sensitivity analysis, increase or decrease the prediction, higher or lower, relationship between a feature and the target, trend
  all_features: PDP of all features, main effects, grid of plots, small multiples, overview of effects, summary plot
  categories: PDP of a categorical feature, text column, string feature, bar chart of levels, ordinal feature, discrete feature, boolean feature
  native_categories: categorical_feature, cat_features, enable_categorical, category dtype, LightGBM categories, XGBoost categories, CatBoost categories
  missing_values: imputation, empty cells, incomplete data, gaps in the data, unknown values, None
  multiclass: multiclass, more than two classes, three classes, choose the class, per-class probability, classifier with several labels, one-vs-rest, softmax
  log_odds: raw margin, probability scale, link function, decision_function, predict_proba, show probability, y-axis in probability
  band_from_refits: bootstrap, PDP confidence interval, confidence band, PDP uncertainty, noisy curve, trust a curve, how sure, reliable curve, wiggly, jagged, shaded area, variance
  several_models: overlay models, model comparison, random forest vs gradient boosting, do models agree
  subgroups: segments, cohorts, effect by group, men and women, gender, stratified PDP, fairness, split by group, by region, subset, subpopulation
  ice_curves: ICE plot, spaghetti plot, what-if, one line for each row, too many lines, individual curves, counterfactual
  centred_ice: c-ICE, centred ICE, colour by a feature
  ale_beside_pdp: ALE plot, ALE vs PDP, ALEPlot, PyALE, alibi
  contours: 2D PDP, two-way PDP, interaction plot, heat map of two features, contour plot, latitude and longitude, map, two features together
  surface: 3D plot, 3D PDP, response surface
  number_with_category: interaction of a numeric and a categorical feature, one line for each category, moderation
  rank_interactions: H-statistic, Friedman, interaction strength, detect interactions, which features interact, strongest pairs
  slider: interactive plot, plotly, widget, rotate, animation, HTML, spin, turn, drag, zoom, hover, dashboard
  three_feature_cube: three-way interaction, 3D scatter, 4D
  three_feature_panels: three-way interaction, facets
  three_feature_slice: fix a feature, hold constant, slice, conditional PDP, control for a feature
  waterfall: SHAP, Shapley values, LIME, force plot, treeinterpreter, Saabas, local explanation, why this prediction, feature contributions, break down, attribution, reason codes, why rejected, why approved, reason for a decision, explain one row, adverse action
  effect_plot: contributions of a linear model, explain one prediction of a linear model, weight times value, box plot
  path_on_tree: visualise a decision tree, decision path, plot_tree, dtreeviz, export_graphviz, which leaf, draw a tree, tree too large, how a row reaches its leaf
  rules_as_text: extract rules, if-then rules, export_text, tree to Python code, business rules, if-else code, readable rules
  rules_as_sql: export to SQL, convert a tree, CASE WHEN, deploy in a database, PostgreSQL, MySQL, SQLite, query, BigQuery, Snowflake, Hive, DuckDB, data warehouse, DB, production
  surrogate_tree: global surrogate, approximate a black box, distillation, mimic, proxy model, fidelity, simplify a model, rules from a random forest, rules from gradient boosting, white box, glass box, student model, TREPAN, simple model that imitates a complex model
  weights_with_intervals: p-values, standard errors, significance, regression table, summary table, coefficient plot, statsmodels, hypothesis test, t test, regression summary
  odds_ratios: forest plot, logistic coefficients, exponentiated coefficients
  own_file: load a CSV file, text file, delimiter, garbled file, own data, could not convert string to float
  own_file_excel: load an Excel file, workbook, sheet
  own_file_model: train a model on own data, end to end, target column
  dummies: one-hot encoded before fitting, PDP of a dummy column, dummy shows no effect, recombine dummies
  pipeline: ColumnTransformer, preprocessing, StandardScaler, scaled features, original units, feature names after encoding, GridSearchCV, unscaled axis, inverse transform
  plain_function: custom model, any model, neural network, callable, predict function, ensemble, stacking, log-transformed target, ONNX, not a scikit-learn model, wrap a model, remote API, blend, voting, own predict, formula
  polars_table: polars DataFrame, without pandas, Arrow
  dask_cluster: parallel, distributed, several cores, several machines, multiprocessing, joblib, Spark
  figure_for_paper: save a figure, savefig, publication, DPI, resolution, SVG, figure size, subplots, axis labels, title, font size, style, matplotlib, customise a plot, side by side, line colour, legend, axis limits, ax, report, slides, LaTeX, image
  cjk_labels: CJK font, garbled characters, boxes, squares, tofu, Glyph missing from font, Unicode

# The page that helps with a pasted message, by where in the library the message is written.
# The longest key that fits is taken.
messages:
  datasets: datasets/#rent
  effects: api/#partial_dependence
  effects.ale: api/#ale
  effects.ale_steps: api/#ale
  effects.ice: api/#ice
  effects.interactions: api/#interaction_strength
  effects.main_effects: api/#main_effects
  engines: speed/#which-engine-runs
  importance: api/#permutation_importance
  importance.correlation: api/#correlation
  importance.dependence: api/#feature_dependence
  importance.drop_column: api/#drop_column_importance
  importance.impurity: api/#impurity_importance
  importance.metrics: gallery/chosen_score/
  importance.permutation.oob_importance: api/#oob_importance
  importance.scoring: gallery/chosen_score/
  messages: figures/
  inputs: supported/#tables
  inputs.checks.check_choice: api/
  inputs.checks.check_count: api/
  inputs.checks.check_grid_size: supported/#limits
  inputs.checks.check_limit: supported/#limits
  inputs.checks.check_result_size: supported/#limits
  inputs.grid: supported/#columns
  inputs.pipeline_steps: supported/#models
  inputs.values: supported/#columns
  linear: api/#linear_summary
  models: supported/#models
  models.bagging: api/#oob_importance
  models.functions: supported/#outputs
  models.model: supported/#outputs
  models.refitting: api/#drop_column_importance
  models.row_check: supported/#outputs
  models.tables: supported/#tables
  models.tables.check_levels: supported/#columns
  plots: api/#effect
  plots.interactive: gallery/slider/
  plots.style: gallery/figure_for_paper/
  plots.terms: api/#linearsummary
  plots.text: gallery/cjk_labels/
  result: api/#results
  rules: api/#tree_rules
  rules.contributions: api/#tree_contributions
  rules.sql_code: gallery/rules_as_sql/
  trees: supported/#models
