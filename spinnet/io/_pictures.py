"""Image files and MNIST's IDX files as black-and-white pictures: (p, height, width) of bool."""

import gzip
import math
import struct
import warnings
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageSequence

Shape = tuple[int, int]

IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp"}
IMAGE_SUFFIXES |= {".pbm", ".pgm", ".ppm", ".pnm", ".xbm", ".tga", ".pcx", ".ico"}
_GZIP_MAGIC = b"\x1f\x8b"
_IDX_MAGIC = b"\0\0\x08"  # of unsigned bytes; the number of axes follows

_WHITE = {"I": 65535, "F": 1}  # by the first letter of Pillow's mode, where it is not 255
_DEFLATE_RATIO = 1032  # gzip cannot compress further


def threshold(grey: np.ndarray, white: float = 255) -> np.ndarray:
    """Which pixels of (..., h, w) lie above the midpoint of their own picture's range."""
    low, high = (end((-2, -1), keepdims=True).astype(float) for end in (grey.min, grey.max))
    middle = np.where(low < high, low + high, white) / 2
    return grey > (middle.astype(np.uint8) if grey.dtype == np.uint8 else middle)


def read_image(path: Path, shape: Shape | None) -> np.ndarray:
    """A picture for each frame or page, scaled to `shape` if there is one."""
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        try:
            image = Image.open(file)
            # A camera's JPEG may carry previews as further frames.
            frames = [image] if image.format == "MPO" else ImageSequence.Iterator(image)
            pictures = [_picture(frame, shape) for frame in frames]
        except Image.DecompressionBombWarning, Image.DecompressionBombError:
            raise ValueError(
                f"it claims more than {Image.MAX_IMAGE_PIXELS:,} pixels; scale it down"
            ) from None
        except MemoryError:
            raise
        except Exception:  # Pillow's decoders raise half a dozen types on damaged files
            raise ValueError("it is damaged, or not an image; save it again as PNG") from None
    if len({picture.shape for picture in pictures}) > 1:
        raise ValueError("its frames differ in size; scale them with shape= (--shape)")
    return np.array(pictures)


def read_idx(path: Path) -> np.ndarray | None:
    """None unless the file starts as IDX or gzip."""
    if not path.is_file():  # a look into a pipe would swallow its first rows
        return None
    with path.open("rb") as start:
        magic = start.read(3)
    if not (zipped := magic.startswith(_GZIP_MAGIC)) and magic != _IDX_MAGIC:
        return None
    capacity = path.stat().st_size * (_DEFLATE_RATIO if zipped else 1)
    try:
        with gzip.open(path) if zipped else path.open("rb") as file:
            magic = file.read(4)
            if magic == _IDX_MAGIC + b"\1":
                raise ValueError("it holds labels, not pictures; give the file named images-idx3")
            if magic != _IDX_MAGIC + b"\3":
                raise ValueError("it holds no IDX pictures; unpack it if it is another format")
            shape = struct.unpack(">3I", file.read(12))
            size = math.prod(shape)
            pixels = file.read(size + 1) if size <= capacity else b""  # to the end, for gzip's CRC
    except EOFError, struct.error, zlib.error, gzip.BadGzipFile:
        raise ValueError("it is cut short or damaged; download it again") from None
    if len(pixels) != size:
        raise ValueError(
            f"it is cut short or damaged, for it does not hold the {shape[0]:,} pictures of "
            f"{shape[1]}x{shape[2]} that its header claims; download it again"
        )
    return np.frombuffer(pixels, np.uint8).reshape(shape) > 127


def _picture(frame: Image.Image, shape: Shape | None) -> np.ndarray:
    frame.load()  # which is when Pillow itself turns a TIFF
    image = ImageOps.exif_transpose(frame) if frame.getexif() else frame
    if image.mode[0] in _WHITE:  # Pillow would clip these at 255 on the way to 8 bits
        grey = np.asarray_chkfinite(image, np.float32)
    elif image.has_transparency_data:
        grey = _on_a_ground(*np.asarray(image.convert("RGBA").convert("LA")).transpose(2, 0, 1))
    else:
        grey = np.asarray(image if image.mode == "L" else image.convert("L"))
    if shape is not None:
        scaled = Image.fromarray(grey.astype(np.float32)).resize(shape[::-1], Image.Resampling.BOX)
        grey = np.asarray(scaled)
    return threshold(grey, _WHITE.get(image.mode[0], 255))


def _on_a_ground(grey: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """Fill the transparent parts with the opposite of the ink, unless they are mere corners."""
    solid = alpha >= alpha.max() / 2
    ink = grey[solid]
    ground = float(np.median(ink))
    if np.ptp(ink) < 16 or solid.mean() < 0.75:
        ground = 255 * (ground < 128)
    opacity = alpha / np.float32(255)
    return opacity * grey + (1 - opacity) * ground
