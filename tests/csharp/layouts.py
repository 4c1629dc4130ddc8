"""Prints a C program, which prints what the C compiler makes of each struct and constant of cullis.h."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "scripts" / "lib"), str(ROOT / "bindings" / "csharp" / "generator")]

from header import parse
from names import Names

header = parse(Path(sys.argv[1]))
print("#include <cullis.h>\n#include <stddef.h>\n#include <stdio.h>\nint main(void) {")
for name, struct in header.structs.items():
    if struct.fields:
        print(f'printf("struct {name} %zu\\n", sizeof({name}));')
    for field in struct.fields:
        numbers = f"offsetof({name}, {field.name}), sizeof((({name}*)0)->{field.name})"
        print(f'printf("field {name} {field.name} %zu %zu\\n", {numbers});')
for name, member in Names(header).constants.items():
    print(f'printf("constant {member} %lld\\n", (long long){name});')
for name in header.functions:
    print(f'puts("function {name}");')
print("return 0;\n}")
