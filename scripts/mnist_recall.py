"""Ten MNIST digits, stored by the pseudo-inverse rule and recalled from 15% noise."""

import matplotlib.pyplot as plt

import spinnet as sn
from settings import FIGURES, data

images = sn.io.read_patterns(data("t10k-images-idx3-ubyte.gz"))
first_of_each_digit = [3, 2, 1, 18, 4, 8, 11, 0, 61, 7]
result = sn.studies.recall(images.patterns[first_of_each_digit], noise=0.15, seed=1)

figure, (top, bottom) = plt.subplots(
    2, figsize=(10, 6.2), height_ratios=(2, 1), layout="constrained"
)
sn.plot.recall(result, top, shape=images.shape)
sn.plot.energy(result, bottom)
figure.savefig(FIGURES / "mnist_recall.png")
