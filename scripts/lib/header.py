"""Reads cullis.h with Clang, for the C++ and C# generators and the ABI tests. What it cannot describe is an error.

Clang's syntax tree has no macros, and leaves out how a declaration was spelled. So the macros come from its
preprocessor. Comments, the names of array bounds and the names of a callback's parameters come from the text, at the
offsets that Clang gives.
"""

import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Node = dict[str, Any]


class Unsupported(Exception):
    """The header has something that the tools do not cover."""


@dataclass
class Variable:
    """A field, a parameter, a typedef, or a function or callback, whose `type` is then what it returns."""

    name: str
    type: str
    pointers: int = 0
    const: bool = False
    lengths: list[int] = field(default_factory=list)
    parameters: "list[Variable] | None" = None
    # One line for each paragraph of its comment.
    doc: str = ""
    # The whole type as Clang spells it, without `struct`: `float[8][4]`.
    spelling: str = ""
    # The lengths as the header spells them: `CULLIS_MAX_CLIP_PLANES` and `4`.
    bounds: list[str] = field(default_factory=list)


@dataclass
class Constant:
    name: str
    value: int
    doc: str


@dataclass
class Alias:
    """A typedef, with the constants that follow it before the next blank line."""

    target: Variable
    constants: list[Constant] = field(default_factory=list)


@dataclass
class Struct:
    """A struct with the typedef of the same name. An opaque one has no fields."""

    name: str
    fields: list[Variable]
    doc: str

    @property
    def growable(self) -> bool:
        return bool(self.fields) and (self.fields[0].name, self.fields[0].spelling) == ("size", "uint32_t")


@dataclass
class Header:
    """Each collection is in the header's order."""

    version: str = ""
    # Those that belong to no typedef.
    constants: dict[str, Constant] = field(default_factory=dict)
    # Macros with parameters, each as its parameters and its body.
    macros: dict[str, str] = field(default_factory=dict)
    declarations: list[Alias | Struct | Variable] = field(default_factory=list)
    # The declarations again, by kind and name.
    aliases: dict[str, Alias] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    functions: dict[str, Variable] = field(default_factory=dict)


def parse(path: Path) -> Header:
    return _Parser(path.read_text("utf-8").encode()).parse()


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def type_of(node: Node) -> str:
    return str(node["type"]["qualType"]).replace("struct ", "")


# A type as Clang spells it.
_TYPE = re.compile(
    r"(?P<const>const )?(?P<type>\w+) ?(?P<stars>(?:\*(?:const ?)?)*)(?P<lengths>(?:\[\d+\])*)"
    r"(?:(?:\(\*\))?\((?P<parameters>[^()]*)\))?"
)


def _variable(name: str, spelling: str, parameter_names: list[str]) -> Variable:
    match = _TYPE.fullmatch(spelling)
    if not match:
        raise Unsupported(f"cannot describe {name}, whose type is {spelling}")
    lengths = [int(length) for length in re.findall(r"\d+", match["lengths"])]
    variable = Variable(name, match["type"], match["stars"].count("*"), bool(match["const"]), lengths)
    variable.spelling = spelling
    if match["parameters"] is not None:
        types = [each for each in match["parameters"].split(", ") if each != "void"]
        if len(types) != len(parameter_names):
            raise Unsupported(f"each parameter of {name} needs a name")
        variable.parameters = [_variable(each, kind, []) for each, kind in zip(parameter_names, types)]
    return variable


class _Parser:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.header = Header()
        self.untyped_structs: dict[str, list[Variable]] = {}
        self.alias_of_paragraph: dict[int, Alias] = {}

    def parse(self) -> Header:
        for node in json.loads(self.clang("-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]:
            place = node["loc"].get("expansionLoc", node["loc"])
            if "offset" in place and "includedFrom" not in place:
                self.add_declaration(node)
        if self.untyped_structs:
            raise Unsupported(f"these structs have no typedef of their name: {list(self.untyped_structs)}")
        macros = re.findall(r"(?m)^#define (CULLIS_\w+)(\(.*?\))? (.+)$", self.clang("-E", "-dM"))
        for offset, name, parameters, body in sorted((self.definition(macro[0]), *macro) for macro in macros):
            self.add_macro(offset, name, parameters, body)
        if not self.header.version:
            raise Unsupported("it has no CULLIS_VERSION")
        return self.header

    def clang(self, *options: str) -> str:
        command = ["clang", "-std=c11", *options, "-x", "c", "-"]
        try:
            result = subprocess.run(command, input=self.text, capture_output=True, check=False)
        except FileNotFoundError:
            raise Unsupported("reading it takes clang, which is not installed") from None
        if result.returncode:
            raise Unsupported(f"clang refuses it:\n{result.stderr.decode()}")
        return result.stdout.decode()

    def add_declaration(self, node: Node) -> None:
        header, name, offset = self.header, node.get("name", ""), node["range"]["begin"]["offset"]
        if node["kind"] == "RecordDecl" and node["tagUsed"] == "struct":
            self.untyped_structs[name] = [self.variable(each) for each in children(node, "FieldDecl")]
        elif node["kind"] == "TypedefDecl" and name == type_of(node):
            header.structs[name] = Struct(name, self.untyped_structs.pop(name), self.comment_above(offset))
            header.declarations.append(header.structs[name])
        elif node["kind"] == "TypedefDecl":
            header.aliases[name] = self.alias_of_paragraph[self.paragraph(offset)] = Alias(self.variable(node))
            header.declarations.append(header.aliases[name])
        elif node["kind"] == "FunctionDecl":
            header.functions[name] = self.variable(node)
            header.declarations.append(header.functions[name])
        else:
            raise Unsupported(f"cannot describe this: {self.source(node)}")

    def add_macro(self, offset: int, name: str, parameters: str, body: str) -> None:
        if parameters:
            self.header.macros[name] = f"{parameters} {body}"
        elif name == "CULLIS_VERSION":
            self.header.version = ".".join(re.findall(r"\d+", body))
        elif not re.fullmatch(r"-?\d+", body):
            raise Unsupported(f"this constant is not a whole number: #define {name} {body}")
        else:
            constant = Constant(name, int(body), self.comment_above(offset))
            if alias := self.alias_of_paragraph.get(self.paragraph(offset)):
                alias.constants.append(constant)
            else:
                self.header.constants[name] = constant

    def variable(self, node: Node) -> Variable:
        source = self.source(node)
        if node.get("isBitfield") or "name" not in node:
            raise Unsupported(f"cannot describe this: {source}")
        parameters = source.rpartition("(")[2]
        variable = _variable(node["name"], type_of(node), re.findall(r"[\w*][\s*]+(\w+)\s*[,)]", parameters))
        variable.bounds = re.findall(r"\[(\w+)\]", source)
        variable.doc = self.comment_above(node["range"]["begin"]["offset"])
        return variable

    def source(self, node: Node) -> str:
        begin, end = (node["range"][side].get("expansionLoc", node["range"][side]) for side in ("begin", "end"))
        return self.text[begin["offset"] : end["offset"] + end["tokLen"]].decode()

    def definition(self, macro: str) -> int:
        match = re.search(rb"(?m)^#define %b\b" % macro.encode(), self.text)
        if not match:
            raise Unsupported(f"cannot find where {macro} is defined")
        return match.start()

    def paragraph(self, offset: int) -> int:
        return self.text.rfind(b"\n\n", 0, offset)

    def comment_above(self, offset: int) -> str:
        *above, _ = self.text[self.paragraph(offset) + 1 : offset].decode().split("\n")
        lines: list[str] = []
        while above and above[-1].lstrip().startswith("//"):
            lines.insert(0, above.pop().lstrip().removeprefix("//").strip())
        return "\n".join(paragraph.replace("\n", " ") for paragraph in "\n".join(lines).split("\n\n"))
