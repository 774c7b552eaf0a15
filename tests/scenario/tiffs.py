"""TIFFs as GIS tools write them. Pillow cannot write most of these."""

import struct
import zlib

import numpy as np

NO_DATA, METADATA, PIXEL_SCALE, TRANSFORMATION, GEO_KEYS = 42113, 42112, 33550, 34264, 34735
PHOTOMETRIC = 262
_TYPES = {"H": 3, "I": 4, "d": 12}


def _predicted(block, predictor):
    if predictor == 3:
        planes = block.astype(block.dtype.newbyteorder(">")).view("u1").reshape(*block.shape, -1).swapaxes(1, 2)
        return np.diff(planes.reshape(len(block), -1), prepend=np.uint8(0))
    return np.diff(block, prepend=block.dtype.type(0)).astype(block.dtype) if predictor == 2 else block


def tiff(values, *, deflate=False, predictor=1, tile=None, planar=False, sparse=False, bands=1, under=None, tags=None):
    """In the byte order of the values. `tags` are text, or a struct's letter and numbers. `under` is a second plane."""
    order, (height, width) = values.dtype.str[0].replace("|", "<"), values.shape
    if tile:
        padded = np.pad(values, [(0, -height % tile), (0, -width % tile)])
        blocks = [padded[y : y + tile, x : x + tile] for y in range(0, height, tile) for x in range(0, width, tile)]
    else:
        blocks = [values[y : y + 8].repeat(bands, axis=1) for y in range(0, height, 8)]
    if under is not None:
        blocks, bands = blocks + [under[y : y + 8] for y in range(0, height, 8)], 2
        tags = {338: ("H", 0)}
    chunks = [_predicted(block, predictor).tobytes() for block in blocks]
    chunks = [zlib.compress(chunk) if deflate else chunk for chunk in chunks]
    sizes = [len(chunk) for chunk in chunks]
    starts = np.cumsum([8, *sizes[:-1]]).tolist()
    if sparse:
        starts[1] = sizes[1] = 0
    entries = {
        256: ("I", width),
        257: ("I", height),
        258: ("H", *[8 * values.itemsize] * bands),
        259: ("H", 8 if deflate else 1),
        262: ("H", 1),
        277: ("H", bands),
        284: ("H", 2 if planar else 1),
        317: ("H", predictor),
        339: ("H", " uif".index(values.dtype.kind)),
        **({322: ("I", tile), 323: ("I", tile)} if tile else {278: ("I", 8)}),
        324 if tile else 273: ("I", *starts),
        325 if tile else 279: ("I", *sizes),
        **(tags or {}),
    }
    body, directory = b"".join(chunks), struct.pack(f"{order}H", len(entries))
    for number, given in sorted(entries.items()):
        if isinstance(given, str):
            kind, count, packed = 2, len(given) + 1, given.encode() + b"\0"
        else:
            letter, *numbers = given
            kind, count, packed = _TYPES[letter], len(numbers), struct.pack(order + letter * len(numbers), *numbers)
        if len(packed) > 4:
            body, packed = body + packed, struct.pack(f"{order}I", 8 + len(body))
        directory += struct.pack(f"{order}HHI4s", number, kind, count, packed)
    header = struct.pack(f"{order}2sHI", b"II" if order == "<" else b"MM", 42, 8 + len(body))
    return header + body + directory + bytes(4)


def with_mask(content, known):
    """A little-endian TIFF with a second page, which holds GDAL's mask."""
    bits = zlib.compress(np.packbits(known, axis=1).tobytes())
    height, width = known.shape
    entries = {254: 4, 256: width, 257: height, 258: 1, 259: 8, 262: 4, 273: len(content), 278: height, 279: len(bits)}
    directory = b"".join(struct.pack("<HHII", number, 4, 1, value) for number, value in entries.items())
    link = struct.pack("<I", len(content) + len(bits))
    return content[:-4] + link + bits + struct.pack("<H", len(entries)) + directory + bytes(4)
