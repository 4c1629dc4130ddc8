"""Prints the name of each kernel that shaders/variants.toml declares.

It leaves out a variant that has a fused twin, since only a device of the lowest binding tier runs that.
"""

import tomllib
from pathlib import Path

table = tomllib.loads(Path("shaders/variants.toml").read_text())
del table["conditions"]
for files in table.values():
    for file, shader in files.items():
        variants = shader.get("variants", [""])
        for variant in [it for it in variants if f"FUSED {it}" not in variants]:
            print("_".join([file, *variant.lower().split()]) if len(variants) > 1 else file)
