"""A pairwise model of the votes of the second Rehnquist court, fitted exactly."""

import spinnet as sn
from settings import FIGURES, data

votes = sn.io.read_spins(data("US_SupremeCourt_n9_N895.dat"))
fit = sn.maxent.fit(votes, seed=1)
share = sn.maxent.information_captured(fit.model, votes)

figure = sn.plot.fit_sheet(fit)
figure.suptitle(f"US Supreme Court: pairs of justices hold {share:.1%} of the multi-information")
figure.savefig(FIGURES / "supreme_court.png")
