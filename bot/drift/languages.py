"""List the languages that are compared by syntax, and what their grammars call things."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    # As ast-grep names it. It panics on a name that it lacks.
    grammar: str
    # Kinds of node, separated by spaces. `kind:field` has its name in a field other than `name`.
    types: str = ""
    functions: str = ""
    # These are declarations only outside functions.
    variables: str = ""
    # Parents that belong to their only declaration, such as `export` or a decorator.
    wrappers: str = ""


def _ecmascript(grammar: str, types: str = "", functions: str = "", fields: str = "") -> Language:
    return Language(
        grammar,
        types=f"class_declaration {types}",
        functions="function_declaration generator_function_declaration method_definition "
        f"arrow_function function_expression generator_function {functions}",
        variables=f"variable_declarator assignment_expression:left pair:key {fields}",
        wrappers="export_statement lexical_declaration variable_declaration expression_statement",
    )


def _typescript(grammar: str) -> Language:
    return _ecmascript(
        grammar,
        "abstract_class_declaration interface_declaration type_alias_declaration "
        "enum_declaration internal_module",
        "function_signature method_signature abstract_method_signature",
        "public_field_definition property_signature enum_assignment",
    )


def _c(grammar: str, types: str = "", wrappers: str = "") -> Language:
    return Language(
        grammar,
        types=f"struct_specifier union_specifier enum_specifier type_definition:declarator {types}",
        functions="function_definition:declarator preproc_function_def",
        variables="declaration:declarator field_declaration:declarator enumerator preproc_def",
        wrappers=wrappers,
    )


_BY_EXTENSIONS = {
    "py pyi": Language(
        "python",
        types="class_definition type_alias_statement:left",
        functions="function_definition",
        variables="assignment:left augmented_assignment:left",
        wrappers="decorated_definition",
    ),
    "js jsx mjs cjs": _ecmascript("javascript", fields="field_definition:property"),
    "ts mts cts": _typescript("typescript"),
    "tsx": _typescript("tsx"),
    "go": Language(
        "go",
        types="type_spec type_alias",
        functions="function_declaration method_declaration func_literal method_elem",
        variables="const_spec var_spec field_declaration",
    ),
    "rs": Language(
        "rust",
        types="struct_item enum_item union_item trait_item type_item mod_item impl_item:type",
        functions="function_item function_signature_item macro_definition",
        variables="const_item static_item field_declaration enum_variant",
    ),
    "java": Language(
        "java",
        types="class_declaration interface_declaration enum_declaration record_declaration "
        "annotation_type_declaration",
        functions="method_declaration constructor_declaration lambda_expression",
        variables="variable_declarator enum_constant",
        wrappers="field_declaration constant_declaration",
    ),
    "cs": Language(
        "csharp",
        types="class_declaration interface_declaration struct_declaration enum_declaration "
        "record_declaration delegate_declaration",
        functions="method_declaration constructor_declaration property_declaration "
        "local_function_statement lambda_expression",
        variables="variable_declarator enum_member_declaration",
        wrappers="variable_declaration field_declaration",
    ),
    "c": _c("c"),
    "h cc cpp cxx hh hpp hxx": _c(
        "cpp", "class_specifier namespace_definition alias_declaration", "template_declaration"
    ),
    "rb rake": Language(
        "ruby",
        types="class module",
        functions="method singleton_method",
        variables="assignment:left",
    ),
    "json": Language("json", variables="pair:key"),
}
LANGUAGES = {
    extension: language
    for extensions, language in _BY_EXTENSIONS.items()
    for extension in extensions.split()
}
