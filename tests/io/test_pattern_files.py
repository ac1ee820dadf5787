import gzip
import io
import os
import re
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import spinnet as sn
from spinnet.io.pattern_files import read_patterns

ROWS = sn.random_patterns(5, 12, seed=1)
PICTURES = sn.random_patterns(3, 20, seed=2).reshape(3, 5, 4)
LIGHT = PICTURES[0] > 0


def as_text(rows, up="1", down="0", delimiter=","):
    return "".join(delimiter.join(up if s > 0 else down for s in row) + "\n" for row in rows)


def with_blank_line(text, index):
    lines = text.split("\n")
    return "\n".join([*lines[:index], "", *lines[index:]])


def grey(dark, light, dtype=np.uint8):
    return Image.fromarray(np.where(LIGHT, light, dark).astype(dtype))


def ink(colour, where):
    return Image.fromarray(np.dstack([np.full((5, 4, 3), colour), 255 * where]).astype(np.uint8))


def idx(pixels, shape=None):
    shape = shape or pixels.shape
    return struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape) + pixels.tobytes()


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="mine.txt", **options):
        if isinstance(content, Image.Image):
            content.save(tmp_path / name)
        else:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_patterns(tmp_path / name, **options)

    return write_and_read


CLEAN = as_text(ROWS)
DRAWN = "\n".join(as_text(picture, delimiter="") for picture in PICTURES)
FRAME = pd.DataFrame(ROWS.astype(int))
SPELLINGS = {
    **{f"delimiter {d!r}": as_text(ROWS, delimiter=d) for d in ["", " ", "\t", ";", " , ", ",\t"]},
    **{f"decimal comma {d!r}": as_text(ROWS, "1,0", "-1,0", d) for d in " \t;"},
    "savetxt": as_text(ROWS, "1.000e+00", "-1.000e+00", " "),
    "quoted": as_text(ROWS, '"+1"', '"−1"'),
    "words": as_text(ROWS, "TRUE", "False"),
    "signs": as_text(ROWS, "+", "-", ""),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "comments": "# a, b\n% c\n" + CLEAN.replace("\n", " # seen\n", 1),
    "title and header": "Run 1,,\n,,\n" + ",".join(f"s{k}" for k in range(12)) + "\n" + CLEAN,
    "title over runs": "Patterns of run 1\n" + as_text(ROWS, delimiter=""),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    **{f"blank line {k}": with_blank_line(CLEAN, k) for k in range(5)},
    "pandas": FRAME.to_csv(),
    "pandas, tabs": FRAME.to_csv(sep="\t"),
    "pandas, printed": FRAME.to_string(),
    "pandas, no index": FRAME.to_csv(index=False),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_text_reads_the_same_however_it_is_written(read, spelling):
    found = read(SPELLINGS[spelling])
    np.testing.assert_array_equal(found.patterns, ROWS, strict=True)
    assert found.shape is None
    assert found.names == ("mine 1", "mine 2", "mine 3", "mine 4", "mine 5")


def test_index_columns(read):
    assert np.array_equal(read(FRAME[:2].to_csv()), ROWS[:2])  # the index looks like spins
    assert read(FRAME.set_axis(["a", "NA", "c", "d", "e"]).to_csv()).names[:2] == ("a", "NA")


def test_names_that_look_like_numbers_or_spins_stay_names(read):
    assert read("name,a,b\n007,1,0\n1e5,0,1").names == ("007", "1e5")
    assert read("name,a,b\nx,1,0\n,0,1").names == ("x", "mine 2")
    assert read("x,1,0\n007,0,1\nTrue,1,1").names == ("x", "007", "True")


def test_a_single_run_under_a_title(read):
    assert read("Run 7\n01101").patterns.tolist() == [[-1, 1, 1, -1, 1]]


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="pipes have no paths here")
def test_a_pipe_loses_no_rows():
    reading, writing = os.pipe()
    with os.fdopen(reading):
        with os.fdopen(writing, "w") as pipe:
            pipe.write(CLEAN)
        assert np.array_equal(read_patterns(f"/dev/fd/{reading}"), ROWS)


def test_a_single_column_is_one_pattern(read):
    assert np.array_equal(read(as_text(ROWS[0][:, None], "1.0", "-1.0")), ROWS[:1])


@pytest.mark.parametrize(
    "text", [DRAWN, DRAWN.replace("\n", "\n\n"), *(with_blank_line(DRAWN, k) for k in range(18))]
)
def test_blocks_are_pictures_despite_stray_blank_lines(read, text):
    found = read(text)
    assert found.shape == (5, 4)
    assert np.array_equal(found, PICTURES.reshape(3, 20))


def test_shape_settles_doubtful_blocks(read):
    text = with_blank_line(as_text(ROWS[:4]), 2)
    with pytest.raises(ValueError, match=r"blocks of 2, 2 rows.*shape=\(2, 12\) \(--shape 2x12"):
        read(text)
    assert np.array_equal(read(text, shape=(2, 12)), ROWS[:4].reshape(2, 24))
    assert np.array_equal(read(text, shape=(1, 12)), ROWS[:4])
    assert read(text, shape=(3, 4)).shape == (3, 4)
    with pytest.raises(ValueError, match="4 rows of 12 spins do not make pictures of 5x5"):
        read(text, shape=(5, 5))


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("0,1,x,1\n0,1,1,1\n1,1,0,0", "a.csv", "line 1 has 'x' for spin 3"),
        ("0,2,1,1\n0,1,1,1\n1,1,0,0", "a.csv", "line 1 has '2'"),
        ("0,1,1\n#DIV/0!,1,1\n1,1,0", "a.csv", "line 2 has '#DIV/0!'"),
        ("-,-,-\n-1,1,1\n1,1,-1", "a.csv", "line 1 has '-'"),
        ("NA,NA,NA\n0,1,1\n1,1,0", "a.csv", "line 1 has 'NA'"),
        ("nan nan 1\n0 1 1\n1 1 0", "a.txt", "line 1 has 'nan'"),
        ("01O110\n010110\n110110", "a.txt", "line 1 has 'O'"),
        ("0,1\n0,1,1\n1,1,0", "a.csv", "line 1 ('0,1') does not have 3 values"),
        ("-1 1 -1\n-1,1,1\n1,1,-1", "a.csv", "line 1"),
        ("0,1,1\n\n1,-1,1", "a.csv", "line 3 has '-1'"),
        (DRAWN[5:], "a.txt", "blocks of 4, 5, 5 rows"),
        ("# nothing\n", "a.txt", "only empty lines"),
        (CLEAN.encode("utf-16"), "a.txt", "not UTF-8"),
        ("no picture", "a.png", "not an image"),
        (b"P4 12000 12000 ", "a.pbm", "claims more than"),
        (b"P4 999999 999999 ", "a.pbm", "claims more than"),
        (npy(np.array([[1, 0], [0.5, 1]])), "a.npy", "array[1, 0] is 0.5"),
        (npy(np.array([{}])), "a.npy", "Python objects"),
        (npy(np.ones((0, 4))), "a.npy", "empty"),
        (npy(np.ones((2, 2, 2, 2))), "a.npy", "(2, 2, 2, 2)"),
        (npy(ROWS).replace(b"12), }" + 12 * b" ", b"12000000000000), }"), "a.npy", "cut short"),
        (idx(np.uint8([7, 2])), "labels", "labels, not pictures"),
        (idx(np.uint8(PICTURES > 0))[:-1], "images", "3 pictures of 5x4"),
        (gzip.compress(idx(np.uint8(PICTURES > 0)))[:-12], "images.gz", "cut short"),
        (gzip.compress(idx(np.uint8([0]), (2**31, 2**31, 28))), "images.gz", "2,147,483,648"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_errors_name_the_file_and_the_cause(read, content, name, message):
    with pytest.raises(ValueError, match=f"{name}: .*{re.escape(message)}"):
        read(content, name)


IMAGES = {
    **{f"clean.{kind}": grey(0, 255) for kind in ["png", "JPG", "bmp", "gif", "tif", "pgm"]},
    "faint.png": grey(200, 230),
    "deep.png": grey(20000, 30000, np.uint16),
    "float.tif": grey(0.1, 0.3, np.float32),
    "bits.pbm": Image.fromarray(LIGHT),
    "palette.png": grey(0, 255).convert("RGB").quantize(2),
    "colour.png": Image.fromarray(np.uint8(np.where(LIGHT[..., None], (255, 255, 0), (0, 0, 255)))),
    "black ink.png": ink(0, ~LIGHT),
    "black ink.gif": ink(0, ~LIGHT),
    "white ink.png": ink(255, LIGHT),
    "opaque.png": grey(200, 230).convert("RGBA"),
}


@pytest.mark.parametrize("name", IMAGES)
def test_light_pixels_are_up(read, name):
    found = read(IMAGES[name], name)
    assert (found.shape, found.names) == ((5, 4), (name[:-4],))
    assert np.array_equal(found, PICTURES[:1].reshape(1, 20))


@pytest.mark.parametrize(("level", "spin"), [(0, -1), (100, -1), (200, 1), (255, 1)])
def test_a_flat_picture_is_dark_or_light(read, level, spin):
    assert (read(grey(level, level), "flat.png").patterns == spin).all()


def test_exif_rotation_and_pages(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    grey(0, 255).rotate(90, expand=True).save(tmp_path / "a.png", exif=exif)
    grey(0, 255).save(tmp_path / "b.tif", save_all=True, append_images=[grey(255, 0)])
    found = read_patterns(tmp_path)
    assert found.names == ("a", "b 1", "b 2")
    assert np.array_equal(found, np.outer([1, 1, -1], PICTURES[0]))


def test_a_folder_is_its_images_in_natural_order(tmp_path):
    for name in ["p10.png", "P2.png", "p1.bmp", ".hidden.png"]:
        grey(0, 255).save(tmp_path / name)
    (tmp_path / "notes.txt").write_text("mine")
    assert read_patterns(str(tmp_path)).names == ("p1", "P2", "p10")
    grey(0, 255).resize((8, 10), Image.Resampling.NEAREST).save(tmp_path / "q.png")
    with pytest.raises(ValueError, match=r"p1.bmp has .* 5x4 .*q.png has .* 10x8 .*shape="):
        read_patterns(tmp_path)
    assert (read_patterns(tmp_path, shape=(5, 4)).patterns == PICTURES[0].ravel()).all()


@pytest.mark.parametrize(
    ("array", "shape"),
    [
        (PICTURES, (5, 4)),
        (np.uint8(PICTURES > 0), (5, 4)),
        (np.uint8(100 + 9 * PICTURES), (5, 4)),
        (np.asfortranarray(PICTURES.reshape(3, 20) > 0), None),
        (255.0 * (PICTURES.reshape(3, 20) > 0), None),
    ],
)
def test_npy(read, array, shape):
    found = read(npy(array), "a.npy")
    assert found.shape == shape
    assert np.array_equal(found, PICTURES.reshape(3, 20))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_idx_is_known_by_its_content(read, pack):
    found = read(pack(idx(np.uint8(127 + (PICTURES > 0)))), "train-images.idx3-ubyte")
    assert found.shape == (5, 4)
    assert np.array_equal(found, PICTURES.reshape(3, 20))


def test_files_of_several_kinds_feed_a_network(tmp_path):
    np.save(tmp_path / "row.npy", PICTURES[1].ravel())
    grey(0, 255).save(tmp_path / "image.png")
    found = read_patterns([tmp_path / "row.npy", tmp_path / "image.png"])
    assert (len(found), found.shape, found.names) == (2, (5, 4), ("row", "image"))
    assert np.array_equal(sn.Hopfield(found).patterns, PICTURES[[1, 0]].reshape(2, 20))
    with pytest.raises(FileNotFoundError):
        read_patterns(tmp_path / "absent.png")


def test_damaged_files_are_read_or_refused_in_one_line(read):
    rng = np.random.default_rng(0)
    grey(0, 255).save(png := io.BytesIO(), "png")
    files = {"a.csv": FRAME.to_csv().encode(), "a.txt": DRAWN.encode(), "a.npy": npy(ROWS[:1])}
    for name, content in 60 * [*files.items(), ("a.png", png.getvalue())]:
        damaged = np.frombuffer(content, np.uint8).copy()
        damaged[rng.integers(len(content), size=2)] = rng.choice(list(b'\n\t ",;#-2x\0'), 2)
        try:
            read(damaged[: rng.integers(2 * len(content))].tobytes(), name)
        except ValueError as error:
            assert re.fullmatch(f".*{name}: .*; .*", str(error))


def test_public_data(data_folder):
    digits = read_patterns(data_folder / "t10k-images-idx3-ubyte.gz")
    assert (len(digits), digits.shape) == (10000, (28, 28))
    assert (digits.patterns > 0).mean() == pytest.approx(0.134, abs=0.001)
    assert read_patterns(data_folder / "US_SupremeCourt_n9_N895.dat").patterns.shape == (895, 9)
