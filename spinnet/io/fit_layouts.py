"""Maximum-entropy fits, and K-pairwise models, as labelled arrays."""

import xarray as xr

from spinnet.io.model_layouts import read_ising, write_ising
from spinnet.maxent import Fit
from spinnet.maxent.data import Data
from spinnet.maxent.learning import Curve
from spinnet.maxent.states import States
from spinnet.models import KPairwise

_SETTINGS = ("method", "l2", "l1", "seed")


def write_k_pairwise(model: KPairwise) -> xr.Dataset:
    return write_ising(model.pairwise).assign(potential=("activity", model.potential))


def read_k_pairwise(dataset: xr.Dataset) -> KPairwise:
    pairwise = read_ising(dataset)
    return KPairwise(pairwise.J, pairwise.h, dataset["potential"].values)


def write_fit(fit: Fit) -> xr.Dataset:
    """The data's distinct rows go along, so a loaded fit still gives its errors and its sheet."""
    model, states = fit.model, fit.data.states
    dataset = write_k_pairwise(model) if isinstance(model, KPairwise) else write_ising(model)
    dataset["together"] = ("spin", "other_spin"), fit.data.together
    dataset["units"] = "fitted_spin", fit.units
    dataset["theta"] = "parameter", fit.theta
    if states is not None:
        dataset["rows"] = ("row", "word"), states.rows
        dataset["weights"] = "row", states.weights
    if fit.curve is not None:
        dataset.update({name: ("round", values) for name, values in fit.curve._asdict().items()})
    settings = {name: getattr(fit, name) for name in _SETTINGS}
    return dataset.assign_attrs(settings, samples=fit.data.samples)


def read_fit(dataset: xr.Dataset) -> Fit:
    arrays = {name: variable.values for name, variable in dataset.variables.items()}
    model = read_k_pairwise(dataset) if "potential" in arrays else read_ising(dataset)
    states = States(model.n, arrays["rows"], arrays["weights"]) if "rows" in arrays else None
    return Fit(
        model,
        curve=Curve(*(arrays[name] for name in Curve._fields)) if "residual" in arrays else None,
        data=Data(dataset.attrs["samples"], arrays["together"], states),
        units=arrays["units"],
        theta=arrays["theta"],
        **{name: dataset.attrs[name] for name in _SETTINGS},
    )
