"""Graphs, and the cycles of signed ones, in NumPy and SciPy."""

import numpy as np
from scipy import optimize, sparse
from scipy.sparse.csgraph import connected_components

rng = np.random.default_rng(1)


def from_edges(i, j, weights, n):
    return sparse.csr_array((np.r_[weights, weights], (np.r_[i, j], np.r_[j, i])), shape=(n, n))


def lattice(shape, steps):
    sites = np.arange(np.prod(shape)).reshape(shape)
    j = np.concatenate([np.roll(sites, step, range(len(shape))).ravel() for step in steps])
    return from_edges(np.tile(sites.ravel(), len(steps)), j, np.ones(len(j), np.int8), sites.size)


def blocks(size, density):
    """Blocks of equal size, joined with these probabilities."""
    ends = []
    for a, b in zip(*np.triu_indices(len(density)), strict=True):
        chosen = rng.choice(size**2, rng.binomial(size**2, density[a, b]), False, shuffle=False)
        ends.append([a * size + chosen // size, b * size + chosen % size])
    i, j = np.concatenate(ends, axis=1)
    return from_edges(i[i < j], j[i < j], np.ones((i < j).sum(), np.int8), size * len(density))


def block_density(shape, size, degree):
    """Scale the relative densities between blocks to a mean degree."""
    return shape * degree / (size * shape.sum(axis=1) - shape.diagonal()).mean()


def weighted(adjacency, draw):
    i, j = sparse.triu(adjacency).coords
    return from_edges(i, j, draw(size=len(i)), adjacency.shape[0])


def is_balanced(J):
    """Exactly then, each component falls in two in the double cover."""
    same, opposite = J > 0, J < 0
    cover = sparse.block_array([[same, opposite], [opposite, same]], format="csr")
    labels = connected_components(cover, directed=False)[1].reshape(2, -1)
    return (labels[0] != labels[1]).all()


def cycles(J, length):
    """How many there are of three or four spins, and how many are frustrated, from traces."""

    def signed_count(A):
        paths, degrees = A @ A, np.diff(A.indptr)
        if length == 3:
            return paths.multiply(A).sum() / 6
        return (paths.data @ paths.data - 2 * degrees @ degrees + degrees.sum()) / 8

    total = signed_count(abs(J.sign()))
    return total, (total - signed_count(J.sign())) / 2


def frustration_bounds(J, time_limit):
    """The textbook programme: a 0/1 variable for each spin and each bond, and nothing more."""
    bonds, n = sparse.triu(J), J.shape[0]
    x, y = sparse.eye_array(bonds.nnz), sparse.eye_array(n, format="csr")
    mismatch = y[bonds.row] - sparse.diags_array(bonds.data) @ y[bonds.col]
    rows = [(sparse.hstack([x, k * mismatch]), k * (bonds.data < 0), np.inf) for k in (1, -1)]
    costs, options = np.r_[np.ones(bonds.nnz), np.zeros(n)], {"time_limit": time_limit}
    found = optimize.milp(costs, integrality=1, bounds=(0, 1), constraints=rows, options=options)
    if found.fun is None:
        return 0, np.inf
    return np.ceil(found.mip_dual_bound - 1e-6), round(found.fun)
