"""Buffer views that gltfpack and glTF-Transform have compressed."""

from warherd._characters.gltf.document import MalformedError, Meshopt


def decode_view(index: int, layout: Meshopt, content: memoryview) -> bytes:
    """Unlike Draco's, this decoder is told its sizes by us and checks its input, so it runs in our process."""
    try:
        import meshopt
    except ImportError:
        raise MalformedError(
            "is compressed with meshopt, and the package `meshopt` is not installed; "
            "to decompress it, run: npx @gltf-transform/cli copy MODEL.glb plain.glb"
        ) from None
    try:
        rows = meshopt.decode_gltf_buffer(content, layout.count, layout.byte_stride, layout.mode, layout.filter)
    except (ValueError, RuntimeError) as error:
        raise MalformedError(f"the meshopt data of buffer view {index} cannot be decoded ({error})") from None
    return bytes(rows.tobytes())
