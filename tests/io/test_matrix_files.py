import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from spinnet.io import read_graph

NAMES = ("NA", "007", "1e3", "New York")
ONE_WAY = np.array([[0, 1.5, 0, 0], [0, 0, -2, 0], [0, 0, 0, 1200], [4, 5, 0, 0]])


def dense(graph):
    return graph.adjacency.toarray().tolist()


@pytest.mark.parametrize("sep", ",;\t ")
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("names", [NAMES, None])
def test_matrices(read, sep, header, index, names):
    index = index and bool(header or names)
    text = pd.DataFrame(ONE_WAY, names, names).to_csv(sep=sep, header=header, index=index)
    graph = read("Wiring\n" + text)
    assert dense(graph) == ONE_WAY.tolist()
    assert graph.names == (names if header or index else None)


@pytest.mark.parametrize("names", ["ijkl", ["node1", "node2", "node3", "node4"], "7359"])
def test_names_of_a_matrix_are_not_the_header_of_a_list(read, names):
    graph = read(pd.DataFrame(ONE_WAY, list(names), list(names)).to_csv())
    assert (dense(graph), graph.names) == (ONE_WAY.tolist(), tuple(names))


def test_numbered_rows_under_named_columns(read):
    graph = read(pd.DataFrame(ONE_WAY, columns=NAMES).to_csv())
    assert (dense(graph), graph.names) == (ONE_WAY.tolist(), NAMES)


def test_columns_are_matched_to_rows_by_name(read):
    graph = read(pd.DataFrame(ONE_WAY, NAMES, NAMES).iloc[:, ::-1].to_csv())
    assert dense(graph) == ONE_WAY.tolist()


@pytest.mark.parametrize("row", ["b,1,0,x", "b,1,0,", "b,1,0"])
@pytest.mark.parametrize("corner", ["", ",", "name,"])
def test_a_bad_cell_of_a_small_named_matrix_is_found_by_its_line(read, corner, row):
    with pytest.raises(ValueError, match="line 3"):
        read(f"{corner}a,b,c\na,0,1,2\n{row}\nc,2,3,0\n")


def test_npy(tmp_path):
    np.save(tmp_path / "a.npy", ONE_WAY)
    assert dense(read_graph(str(tmp_path / "a.npy"))) == ONE_WAY.tolist()
    assert dense(read_graph(tmp_path / "a.npy", directed=False)) == (ONE_WAY + ONE_WAY.T).tolist()
    np.save(tmp_path / "a.npy", ONE_WAY[:3])
    with pytest.raises(ValueError, match=r"a.npy: .*square"):
        read_graph(tmp_path / "a.npy")


@pytest.mark.parametrize("form", [np.array, sparse.coo_array])
@pytest.mark.parametrize("matrix", [ONE_WAY, ONE_WAY + ONE_WAY.T, ONE_WAY[:3, :3]])
def test_matrix_market_as_scipy_writes_it(tmp_path, form, matrix):
    io.mmwrite(tmp_path / "a.mtx", form(matrix))
    assert dense(read_graph(tmp_path / "a.mtx")) == matrix.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("coordinate real general\n1000000000000 1000000000000 1\n1 2 1", "000,000 nodes"),
        ("coordinate real general\n3 3 1000000000000\n1 2 1", "1,000,000,000,000 entries"),
        ("array real general\n1000000 1000000\n1", "1,000,000,000,000 entries"),
        ("coordinate real general\n3 4 2\n2 1 1.5\n3 1 2", "not the size of a square"),
        ("coordinate pattern general\n3 3 1\n1 4", "off the matrix"),
        ("coordinate real symmetric\n3 3 2\n2 1 5\n1 2 5", "above the diagonal"),
        ("coordinate real skew-symmetric\n3 3 1\n2 1 5", "skew-symmetric"),
        ("coordinate complex general\n3 3 1\n2 1 5 1", "complex"),
    ],
)
def test_matrix_market_that_cannot_be_right(read, text, message):
    with pytest.raises(ValueError, match=f"graph.txt: .*{message}"):
        read("%%MatrixMarket matrix " + text)


@pytest.mark.parametrize(
    "text", ["node,a,b,c\n", "a b c\n", "Wiring\nnode;a;b\n", "node,10,20,30\n", "0,1,2,3\n"]
)
def test_a_matrix_cut_down_to_its_header_is_no_edge(read, text):
    with pytest.raises(ValueError, match="may be a header or an edge"):
        read(text)
    with pytest.raises(ValueError, match="header but no edges"):
        read(text, header=True)
    assert read(text, header=False).adjacency.nnz == 2
