"""How patterns become couplings."""

from collections.abc import Callable
from typing import Any

from spinnet._checks import check_choice
from spinnet.models.learning.correlation import covariance, hebb
from spinnet.models.learning.incremental import storkey
from spinnet.models.learning.margin import perceptron
from spinnet.models.learning.projection import dreaming, pseudo_inverse
from spinnet.models.learning.rule import Given, Rule, UsersRule

__all__ = [
    "RULES",
    "Given",
    "Rule",
    "RuleLike",
    "UsersRule",
    "as_rule",
    "covariance",
    "dreaming",
    "hebb",
    "perceptron",
    "pseudo_inverse",
    "storkey",
]

RuleLike = str | Callable[..., Any]
RULES: dict[str, type[Rule]] = {
    rule.name: rule for rule in (hebb, covariance, pseudo_inverse, storkey, perceptron, dreaming)
}


def as_rule(rule: RuleLike) -> Rule:
    if isinstance(rule, Rule):
        return rule
    if isinstance(rule, type) and issubclass(rule, Rule):
        return rule()
    return UsersRule(rule) if callable(rule) else RULES[check_choice(rule, "rule", RULES)]()
