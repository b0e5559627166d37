"""Judge functions without the code under test: Python's by `ast`, and Go's by gofmt's layout.

Each maps a function's dotted name to a text that holds its code and the constants that it names.
"""

import ast
import re
import warnings

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
GO_TOKEN = re.compile(
    r'"(?:\\.|[^"\\\n])*"|`[^`]*`|\'(?:\\.|[^\'\\\n])+\'|//.*|/\*(?s:.*?)\*/|\w+|\S'
)
GO_FUNCTION = re.compile(r"(?m)^func (?:\((?:\w+ )?\*?(\w+)[^)]*\) )?(\w+)(?:.*\}$|(?s:.*?)^\})")
GO_VALUES = re.compile(r"(?ms)^(?:const|var) (?:\(\n(.*?)^\)|([^\n]*[{(]\n.*?^[})]|[^\n]*))")


def with_constants(code, constants):
    """`code` and each constant are a text and the names in it."""
    found, waiting = {}, list(code[1])
    while waiting:
        if (name := waiting.pop()) in constants and name not in found:
            found[name] = constants[name][0]
            waiting += constants[name][1]
    return repr((code[0], sorted(found.items())))


def python_functions(source):
    with warnings.catch_warnings(action="ignore"):
        tree, found = ast.parse(source), {}
    for node in ast.walk(tree):
        if isinstance(node, SCOPES) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
        if isinstance(node, ast.Constant):
            node.kind = None

    def code_of(node):
        names = [getattr(it, "id", None) or getattr(it, "attr", None) for it in ast.walk(node)]
        return ast.dump(node), names

    def statements(node):
        for child in ast.iter_child_nodes(node):
            yield child
            if not isinstance(child, SCOPES):
                yield from statements(child)

    def visit(scope, prefix, outer):
        constants = dict(outer)
        for it in statements(scope):
            if isinstance(it, ast.Assign | ast.AnnAssign) and it.value:
                for target in getattr(it, "targets", None) or [it.target]:
                    if isinstance(target, ast.Name):
                        constants[target.id] = code_of(it)
        for it in statements(scope):
            if isinstance(it, ast.ClassDef):
                visit(it, f"{prefix}{it.name}.", constants)
            elif isinstance(it, SCOPES):
                code = with_constants(code_of(it), constants)
                found[prefix + it.name] = found.get(prefix + it.name, "") + code

    visit(tree, "", {})
    return found


def go_functions(source):
    def code_of(text):
        tokens = [it for it in GO_TOKEN.findall(text) if not it.startswith(("//", "/*"))]
        return re.sub(r" , (?=[)}\]])", " ", " ".join(tokens)), tokens

    text, constants = source.decode(), {}
    for group, single in GO_VALUES.findall(text):
        for line in re.split(r"\n(?=\t\w)", group) if group else [single]:
            if (code := code_of(line))[1] and "func" not in code[1]:
                constants[code[1][0]] = code
    return {
        ".".join(filter(None, match.groups())): with_constants(code_of(match[0]), constants)
        for match in GO_FUNCTION.finditer(text)
    }


ORACLES = {"py": python_functions, "go": go_functions}
