"""The config's JSON Schema: its model's, widened to the spellings that the reader also takes."""

import re
from typing import Any

from bot.contract.config import Config
from bot.contract.paths import CONFIG_PATH
from bot.contract.rules import RULES

Schema = dict[str, Any]

_YES_OR_NO = ("0", "1", "f", "false", "n", "no", "off", "on", "t", "true", "y", "yes")


def config_schema() -> Schema:
    model = Config.model_json_schema()
    model["properties"]["rules"]["propertyNames"] = {"enum": sorted(RULES)}
    widened = _widened(model, model.pop("$defs"))
    dialect = {"$schema": "http://json-schema.org/draft-07/schema#"}
    return dialect | widened | {"title": CONFIG_PATH, "type": ["object", "null"]}


def _widened(schema: Schema, definitions: Schema) -> Schema:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    schema = {key: value for key, value in schema.items() if key != "title"}
    notes = {key: schema.pop(key) for key in ("description", "default") if key in schema}
    if "properties" in schema:
        schema["properties"] = {
            name: _or_empty(_widened(field, definitions))
            for name, field in schema["properties"].items()
        }
    if isinstance(values := schema.get("additionalProperties"), dict):
        schema["additionalProperties"] = _widened(values, definitions)
    forms = [form for each in schema.get("anyOf", [schema]) for form in (each, *_others(each))]
    return notes | (forms[0] if len(forms) == 1 else {"anyOf": forms})


def _or_empty(schema: Schema) -> Schema:
    """A key with no value means the default."""
    if "anyOf" not in schema:
        return schema | {"type": [schema["type"], "null"]}
    empty = {"type": "null"}
    return schema if empty in schema["anyOf"] else schema | {"anyOf": [*schema["anyOf"], empty]}


def _others(schema: Schema) -> list[Schema]:
    if "enum" in schema:
        # YAML reads a bare `off` as false.
        return [_any_case(schema["enum"]), *[{"const": False}] * ("off" in schema["enum"])]
    match schema.get("type"):
        case "array":
            return [schema["items"]]
        case "boolean":
            return [_any_case(_YES_OR_NO), {"enum": [0, 1]}]
        case "integer":
            return [
                {"type": "string", "pattern": r"^\s*[-+]?[0-9_]+(\.0*)?\s*$"},
                {"type": "boolean"},
            ]
    return []


def _any_case(words: Any) -> Schema:
    """A schema's patterns take no flags."""
    spelt = re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", "|".join(words))
    return {"type": "string", "pattern": rf"^\s*({spelt})\s*$"}
