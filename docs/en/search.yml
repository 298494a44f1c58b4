# What search knows beyond the text of the pages. The English lists serve every language.
# Each list is separated by commas. Case, hyphens and English endings do not matter.

# Words that ask, and name nothing.
ignored: >-
  a, an, the, i, me, my, we, our, you, your, it, its, this, that, these, those, there, they, them,
  is, are, was, were, be, been, am, do, does, did, can, could, should, would, will, may, have, has,
  had, how, what, which, where, who, to, of, in, on, at, for, from, with, by, as, into, about, and,
  or, if, so, than, then, but, s, t, doesn, don, isn, get, want, need, please, help, way, some, any,
  use, using, make, know, tell, find out, see, look, give, possible, really, just, very, also,
  instead, like, based, out, up, valueerror, typeerror, userwarning, il, interp_lib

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
  - compare, comparison, versus, vs, difference, differ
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
  - missing, NaN, null, NA, blank
  - score, metric, scorer
  - held-out, test set, test data, validation, holdout
  - training, train
  - remove, drop, delete, eliminate, discard, prune
  - useless, unnecessary, irrelevant, unimportant, unneeded
  - slow, fast, faster, speed, quick, quicker, forever
  - large, big, huge, millions
  - save, export
  - load, import, open, upload
  - mistake, pitfall, trap, gotcha, caveat
  - mislead, unreliable, wrong, biased, bias
  - causal, cause, causation, causality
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

# Other names of each page, beyond its title and keywords: tasks, symptoms and other tools' words.
pages:
  index: installation, setup, download, wheel, requirements, conda, ModuleNotFoundError, No module named, libomp, translations, report a mistake
  api: documentation, docs, options, signature, return value, random seed
  coming-from: switch from, equivalent, alternative, replacement, differs from scikit-learn, sklearn.inspection, different numbers, show_weights, PermutationImportance, pdp_isolate, pdp_interact
  datasets: example data, sample data, data source, download data, offline, simulated data
  gallery: cookbook, snippets, sample code, list of recipes
  glossary: terminology, jargon, meaning of a term, abbreviations
  mistakes: best practices, what to avoid, wrong conclusions, correlation is not causation, data leakage
  speed: large data, takes too long, run time, memory, speed up, first call is slow, GPU
  supported: which models are supported, Python version, versions, LightGBM, CatBoost, statsmodels, SVM, neural network, NumPy array, sparse matrix, dates, sample weights, progress bar, out of memory, time series

  01_start_here: tutorial, beginner, quick start, basics, first steps, XAI, explain a black box, which method
  02_linear_regression: interpret coefficients, OLS, p-value, significance, t statistic, R squared, ridge, standardised coefficients, intercept, reference category, LinearRegression
  03_logistic_regression: interpret logistic coefficients, binary classification, sigmoid, GLM, LogisticRegression
  04_decision_trees: CART, visualise a tree, read a tree, splits, leaves, tree depth, DecisionTreeClassifier, DecisionTreeRegressor
  05_permutation_importance: which features matter most, negative importance, biased importance, high cardinality, mean decrease in accuracy, model reliance
  06_correlated_features: importance of correlated features, importance is shared, low importance of similar features, duplicate columns, VIF
  07_partial_dependence: read a PDP, marginal effect, non-linear relationship, direction of an effect
  08_ice: flat PDP, average hides effects, effect differs between rows, d-ICE
  09_from_2d_to_3d: two-feature PDP, interaction plot, joint effect, 3D plot
  10_when_pdp_misleads: limitations of PDP, PDP with correlated features, unrealistic rows, impossible combinations, ALE vs PDP, independence assumption

  permutation_importance: feature importance, most important features, top features, key drivers, what drives predictions, importance bar chart, permutation importance
  impurity_importance: feature_importances_, impurity importance, mean decrease in impurity, gain, split count, built-in importance, default importance, plot_importance, XGBoost importance, LightGBM importance, random forest importance
  drop_column: drop-column importance, feature selection, remove useless features, LOCO, LOFO, leave one feature out, ablation, RFE, retrain without a feature
  noise_column: random feature, random baseline, importance cut-off, significant importance, shadow features, Boruta, null importance
  out_of_bag: out-of-bag importance, oob_score, no validation set, random forest importance
  chosen_score: custom metric, scoring, AUC, ROC, F1, RMSE, MAE, recall, precision, loss function, make_scorer, imbalanced classes
  training_vs_held_out: overfitting, importance on training or test set, generalisation
  feature_groups: grouped importance, shuffle columns together, importance of one-hot columns, combined importance
  groups_from_correlation: cluster features, hierarchical clustering, dendrogram, group correlated features automatically
  correlation_heat_map: correlation matrix, Spearman, Pearson, Kendall, corr, seaborn
  feature_dependence: feature dependence, VIF, variance inflation factor, multicollinearity, duplicate features, dependence matrix
  one_pdp: partial dependence plot, marginal effect, how a feature affects the prediction, prediction changes with a feature, response curve, sensitivity analysis
  all_features: PDP of all features, main effects, grid of plots, small multiples
  categories: PDP of a categorical feature, text column, string feature
  native_categories: categorical_feature, cat_features, enable_categorical, category dtype, LightGBM categories, XGBoost categories, CatBoost categories
  missing_values: imputation, empty cells, incomplete data
  multiclass: multiclass, more than two classes, three classes, choose the class, per-class probability
  log_odds: raw margin, probability scale, link function, decision_function, predict_proba
  band_from_refits: bootstrap, PDP confidence interval, confidence band, PDP uncertainty, noisy curve
  several_models: overlay models, model comparison, random forest vs gradient boosting
  subgroups: segments, cohorts, effect by group, men and women, gender, stratified PDP, fairness
  ice_curves: ICE plot, spaghetti plot, what-if
  centred_ice: c-ICE, centred ICE, colour by a feature
  ale_beside_pdp: ALE plot, ALE vs PDP, ALEPlot, PyALE, alibi
  contours: 2D PDP, two-way PDP, interaction plot, heat map of two features, contour plot
  surface: 3D plot, 3D PDP, response surface
  number_with_category: interaction of a numeric and a categorical feature, one line for each category, moderation
  rank_interactions: H-statistic, Friedman, interaction strength, detect interactions, which features interact, strongest pairs
  slider: interactive plot, plotly, widget, rotate, animation, HTML
  three_feature_cube: three-way interaction, 3D scatter, 4D
  three_feature_panels: three-way interaction, facets
  three_feature_slice: fix a feature, hold constant, slice, conditional PDP, control for a feature
  waterfall: SHAP, Shapley values, LIME, force plot, treeinterpreter, Saabas, local explanation, why this prediction, feature contributions, break down, attribution, reason codes
  effect_plot: contributions of a linear model, explain one prediction of a linear model, weight times value, box plot
  path_on_tree: visualise a decision tree, decision path, plot_tree, dtreeviz, export_graphviz, which leaf
  rules_as_text: extract rules, if-then rules, export_text, tree to Python code
  rules_as_sql: export to SQL, convert a tree, CASE WHEN, deploy in a database, PostgreSQL, MySQL, SQLite, query
  surrogate_tree: global surrogate, approximate a black box, distillation, mimic, proxy model, fidelity, simplify a model
  weights_with_intervals: p-values, standard errors, significance, regression table, summary table, coefficient plot, statsmodels
  odds_ratios: forest plot, logistic coefficients, exponentiated coefficients
  own_file: load CSV, read_csv, Excel, xlsx, spreadsheet, own data, load data
  pipeline: ColumnTransformer, preprocessing, StandardScaler, scaled features, original units, feature names after encoding, GridSearchCV
  plain_function: custom model, any model, neural network, callable, predict function, ensemble, stacking, log-transformed target, ONNX
  polars_table: polars DataFrame, without pandas, Arrow
  dask_cluster: parallel, distributed, several cores, several machines, multiprocessing, joblib, Spark
  figure_for_paper: save a figure, savefig, publication, DPI, resolution, SVG, figure size, subplots, axis labels, title, font size, style, matplotlib, customise a plot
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
  rules: api/#tree_rules
  rules.contributions: api/#tree_contributions
  rules.sql_code: gallery/rules_as_sql/
  trees: supported/#models
