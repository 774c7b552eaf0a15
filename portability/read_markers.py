"""Run with one version of pip on the path: what it wants for a wheel on each of the machines that stdin lists."""

import json
import sys
from importlib.metadata import distributions

import pip
from pip._vendor.packaging.requirements import Requirement

if __name__ == "__main__":
    version, wheel = sys.argv[1:]
    assert pip.__version__ == version, pip.__version__
    (ours,) = distributions(path=[wheel])
    listed = [Requirement(line) for line in ours.requires or ()]
    wanted = [
        [
            f"{each.name}{each.specifier}"
            for each in listed
            if not each.marker or each.marker.evaluate(machine | {"extra": ""})
        ]
        for machine in json.load(sys.stdin)
    ]
    json.dump(wanted, sys.stdout)
