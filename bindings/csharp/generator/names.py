"""What C# calls the header's types and constants, in code and in documentation."""

import re
import textwrap
from html import escape

import choices
from header import Alias, Header, Struct, Unsupported, Variable

PRIMITIVES = {
    "void": "void",
    "char": "byte",
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "float": "float",
    "double": "double",
}
KEYWORDS = {"base", "event", "fixed", "in", "lock", "object", "out", "params", "ref", "string"}


def pascal(name: str) -> str:
    if name in choices.NAMES:
        return choices.NAMES[name]
    return "".join(word.capitalize() for word in name.lower().removeprefix("cullis_").split("_"))


def verbatim(name: str) -> str:
    return f"@{name}" if name in KEYWORDS else name


class Names:
    def __init__(self, header: Header) -> None:
        self.header = header
        for name, prefix in choices.FLAGS.items():
            loose = [header.constants.pop(each) for each in list(header.constants) if each.startswith(prefix)]
            header.aliases[name] = Alias(Variable(name, "uint32_t"), loose)
        self.constants = {name: f"Library.{pascal(name)}" for name in header.constants}
        for name, alias in header.aliases.items():
            prefix = name.upper().removesuffix("_FLAGS") + "_"
            for constant in alias.constants:
                member = choices.NAMES.get(constant.name) or pascal(constant.name.removeprefix(prefix))
                self.constants[constant.name] = f"{pascal(name)}.{member}"
        self.fields = {field.name for struct in header.structs.values() for field in struct.fields}

    def is_id(self, name: str) -> bool:
        alias = self.header.aliases.get(name)
        return alias is not None and alias.target.type == "uint64_t" and not alias.constants

    def points_to_data(self, field: Variable) -> bool:
        """A plain `void *` is a handle, which nothing reads through."""
        if field.parameters is not None or (field.pointers and (field.const or field.type != "void")):
            return True
        return field.type in self.header.structs and not self.is_plain(self.header.structs[field.type])

    def is_plain(self, struct: Struct) -> bool:
        """Both layers share such a struct. The others keep their C names, in the raw layer."""
        return bool(struct.fields) and not any(self.points_to_data(field) for field in struct.fields)

    def type(self, name: str) -> str:
        if name in PRIMITIVES:
            return PRIMITIVES[name]
        if name in self.header.structs:
            return pascal(name) if self.is_plain(self.header.structs[name]) else name
        if name not in self.header.aliases:
            raise Unsupported(f"the type {name} has no C# counterpart")
        alias = self.header.aliases[name]
        if alias.constants or self.is_id(name):
            return pascal(name)
        return self.field_type(alias.target)

    def field_type(self, field: Variable) -> str:
        """Of one element, if the field is an array."""
        if field.parameters is not None or (field.type, field.pointers, field.const) == ("void", 1, False):
            return "IntPtr"
        return self.type(field.type) + "*" * field.pointers

    def parameter_type(self, parameter: Variable) -> str:
        # Burst and some ABIs treat a struct around a number differently from the number.
        if self.is_id(parameter.type) and not parameter.pointers:
            return "ulong"
        return self.type(parameter.type) + "*" * parameter.pointers

    def summary(self, doc: str, c_name: str, raw: bool = False) -> list[str]:
        """The header's comment as XML. Outside the raw layer, it speaks of the C# names."""
        doc = " ".join(doc.split())
        text = re.sub(r"`([^`]+)`|\b(cullis_\w+|CULLIS_\w+)(\(\))?", lambda m: self._code(m, raw), escape(doc, False))
        text = text.replace("<see cref", "<see\0cref") or f"<c>{c_name}</c> in cullis.h."
        lines = textwrap.wrap(text, 106, break_long_words=False, break_on_hyphens=False)
        lines = [f"<summary>{text}</summary>"] if len(text) <= 88 else ["<summary>", *lines, "</summary>"]
        return ["/// " + line.replace("\0", " ") for line in lines]

    def _code(self, match: re.Match[str], raw: bool) -> str:
        name = match[1] or match[2]
        if name in self.constants:
            return f'<see cref="{self.constants[name]}"/>'
        if not raw:
            flags = [each for each, prefix in choices.FLAGS.items() if prefix == name]
            if flags or name in choices.TWINS or self._is_shared_type(name):
                return f'<see cref="{pascal(flags[0] if flags else name)}"/>'
            name = pascal(name) if name in self.fields else choices.METHODS.get(name, name)
        return f"<c>{name}</c>"

    def _is_shared_type(self, name: str) -> bool:
        return (name in self.header.structs or name in self.header.aliases) and self.type(name) == pascal(name)
