"""Describes the stable ABI of a cullis.h, a fact to a line, and holds a header and a library to such a baseline.

    abi.py describe INCLUDE_DIR
    abi.py check BASELINE INCLUDE_DIR LIBRARY
    abi.py check-cpp FROZEN_INCLUDE_DIR INCLUDE_DIR

scripts/lib/header.py reads the declarations, and a program that Clang compiles measures them on this platform.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts" / "lib"))

from header import Alias, Header, Node, Struct, Unsupported, children, parse, type_of

# From what a fact is about, such as "field cullis_cull.view", to what holds of it.
Facts = dict[str, str]

# A later version may give these a use and a name.
RESERVED = "reserved"


def output_of(*command: str | Path, source: str | None = None) -> str:
    result = subprocess.run(command, input=source, text=True, stdout=subprocess.PIPE, check=False)
    if result.returncode:
        sys.exit(f"abi.py: {command[0]} failed")
    return result.stdout


def statements(header: Header) -> Iterator[str]:
    """C that prints each fact."""
    def fact(text: str, *numbers: str) -> str:
        return f"printf({', '.join([json.dumps(text + chr(10)), *(f'(long long)({it})' for it in numbers)])});"

    constants = [*header.constants, *(it.name for alias in header.aliases.values() for it in alias.constants)]
    for name in sorted(["CULLIS_VERSION", *header.macros, *constants]):
        if name in header.macros:
            yield fact(f"macro {name}: {header.macros[name].replace('%', '%%')}")
        elif name == "CULLIS_VERSION":
            yield fact("version major: %lld", f"{name} >> 16")
        else:
            yield fact(f"constant {name}: %lld", name)

    for item in header.declarations:
        if isinstance(item, Alias):
            yield fact(f"typedef {item.target.name}: {item.target.spelling}")
        elif isinstance(item, Struct):
            name = item.name
            if item.fields:
                yield fact(f"struct {name}: {'at least ' if item.growable else ''}%lld bytes", f"sizeof({name})")
                yield fact(f"alignment {name}: %lld", f"_Alignof({name})")
            for field in item.fields:
                if field.name != RESERVED:
                    yield fact(f"field {name}.{field.name}: {field.spelling} at %lld",
                               f"offsetof({name}, {field.name})")
            yield fact(f"typedef {name}: {name}")
        else:
            yield fact(f"function {item.name}: {item.spelling}")


def describe(include: Path) -> str:
    try:
        body = "\n".join(statements(parse(include / "cullis.h")))
    except Unsupported as error:
        sys.exit(f"abi.py: {include}/cullis.h: {error}")
    source = f"#include <cullis.h>\n#include <stddef.h>\n#include <stdio.h>\nint main(void) {{{body}}}"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "describe"
        # A new field could hide in padding, where an older caller leaves any bytes.
        output_of("clang", "-std=c11", "-Wpadded", "-Werror", "-I", include, "-o", program, "-x", "c", "-",
                  source=source)
        return output_of(program)


def parsed(description: str) -> Facts:
    return dict(line.split(": ", 1) for line in description.splitlines())


def still_holds(subject: str, then: str, now: str) -> bool:
    if subject.startswith("constant CULLIS_MAX_"):
        return float(now) >= float(then)
    before, after = (re.fullmatch(r"at least (\d+) bytes", it) for it in (then, now))
    return int(after[1]) >= int(before[1]) if before and after else then == now


def breaks(then: Facts, now: Facts) -> Iterator[str]:
    for subject, fact in then.items():
        if subject not in now:
            yield f"{subject} is gone"
        elif not still_holds(subject, fact, now[subject]):
            yield f"{subject} was `{fact}`, and is `{now[subject]}`"


def check(baseline: Path, include: Path, library: Path) -> Iterator[str]:
    then = parsed(baseline.read_text(encoding="utf-8"))
    yield from breaks(then, parsed(describe(include)))
    symbols = [line.split() for line in output_of("nm", "--dynamic", "--defined-only", library).splitlines()]
    exported = {name for _, kind, name in symbols if kind == "T"}
    for kind, name in map(str.split, then):
        if kind == "function" and name not in exported:
            yield f"symbol {name} is not exported"


def public_members(scope: str, node: Node) -> Iterator[tuple[str, str]]:
    """An overload has its type in its subject. Aggregates are initialised by position, so a field has its place."""
    is_public, fields = node.get("tagUsed") != "class", 0
    for child in node.get("inner", []):
        kind, name = child["kind"], f"{scope}::{child.get('name', '')}"
        if kind == "AccessSpecDecl":
            is_public = child["access"] == "public"
        elif not is_public or child.get("isImplicit") or not kind.endswith("Decl") or name == "cullis::internal":
            continue
        elif kind in ("ClassTemplateDecl", "FunctionTemplateDecl"):
            # The pattern comes after the parameters, and before the instantiations.
            pattern = next(it for it in child["inner"] if not it["kind"].endswith("ParmDecl"))
            yield from public_members(scope, {"inner": [pattern]})
        elif kind in ("NamespaceDecl", "CXXRecordDecl", "ClassTemplateSpecializationDecl", "EnumDecl"):
            yield name, "declared"
            yield from public_members(name, child)
        elif kind == "FieldDecl":
            fields += 1
            if child["name"] != RESERVED:
                yield name, f"{type_of(child)}, field {fields}"
        elif kind in ("FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXConversionDecl"):
            # A definition outside its class repeats a declaration.
            if "previousDecl" not in child:
                required = sum("init" not in it for it in children(child, "ParmVarDecl"))
                yield f"{name} {type_of(child)}", f"needs {required} arguments"
        elif kind in ("VarDecl", "TypeAliasDecl", "EnumConstantDecl"):
            yield name, type_of(child)


def describe_cpp(include: Path) -> Facts:
    """Versions of Clang spell C++ types differently, so this is not kept in the baseline."""
    dump = output_of("clang++", "-std=c++17", "-fsyntax-only", "-I", include, "-Xclang", "-ast-dump=json", "-Xclang",
                     "-ast-dump-filter=cullis", "-x", "c++", "-", source="#include <cullis.hpp>\n")
    nodes = json.loads("[" + dump.replace("\n}\n{", "\n},\n{") + "]")
    facts = dict(fact for node in nodes if node["kind"] == "NamespaceDecl" for fact in public_members("cullis", node))
    if not facts:
        sys.exit(f"abi.py: found nothing in {include}/cullis.hpp")
    return facts


def main(arguments: list[str]) -> str:
    """Gives the faults."""
    paths = [Path(it) for it in arguments[1:]]
    command = (arguments[:1], len(paths))
    if command == (["describe"], 1):
        sys.stdout.write(describe(*paths))
        return ""
    if command == (["check"], 3):
        return "\n".join(check(*paths))
    if command == (["check-cpp"], 2):
        return "\n".join(breaks(*map(describe_cpp, paths)))
    return str(__doc__)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) or 0)
