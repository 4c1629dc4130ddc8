"""Prints cullis/types.hpp: a typed C++ twin of each constant, enum, id and struct of cullis.h.

    cpp_types.py include/cullis.h            the header
    cpp_types.py include/cullis.h --layouts  assertions that each twin has its original's layout
"""

import re
import sys
import textwrap
from pathlib import Path

from header import Alias, Header, Struct, Unsupported, Variable, parse

# What the C types do not say. A field that is not named here keeps its C type.
HANDLE_FIELDS = {"buffer", "image", "memory", "handle", "pipeline_cache", "vk_image"}
COUNTS = {"queue_families": "queue_family_count", "indices": "index_count", "vertices": "vertex_count",
          "triangles": "triangle_bytes"}
RENAMED = {"cullis_result": "Code", "cullis_build_jobs": "cullis_build_jobs"}
# Loose macros in C, since their array is untyped.
INSTANCE_FLAGS = "CULLIS_INSTANCE_"


def camel(words: str) -> str:
    return "".join(word.capitalize() for word in words.split("_")).replace("R32f", "R32F")


def cpp(name: str) -> str:
    """The twin's name for a C type."""
    return RENAMED.get(name, camel(name.removeprefix("cullis_"))) if name.startswith("cullis_") else name


def cpp_type(variable: Variable) -> str:
    """Of one element if it is an array, and of the result if it is a callback."""
    return "const " * variable.const + cpp(variable.type) + "*" * variable.pointers


def documented(doc: str, indent: str = "") -> str:
    lead = indent + "/// "
    wrapper = textwrap.TextWrapper(120, initial_indent=lead, subsequent_indent=lead)
    return f"\n{indent}///\n".join(map(wrapper.fill, doc.split("\n"))) + "\n" if doc else ""


def structs_of(header: Header) -> list[Struct]:
    return [struct for struct in header.structs.values() if struct.fields and struct.name != "cullis_array"]


def array_element(field: Variable) -> str:
    """An array's comment starts with the type of its elements."""
    if INSTANCE_FLAGS in field.doc:
        return "InstanceFlags"
    stated = re.match(r"`(\w+)(\[\d+\])?`", field.doc)
    return cpp(stated[1]) + (stated[2] or "") if stated else "void"


def declaration(struct: Struct, field: Variable) -> str:
    kind, name, bounds = cpp_type(field), field.name, field.bounds
    if field.parameters is not None:
        parameters = ", ".join(f"{cpp_type(it)} {it.name}" for it in field.parameters)
        return f"{kind} (*{name})({parameters}) = nullptr"
    if struct.growable and field is struct.fields[0]:
        return f"uint32_t size = sizeof({cpp(struct.name)})"
    if kind == "Array":
        kind = f"Array<{array_element(field)}>"
    elif kind == "View*":
        kind = "Borrowed<cullis_view>"
    elif kind == "uint64_t" and name in HANDLE_FIELDS:
        kind = "Handle"
    elif kind in ("float", "double") and bounds:
        kind, bounds = f"Vec<{kind}, {bounds[-1]}>", bounds[:-1]
    return f"{kind} {name}{''.join(f'[{it}]' for it in bounds)}{{}}"


def setter(struct: Struct, field: Variable) -> str:
    """Sets a pointer, its count and any stride together."""
    names = [other.name for other in struct.fields]
    one = field.name.removesuffix("s")
    count = COUNTS.get(field.name, f"{one}_count")
    if not field.pointers or count not in names:
        return ""
    element = cpp_type(field).removesuffix("*")
    if f"{one}_stride" in names:
        takes = f"Strided<{element.removeprefix('const ')}>"
        values = {field.name: "values.data", count: "values.count", f"{one}_stride": "values.stride"}
    else:
        takes = f"Span<{element}>"
        # Some counts take zero for 1, so an empty container must not leave its pointer.
        values = {field.name: "values.empty() ? nullptr : values.data()",
                  count: "internal::count_of(values.size())"}
    body = "".join(f"        {name} = {value};\n" for name, value in values.items())
    signature = f"constexpr {cpp(struct.name)}& set_{field.name}({takes} values)"
    return f"    {signature} {{\n{body}        return *this;\n    }}\n"


def twin(struct: Struct) -> str:
    fields = "".join(f"{documented(it.doc, '    ')}    {declaration(struct, it)};\n" for it in struct.fields)
    setters = "".join(setter(struct, field) for field in struct.fields)
    body = fields + (setters and "\n" + setters)
    return f"{documented(struct.doc)}struct {cpp(struct.name)} {{\n{body}}};\n"


def enum(alias: Alias) -> str:
    name, base = alias.target.name, alias.target.type
    prefix = "CULLIS_" if name == "cullis_result" else name.upper().removesuffix("_FLAGS") + "_"
    values = "".join(f"{documented(it.doc, '    ')}    {camel(it.name.removeprefix(prefix))} = {it.name},\n"
                     for it in alias.constants)
    text = f"{documented(alias.target.doc)}enum class {cpp(name)} : {base} {{{values and chr(10) + values}}};\n"
    if name.endswith("_flags"):
        text += f"template <>\ninline constexpr bool internal::is_flags<{cpp(name)}> = true;\n"
    return text


def types(header: Header) -> str:
    enums = [alias for alias in header.aliases.values() if re.fullmatch(r"u?int\d+_t", alias.target.spelling)]
    ids = [alias.target.name for alias in enums if not alias.constants]
    flags = [it for it in header.constants.values() if it.name.startswith(INSTANCE_FLAGS)]
    numbers = [it for it in header.constants.values() if it not in flags]
    enums.append(Alias(Variable("cullis_instance_flags", "uint32_t"), flags))
    structs = structs_of(header)

    def c_twin(name: str, original: str) -> str:
        return f"template <> struct Twin<{name}> {{ using type = {original}; }};\n"

    return "\n".join([
        "// The types of cullis.h for C++. Include cullis.hpp, not this.\n"
        "// Generated from that header by scripts/header. Do not edit.\n#pragma once\n",
        '#include "../cullis.h"\n#include "values.hpp"\n',
        "namespace cullis {\n",
        "".join(f"{documented(it.doc)}inline constexpr uint32_t {it.name.removeprefix('CULLIS_').lower()} = "
                f"{it.name};\n" for it in numbers),
        *map(enum, enums),
        "// Elements of arrays.\n" + "".join(
            f"struct {cpp(it.name)};\n" for it in structs
            if any(cpp(it.name) == array_element(field) for other in structs for field in other.fields
                   if field.type == "cullis_array")),
        *map(twin, structs),
        "namespace internal {\n",
        "template <class T> struct Twin {};\n" + c_twin("Handle", "uint64_t")
        + "".join(c_twin(cpp(name), name) for name in ids)
        + "".join(c_twin(cpp(it.name), it.name) for it in structs),
        "} // namespace internal\n} // namespace cullis\n",
    ])


def layouts(header: Header) -> str:
    lines = ["#include <cullis.hpp>"]
    for struct in structs_of(header):
        ours, theirs = "cullis::" + cpp(struct.name), struct.name
        lines.append(f"static_assert(std::is_trivially_copyable_v<{ours}> && std::is_aggregate_v<{ours}>);")
        measures = ["sizeof({})", "alignof({})"]
        for field in struct.fields:
            measures += [f"offsetof({{}}, {field.name})", f"sizeof({{}}::{field.name})"]
        lines += [f"static_assert({it.format(ours)} == {it.format(theirs)});" for it in measures]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    try:
        sys.stdout.write((layouts if "--layouts" in sys.argv else types)(parse(Path(sys.argv[1]))))
    except Unsupported as error:
        sys.exit(f"{sys.argv[1]}: {error}")
