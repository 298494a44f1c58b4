"""Exact, fast interpretation of tabular models."""

from interp_lib import datasets as datasets
from interp_lib.effects.ale import ale as ale
from interp_lib.effects.ice import ice as ice
from interp_lib.effects.interactions import interaction_strength as interaction_strength
from interp_lib.effects.main_effects import main_effects as main_effects
from interp_lib.effects.partial_dependence import partial_dependence as partial_dependence
from interp_lib.importance.correlation import correlation as correlation
from interp_lib.importance.dependence import feature_dependence as feature_dependence
from interp_lib.importance.drop_column import drop_column_importance as drop_column_importance
from interp_lib.importance.impurity import impurity_importance as impurity_importance
from interp_lib.importance.permutation import oob_importance as oob_importance
from interp_lib.importance.permutation import permutation_importance as permutation_importance
from interp_lib.linear.summary import linear_summary as linear_summary
from interp_lib.rules.contributions import tree_contributions as tree_contributions
from interp_lib.rules.rules import tree_rules as tree_rules
from interp_lib.settings import options as options
