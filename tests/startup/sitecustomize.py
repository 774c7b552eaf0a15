"""Run by each Python that a test starts, so that it fights on kernels which the tests have compiled.

It imports nothing of the package before the program does.
"""

import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader

import few_mixes


class Loader(SourceFileLoader):
    def exec_module(self, module):
        super().exec_module(module)
        module.uses_of = few_mixes.plain_or_every


class Finder:
    @staticmethod
    def find_spec(name, path, target=None):
        if name != "warherd._state.quantise":
            return None
        spec = PathFinder.find_spec(name, path, target)
        spec.loader = Loader(name, spec.origin)
        return spec


if os.environ.get(few_mixes.SWITCH):
    sys.meta_path.insert(0, Finder)
