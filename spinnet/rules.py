"""Learning rules with their parameters, as in `Hopfield(patterns, rule=perceptron(margin=0.5))`.

Each is scaled to equal Hebb's for one unbiased pattern, so temperatures compare between rules.
A rule of your own is any function (patterns, graph) -> J or (J, h); so are these.
"""

from spinnet.models.learning import covariance, dreaming, hebb, perceptron, pseudo_inverse, storkey

__all__ = ["covariance", "dreaming", "hebb", "perceptron", "pseudo_inverse", "storkey"]
