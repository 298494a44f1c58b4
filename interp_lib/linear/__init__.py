"""Read the weights of linear, logistic and other generalised linear models."""
