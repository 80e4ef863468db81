"""The Camera Raw settings in an XMP file, be they written as attributes or as elements."""

import json
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from engine.library.presets.preset import PresetError

Value = str | list[str] | dict[str, "Value"]
Properties = dict[str, Value]

_CRS, _RDF = "{http://ns.adobe.com/camera-raw-settings/1.0/}", "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_DECLARED = re.compile(
    rb"""\s*<\?xml[^>]{1,40}encoding=["']((?i:iso|windows|cp|shift|euc|gb|big|koi)[\w-]+)"""
)
_DEEPEST = 2  # a profile's own settings lie in Look, and there in Parameters


def read_xmp(content: bytes) -> Properties:
    """What is nested, such as a profile's or a mask's settings, stays apart. Raises `PresetError`."""
    try:
        declared = _DECLARED.match(content)
        text = content.decode(declared[1].decode() if declared else json.detect_encoding(content), "replace")
        if "<!DOCTYPE" in text:  # where entities are declared, which can swell without bound
            raise PresetError("is damaged: XMP may not declare a document type or entities")
        root = ElementTree.fromstring(text.strip("\0 \t\r\n"))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise PresetError("is damaged, or is not an XMP file") from error
    properties: Properties = {}
    for description in next(root.iter(f"{_RDF}RDF"), ()):
        properties |= _properties(description, 0)
    return properties


def _properties(holder: Element, depth: int) -> Properties:
    found: Properties = {name: text.strip() for name, text in holder.attrib.items()}
    found |= {child.tag: _value(child, depth) for child in holder}
    return {name.removeprefix(_CRS): value for name, value in found.items() if name.startswith(_CRS)}


def _value(element: Element, depth: int) -> Value:
    if (description := element.find(f"{_RDF}Description")) is not None:
        element = description
    if languages := element.findall(f"{_RDF}Alt/{_RDF}li"):
        return (min(languages, key=lambda item: item.get(_LANGUAGE) != "x-default").text or "").strip()
    if items := element.findall(f"{_RDF}*/{_RDF}li"):
        return [(item.text or "").strip() for item in items]
    return (depth < _DEEPEST and _properties(element, depth + 1)) or (element.text or "").strip()
