"""Exact, fast interpretation of tabular models."""

from interp_lib import datasets as datasets
from interp_lib.effects.ale import ale as ale
from interp_lib.effects.ice import ice as ice
from interp_lib.effects.interactions import interaction_strength as interaction_strength
from interp_lib.effects.main_effects import main_effects as main_effects
from interp_lib.effects.partial_dependence import partial_dependence as partial_dependence
from interp_lib.linear.summary import linear_summary as linear_summary
