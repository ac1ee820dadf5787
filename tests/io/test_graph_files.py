import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from spinnet.io.graph_files import read_couplings, read_graph, read_names

NAMES = ("NA", "007", "1e3", "New York")
ONE_WAY = np.array([[0, 1.5, 0, 0], [0, 0, -2, 0], [0, 0, 0, 1200], [4, 5, 0, 0]])
EDGES = pd.DataFrame([(i, j, w) for (i, j), w in np.ndenumerate(ONE_WAY) if w])
EDGES.columns = ["source", "target", "weight"]
NAMED = EDGES.assign(**{end: np.take(NAMES, EDGES[end]) for end in ["source", "target"]})
BARE = {"header": False, "index": False}


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, **options):
        (tmp_path / "graph.txt").write_bytes(text.encode())
        return read_graph(tmp_path / "graph.txt", **options)

    return write_and_read


def dense(graph):
    return graph.adjacency.toarray().tolist()


def spellings(edges):
    bare = edges.to_csv(**BARE)
    return [
        *(edges.to_csv(sep=sep, **BARE) for sep in ",;\t "),
        *(edges.to_csv(sep=sep, decimal=",", index=False) for sep in ",;\t "),
        edges.to_csv(),
        edges.to_csv(index_label=False),
        edges.set_axis(["x", "y", "z"], axis=1).to_csv(),
        edges.assign(time=3)[["weight", "time", "target", "source"]].to_csv(index=False),
        edges.assign(kind="gap").to_csv(quoting=1, **BARE),
        "\ufeff% sym\n# a b\n" + bare.replace("\n", "\r\n\r\n"),
        "My network, 2024\n,,\nGene A,Gene B,Score\n" + bare,
        bare.replace(",", "  , "),
        bare.replace("1200.0", '"1,200.0"'),
    ]


@pytest.mark.parametrize("text", spellings(NAMED))
def test_named_edges(read, text):
    graph = read(text)
    assert graph.names == NAMES
    assert dense(graph) == (ONE_WAY + ONE_WAY.T).tolist()


@pytest.mark.parametrize(
    "text",
    [
        *spellings(EDGES),
        "4 5\n" + EDGES.to_csv(sep="\t", **BARE),
        "%%MatrixMarket\n4 4 5\n" + EDGES.add([1, 1, 0]).to_csv(sep=" ", **BARE),
        EDGES.add([1.0, 1.0, 0]).to_csv(float_format="%.18e", **BARE),
    ],
)
def test_numbered_edges(read, text):
    graph = read(text, directed=True)
    assert graph.names is None
    assert dense(graph) == ONE_WAY.tolist()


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


def test_npy(tmp_path):
    np.save(tmp_path / "a.npy", ONE_WAY)
    assert dense(read_graph(str(tmp_path / "a.npy"))) == ONE_WAY.tolist()
    assert dense(read_graph(tmp_path / "a.npy", directed=False)) == (ONE_WAY + ONE_WAY.T).tolist()
    np.save(tmp_path / "a.npy", ONE_WAY[:3])
    with pytest.raises(ValueError, match=r"a.npy: .*square"):
        read_graph(tmp_path / "a.npy")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a b\nb a\nb c", {}, [[0, 1, 0], [1, 0, 1], [0, 0, 0]]),
        ("a b\nb a\nb c", {"directed": False}, [[0, 1, 0], [1, 0, 1], [0, 1, 0]]),
        ("a b\na b\na a", {}, [[0, 1], [1, 0]]),
        ("a b 2\na b 3\na a 1", {}, [[0, 5], [5, 0]]),
        ("a b 2\nb a 2", {}, [[0, 2], [2, 0]]),
        ("from,to,time\na,b,1999", {}, [[0, 1], [1, 0]]),
        ("i j\nj k", {}, [[0, 1, 0], [1, 0, 1], [0, 1, 0]]),
        ("1 2 1 gap\n" * 4, {}, [[0, 4], [4, 0]]),
        ("1 2\n2 3", {}, [[0, 1, 0], [1, 0, 1], [0, 1, 0]]),
        ("1 3", {}, [[0, 0, 1], [0, 0, 0], [1, 0, 0]]),
        ("3 1\n1 2 7", {}, [[0, 7, 0], [7, 0, 0], [0, 0, 0]]),
        ("1 2 5\n2 3 6\n1 3 7", {}, [[0, 5, 7], [5, 0, 6], [7, 6, 0]]),
        ("0 1 2\n1 0 3\n2 3 0", {}, [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ("0 2\n1 0", {"layout": "matrix"}, [[0, 2], [1, 0]]),
        ("0 2\n1 0", {"layout": "edges"}, [[0, 1, 1], [1, 0, 0], [1, 0, 0]]),
        ("x y\na b", {"header": True}, [[0, 1], [1, 0]]),
        ("x y\na b", {"header": False}, np.kron(np.eye(2), [[0, 1], [1, 0]]).tolist()),
        ("a;b;1,250", {"decimal": ","}, [[0, 1.25], [1.25, 0]]),
        ("a;b;1,250", {"decimal": "."}, [[0, 1250], [1250, 0]]),
    ],
)
def test_rules_and_options(read, text, options, expected):
    assert dense(read(text, **options)) == expected


def test_huge_numbers_are_names(read):
    assert read("1 1000000000000").names == ("1", "1000000000000")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 2\n1 0", 'layout="matrix"'),
        ("a 1 2\nb 1 3", 'layout="edges"'),
        ("x y\na b", "header=True"),
        ("3 3\n1 2\n2 3\n1 3", "header=True"),
        ("a;b;1,250", "1250 or 1.25; pass decimal="),
        ("a,b,x\nb,c,1\nc,d,1", "line 1 ('a,b,x') has 'x' where a number belongs"),
        ("a,b\nb,c,1\nc,d,1", "line 1"),
        ("1,x,1\n\n2,3,nan", "line 3"),
        ("a,b\nb,c\nc", "line 3 ('c') does not name two nodes"),
        ("a b\nb New York\nb c", "line 2"),
        ("from,to,weight\na,b,0,5", "more cells than the header"),
        ("4 3\n1 2 1\n2 3 1", "states 3 edges where 2 follow"),
        ("2 2\n1 2 1\n2 3 1", "line 3 ('2 3 1') names a node beyond"),
        ("1000000000000 1\n1 2 1", "1,000,000,000,000 nodes"),
        ("0 1 0 0 1 1\n" * 4, "4 rows of 6 cells are no square matrix"),
        ("d,c,b,a,\n" + "".join(f"0,1,1,0,{name}\n" for name in "abcd"), "no square matrix"),
        ("0 0.5 1\n0.5 0 1", "no square matrix"),
        ("0 1 0 0 1\n" * 4 + "0 1 ? 0 1", "line 5"),
        (",a,b\nc,0,1\nd,1,0", "name that no column has"),
        ("0 1 {'weight': 2}", "write_weighted_edgelist"),
        ("source,target\n", "no edges"),
    ],
)
def test_errors_name_the_file_and_the_cause(read, text, message):
    with pytest.raises(ValueError, match=f"graph.txt: .*{re.escape(message)}"):
        read(text)


def test_unequal_directions_are_not_merged_silently(read):
    with pytest.raises(ValueError, match="symmetrized"):
        read("a b 1\nb a 2", directed=False)


@pytest.mark.parametrize(
    ("name", "n", "edges", "directed"),
    [
        ("Cat53_cortex.txt", 53, 826, True),
        ("out.ucidata-gama", 16, 58, False),
        ("soc-sign-bitcoinalpha.csv", 7604, 24186, True),
        ("G1.txt", 800, 19176, False),
        ("G11.txt", 800, 1600, False),
        ("t3g5_5555", 125, 375, False),
    ],
)
def test_public_data(data_folder, name, n, edges, directed):
    graph = read_graph(data_folder / name)
    assert (graph.n, graph.edges, graph.directed) == (n, edges, directed)


def test_the_worm_agrees_with_pandas(data_folder):
    graph = read_graph(data_folder / "herm_full_edgelist.csv")
    table = pd.read_csv(data_folder / "herm_full_edgelist.csv")
    weights = table.groupby([table.Source.str.strip(), table.Target.str.strip()]).Weight.sum()
    found = {(graph.names[i], graph.names[j]): w for (i, j), w in graph.adjacency.todok().items()}
    assert graph.n == 448
    assert found == {pair: w for pair, w in weights.items() if pair[0] != pair[1]}


@pytest.fixture
def file(tmp_path):
    def write(text, name="graph.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize("text", [*spellings(NAMED), pd.DataFrame(ONE_WAY, NAMES, NAMES).to_csv()])
def test_couplings_and_their_names(file, text):
    assert read_couplings(file(text)).J.toarray().tolist() == (ONE_WAY + ONE_WAY.T).tolist()
    assert read_names(file(text)) == NAMES


@pytest.mark.parametrize(
    ("text", "J", "names"),
    [
        ("1 2 3\n1 2 -1", [[0, 2], [2, 0]], "12"),
        ("0 1 3\n1 0 3", [[0, 3], [3, 0]], "01"),
        ("a b 3\nb a 1\na b 2\nb b 9", [[0, 3], [3, 0]], "ab"),
        ("a b 1\nb a -1", [[0, 0], [0, 0]], "ab"),
        ("a b\nb a\na b", [[0, 1], [1, 0]], "ab"),
        ("3 1\n1 2 0", np.zeros((3, 3)), "123"),
        ("1 0", [[0]], "1"),
        ("1 1 5", [[0]], "1"),
        ("# no bonds\n3 0", np.zeros((3, 3)), "123"),
        ("0 -1 2\n-1 0 3\n2 3 0", [[0, -1, 2], [-1, 0, 3], [2, 3, 0]], "012"),
        ("0 -1 2\n0 0 3\n0 0 0", [[0, -1, 2], [-1, 0, 3], [2, 3, 0]], "012"),
    ],
)
def test_the_rules_for_couplings(file, text, J, names):
    assert np.array_equal(read_couplings(file(text)).J.toarray(), J)
    assert np.array_equal(read_couplings(file(text), maxcut=True).J.toarray(), np.negative(J))
    assert read_names(file(text)) == tuple(names)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4 3\n1 2 1\n2 3 1", "3 edges where 2 follow, ending at line 3; .*truncated"),
        ("5 9\n1 2\n2 3", "9 edges where 2 follow, ending at line 3; .*truncated"),
        ("800 19176", "19,176 edges where 0 follow"),
        ("4 4\n1 2 1\n2 3 1\n1 3 1\n3 4", r"line 5 \('3 4'\) does not have 3 values"),
        ("4 3\n1 2 1\n2 3 1\n3 4 -", "line 4 .* where a number belongs"),
        ("1,2,1\n2,3,1\n3,4,", "line 3 .* where a number belongs"),
        ("0 1 1 1\n1 0 1 1\n1 1 0 1", "no square matrix, ending at line 3; .*truncated"),
        ("nan 1 2\n1 0 3\n2 3 0", "line 1 .* has 'nan'"),
        (",1,-1,2,0\n1,0,2,0,0\n-1,2,0,1,1\n2,0,1,0,3\n0,0,1,3,0", "line 1 .* a number belongs"),
        ("1 2 nan", "line 1 .* has 'nan'"),
        ("a b NaN\nb c NaN", "line 1 .* has 'NaN'"),
        ("3 2\n1 2 1\n2 3 -inf", "line 3 .* has '-inf'"),
        ("0 nan 1\nnan 0 1\n1 1 0", "line 1 .* has 'nan'"),
    ],
)
def test_truncated_files_and_nan(file, text, message):
    with pytest.raises(ValueError, match=f"graph.txt: .*{message}"):
        read_couplings(file(text))


def test_a_public_instance_gives_the_cut_of_its_rows(data_folder):
    i, j, w = np.loadtxt(data_folder / "G11.txt", int, skiprows=1, unpack=True)
    model = read_couplings(data_folder / "G11.txt", maxcut=True)
    state = np.random.default_rng(0).choice([-1, 1], max(*i, *j))
    assert (w.sum() - model.energy(state)) / 2 == w[state[i - 1] != state[j - 1]].sum()


@pytest.mark.parametrize("name", ["soc-sign-bitcoinalpha.csv", "herm_full_edgelist.csv"])
def test_public_directed_lists_agree_with_pandas(data_folder, name):
    table = pd.read_csv(data_folder / name, header=None, skiprows=int("herm" in name), dtype=str)
    arcs = table[2].astype(int).groupby([table[0].str.strip(), table[1].str.strip()]).sum()
    pairs = arcs.groupby([" ".join(sorted(pair)) for pair in arcs.index]).mean()
    names, J = read_names(data_folder / name), read_couplings(data_folder / name).J
    found = {" ".join(sorted([names[i], names[j]])): w for (i, j), w in J.todok().items()}
    assert found == {pair: w for pair, w in pairs.items() if w and len(set(pair.split())) == 2}


PATH = "0 1 0\n1 0 1\n0 1 0"


@pytest.mark.parametrize(
    ("graph", "text", "names"),
    [
        ("a b\nb c", "node,module\nc,y\nz,w\nb,x\na,y", tuple("abc")),
        ("a b\nb c", "y\nx\ny", tuple("abc")),
        ("1 2\n2 3", "2 10\n1 11\n3 11", None),
        (PATH, "2 9\n1 10\n3 10", None),
        (PATH, "index area lobe\n0 17 y\n1 V2 x\n2 19 y", ("17", "V2", "19")),
    ],
)
def test_modules_from_a_file(file, graph, text, names):
    graph = read_graph(file(graph), modules=file(text, "modules.txt"))
    assert (graph.modules.tolist(), graph.names) == ([1, 0, 1], names)


@pytest.mark.parametrize(
    ("graph", "text", "message"),
    [
        ("a b\nb c", "a x\nb x\nd y", "no row for node 'c'"),
        ("a b\nb c", "a x\nb x\nc y\na y", "two modules"),
        ("1 2\n2 3", "x\ny", "2 rows for 3 nodes"),
    ],
)
def test_modules_that_do_not_fit(file, graph, text, message):
    with pytest.raises(ValueError, match=f"modules.txt: .*{message}"):
        read_graph(file(graph), modules=file(text, "modules.txt"))


def test_the_cat_s_cortex(data_folder):
    matrix = data_folder / "Cat53_cortex.txt"
    graph = read_graph(matrix, modules=data_folder / "Areas53_list.txt")
    assert (graph.names[3], graph.module_names[graph.modules[3]]) == ("PLLS", "Visual")
    assert sorted(np.bincount(graph.modules)) == [7, 14, 16, 16]
    W = np.loadtxt(matrix)
    assert (read_couplings(matrix).J.toarray() == (W + W.T) / np.where(W * W.T, 2, 1)).all()


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("a b +\nb c -", [1, -1]),
        ("source,target,type,synapses\na,b,gap,2\nb,c,gap,5", [2, 5]),
        ("value,source,target,weight\n9,a,b,2\n9,b,c,5", [2, 5]),
        ("J,j,i\n1.5,2,1\n2.5,3,2", [1.5, 2.5]),
        ("\ufeffa,b,2\n\ufeffb,c,5", [2, 5]),
        ("a,b,\nb,c,", [1, 1]),
        ("a b 2\nb u 5\nu v 7", [2, 5, 7]),
        ("a b\nb u\nu v", [1, 1, 1]),
        ("a,b,1.25\nb,c,0.75\nc,d,2.25\nd,e,4.75\ne,f,3", [1.25, 0.75, 2.25, 4.75, 3]),
    ],
)
def test_the_weights_of_a_chain(read, text, weights):
    assert dense(read(text)) == (np.diag(weights, 1) + np.diag(weights, -1)).tolist()


@pytest.mark.parametrize("mark", ",. '\xa0")
def test_thousands_in_the_numbers_of_nodes(read, mark):
    graph = read(f"1;999\n999;1{mark}000\n1{mark}000;1{mark}200")
    assert (graph.n, graph.edges, graph.adjacency[999, 1199]) == (1200, 3, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,target,weight\na,b,\nb,c,", "line 2 .* where a number belongs"),
        ("source,target,sign\na,b,friend\nb,c,enemy", "'friend' where a number belongs"),
        ("a,b,5%\nb,c,6%", "'5%' where a number belongs"),
        ("a,b,1_0\nb,c,2", "'1_0' where a number belongs"),
        ("a,b,1,200\nb,c,30\nc,d,40", "line 1 .* does not have 3 values"),
        ("from,to\na,b\nfrom,to\nb,c", "line 3 .* repeats the header"),
        ("ann,#spin\n#spin,bob\nbob,ann", "line 2 may be a comment or an edge from '#spin'"),
        ('a,b,1\nb,c,"2', "line 2 .* leaves a quote open"),
        ("a,b\nb,c\0\0", "NUL bytes"),
        ("a,b" + 10**5 * " # " + '"\nb,c', "line 1"),
    ],
    ids=lambda text: text[:30],
)
def test_doubtful_lists_are_refused(read, text, message):
    with pytest.raises(ValueError, match=f"graph.txt: .*{message}"):
        read(text)


@pytest.mark.parametrize("style", [".2f", ".6e"])
def test_a_cut_inside_the_last_number_of_a_fixed_format_is_seen(read, style):
    rows = [f"{k} {k + 1} {12.5 + k:{style}}" for k in range(6)]
    whole = "\n".join(rows)
    assert read(whole).adjacency[5, 6] == 17.5
    for lost in range(1, len(rows[-1]) - 4):
        with pytest.raises(ValueError, match=r"stops in line 6 .*truncated"):
            read(whole[:-lost])
    assert read(whole[:-1] + "\n").edges == 6


def test_names_that_differ_only_in_case(read, file):
    text = "Ann,Bob,1\nann,Cy,2"
    with pytest.raises(ValueError, match=r"'Ann' and 'ann' differ only in case.*ignore_case=True"):
        read(text)
    assert read(text, ignore_case=False).names == ("Ann", "Bob", "ann", "Cy")
    merged = read(text, ignore_case=True, modules=file("ANN x\nBOB y\nCY X", "modules.txt"))
    assert (merged.names, dense(merged)[0]) == (("Ann", "Bob", "Cy"), [0, 1, 2])
    assert merged.modules.tolist() == [0, 1, 0]
    assert read(",B,A\na,1,0\nb,0,1").names == ("a", "b")
    assert dense(read(",A,a\na,1,0\nA,0,2")) == [[0, 1], [2, 0]]


@pytest.mark.parametrize(
    "text", ["My modules\nc,y\nb,x\na,y", "Saved today\nModule;Node;Note\ny;c;old\nx;b\ny;a"]
)
def test_modules_under_a_title_or_a_header(read, file, text):
    assert read("a b\nb c", modules=file(text, "modules.txt")).modules.tolist() == [1, 0, 1]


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


def test_a_huge_node_or_header_allocates_nothing(file, tmp_path):
    np.save(npy := tmp_path / "a.npy", ONE_WAY)
    npy.write_bytes(npy.read_bytes().replace(b"(4, 4), }" + 12 * b" ", b"(1000000, 1000000), }"))
    tracemalloc.start()
    try:
        assert read_couplings(file("1 1000000000000 -2")).J.toarray().tolist() == [[0, -2], [-2, 0]]
        with pytest.raises(ValueError, match="cut short"):
            read_couplings(npy)
        assert tracemalloc.get_traced_memory()[1] < 1e7
    finally:
        tracemalloc.stop()
