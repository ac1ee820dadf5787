"""What an RBM learns from binarised MNIST: features, samples, and digits that it completes."""

import matplotlib.pyplot as plt
import numpy as np

import spinnet as sn
from settings import FIGURES, data, size

digits = sn.io.read_patterns(data("t10k-images-idx3-ubyte.gz")).patterns > 0
test, train = digits[:32], digits[32:]
rbm = sn.boltzmann.RBM(size(256, 64), epochs=size(30, 1), sweeps=size(10, 1), seed=1)
rbm.fit(train[: size(None, 500)])
samples = rbm.sample(64, sweeps=size(4000, 4))
halves = np.where(np.arange(784) < 392, test, np.nan)
filled = rbm.fill(halves, sweeps=size(400, 2))
pairs = np.stack([halves.reshape(4, 8, -1), filled.reshape(4, 8, -1)], axis=1)

figure, axes = plt.subplots(1, 3, figsize=(12, 4.3), layout="constrained")
greys = {"cmap": plt.get_cmap("gray_r").with_extremes(bad="#9ecae1")}
panels = [
    ("weights of 64 hidden units", rbm.weights_[:64], {"cmap": "RdBu_r", "vmin": -2, "vmax": 2}),
    ("samples", samples, greys),
    ("held-out digits, the lower half filled in", pairs, greys),
]
for ax, (title, images, style) in zip(axes, panels, strict=True):
    sheet = images.reshape(8, 8, 28, 28).swapaxes(1, 2).reshape(224, 224)
    ax.imshow(sheet, interpolation="nearest", **style)
    ax.set(title=title, xticks=[], yticks=[])
figure.colorbar(axes[0].images[0], location="left", shrink=0.8, label="weight", extend="both")
figure.savefig(FIGURES / "mnist_rbm.png")
