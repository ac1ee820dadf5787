"""Basins of attraction: their volume, their shape, and the attractors that own the rest.

Each function takes its `dynamics` as keywords. At T = 0, the default, they are those of `relax`:
`order`, `ties`, `clamp` and `max_sweeps`. With `T` above 0 they are `sweeps` (100) and those of
`sample`: `update`, `order` and `clamp`. A run is then judged by the sign of each spin's mean over
its second half, so that one threshold serves at every temperature.

Overlaps are centred if the patterns are biased, so a silent state never counts as a retrieval.
"""

from spinnet.basins.attractors import Census, census
from spinnet.basins.cues import Profile, Radius, profile, radius
from spinnet.basins.volumes import Volume, volume

__all__ = ["Census", "Profile", "Radius", "Volume", "census", "profile", "radius", "volume"]
