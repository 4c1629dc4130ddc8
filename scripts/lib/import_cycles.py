"""import_cycles.py FOLDER fails if Rust files in that folder of src/ import each other in a circle."""

import graphlib
import re
import sys
from pathlib import Path

Module = tuple[str, ...]


def paths_in(tree: str) -> list[Module]:
    """Each whole path of a `use` tree."""
    found: list[Module] = []
    prefixes: list[Module] = [()]
    path: Module = ()
    for token in re.findall(r"\w+|[{},]", tree + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token in ",}" and path:
            found.append(prefixes[-1] + path)
        if token == "}":
            prefixes.pop()
        path = () if token in "{}," else (*path, token)
    return found


def resolve(path: Module, module: Module) -> Module:
    while path[0] == "super":
        path, module = path[1:], module[:-1]
    return path[1:] if path[0] == "crate" else module + path


def main() -> None:
    files = {file.with_suffix("").parts[1:]: file for file in Path(sys.argv[1]).rglob("*.rs")}
    modules = {name[:-1] if name[-1] == "mod" else name: file for name, file in files.items()}
    imports: dict[Path, set[Path]] = {}
    for module, file in modules.items():
        imports[file] = set()
        for tree in re.findall(r"^(?:pub\S* )?use ([^;]*);", file.read_text(), re.MULTILINE):
            for path in (resolve(path, module) for path in paths_in(tree)):
                owners = [modules[path[:end]] for end in range(len(path) + 1) if path[:end] in modules]
                imports[file].update(owner for owner in owners[-1:] if owner != file)
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        sys.exit("these files import each other in a circle: " + " <- ".join(map(str, error.args[1])))


if __name__ == "__main__":
    main()
