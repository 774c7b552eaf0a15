from warherd._cli import options
from warherd._cli.terminal import show, show_json, show_table


def info(as_json: options.Json = False) -> None:
    """Show adapters, versions and the cache."""
    import platform
    from importlib.metadata import version

    from warherd._gpu.adapters import FEWEST_FOR_A_GPU, INSTALL_HINT, adapter_for_simulation, list_adapters
    from warherd._schema.version import __version__
    from warherd._support.files import bytes_within, cache_folder

    versions = {"warherd": __version__, "python": platform.python_version()}
    versions |= {package: version(package) for package in ("wgpu", "llvmlite", "numpy")}
    adapters = list_adapters()
    automatic = adapter_for_simulation("auto")
    cache = cache_folder()
    cache_bytes = bytes_within(cache)
    if as_json:
        show_json(
            {
                "versions": versions | {"numba": None},  # a released key
                "adapters": [{"name": a.name, "backend": a.backend, "software": a.software} for a in adapters],
                "auto": {"engine": "gpu" if automatic else "cpu", "adapter": automatic and automatic.label},
                "cache": {"folder": str(cache), "bytes": cache_bytes},
            }
        )
        return
    show(", ".join(f"{package} {number}" for package, number in versions.items()))
    if adapters:
        rows = [(a.name, a.backend, "software" if a.software else "hardware") for a in adapters]
        show_table(("adapter", "backend", "type"), rows)
    else:
        show(f"No graphics adapter. `run` and `sweep` need none; for pictures, {INSTALL_HINT}")
    large = f"{automatic.label} from {FEWEST_FOR_A_GPU:,} soldiers up, and fewer on " if automatic else ""
    show(f"--device auto simulates on {large}the CPU engine")
    show(f"Cache: {cache} ({cache_bytes / 2**20:,.1f} MiB)")
