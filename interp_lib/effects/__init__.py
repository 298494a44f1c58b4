"""How does the prediction depend on a feature?"""
