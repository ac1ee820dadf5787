"""Storage capacity of the Hopfield network against temperature."""

import numpy as np

import spinnet as sn
from settings import FIGURES, size

sizes = size([1000, 4000, 16_000], [50, 100])
result = sn.studies.capacity(n=sizes, T=np.linspace(0, 0.9, 10), samples=size(16, 2), seed=1)
sn.plot.capacity(result).figure.savefig(FIGURES / "capacity.png")
print(result.drop_dims("sample").to_dataframe().round(4).to_string())
