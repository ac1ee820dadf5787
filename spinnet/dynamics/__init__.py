"""Running a model."""

from spinnet.dynamics.relaxation import Relaxation, relax
from spinnet.dynamics.sampling import Run, sample

__all__ = ["Relaxation", "Run", "relax", "sample"]
