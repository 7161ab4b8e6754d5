"""Spells a request's body as XML, by the annotations of Jackson's XML module or of JAXB."""

from collections.abc import Collection
from dataclasses import dataclass
from xml.sax.saxutils import escape

from autotest.jvm.classes import Annotations
from autotest.model.java_types import decapitalized
from autotest.search.core.case import Shape
from autotest.search.inputs.request_values import Data, RequestList, RequestMap, RequestValue

_JAXB_DEFAULT = "##default"


@dataclass(frozen=True, slots=True)
class XmlWriter:
    """`placeholders` are the texts, such as `<checkIn>`, that a test replaces in the finished body."""

    is_jackson: bool
    placeholders: Collection[str]

    def document(self, node: RequestValue, value: Data) -> str:
        java_type = node.spec.type
        info = node.rules.catalog.find(java_type.name)
        annotations = info.annotations if info else Annotations()
        if self.is_jackson:  # it reads an element of any name and namespace
            name = annotations.text("JacksonXmlRootElement", "localName") or annotations.text("JsonRootName")
            return self._element(name or java_type.simple_name, node, value)
        name = _jaxb(annotations, "XmlRootElement", "name") or decapitalized(java_type.simple_name)
        if namespace := _jaxb(annotations, "XmlRootElement", "namespace"):
            return self._element(f"ns:{name}", node, value, f' xmlns:ns="{self._text(namespace)}"')
        return self._element(name, node, value)

    def _element(self, name: str, node: RequestValue | None, value: Data, attributes: str = "") -> str:
        if isinstance(value, list):
            return self._tagged(name, attributes, self._items("item", node, value))
        if not isinstance(value, dict):
            return self._tagged(name, attributes, self._text(value))
        content = ""
        for key, member_value in value.items():
            if member_value is None or member_value is Shape.ABSENT:
                continue
            member = node.members.get(key) if isinstance(node, RequestMap) else None
            annotations = member.spec.annotations if member else Annotations()
            own_name = self._name(key, member)
            if self._is_attribute(annotations):
                attributes += f' {own_name}="{self._text(member_value)}"'
            elif annotations.has("JacksonXmlText" if self.is_jackson else "XmlValue"):
                content += self._text(member_value)
            elif isinstance(member_value, list):
                items = self._items(own_name, member, member_value)
                wrapper = self._wrapper(own_name, annotations)
                content += self._tagged(wrapper, "", items) if wrapper else items
            else:
                content += self._element(own_name, member, member_value)
        return self._tagged(name, attributes, content)

    def _items(self, name: str, node: RequestValue | None, items: list[Data]) -> str:
        entry = node.entries[0] if isinstance(node, RequestList) else None
        return "".join(self._element(name, entry, item) for item in items)

    def _name(self, json_name: str, node: RequestValue | None) -> str:
        if node is None:
            return json_name
        annotations = node.spec.annotations
        if self.is_jackson:
            return annotations.text("JacksonXmlProperty", "localName") or json_name
        declared = _jaxb(annotations, "XmlElement", "name") or _jaxb(annotations, "XmlAttribute", "name")
        return declared or node.spec.name

    def _is_attribute(self, annotations: Annotations) -> bool:
        if self.is_jackson:
            return bool(annotations.attribute("JacksonXmlProperty", "isAttribute"))
        return annotations.has("XmlAttribute")

    def _wrapper(self, name: str, annotations: Annotations) -> str:
        """The element around a list's items, if there is one. Jackson has one unless told otherwise, and JAXB none."""
        if not self.is_jackson:
            return _jaxb(annotations, "XmlElementWrapper", "name") or name * annotations.has("XmlElementWrapper")
        if not annotations.attribute("JacksonXmlElementWrapper", "useWrapping", True):
            return ""
        return annotations.text("JacksonXmlElementWrapper", "localName") or name

    def _tagged(self, name: str, attributes: str, content: str) -> str:
        if not attributes and f"<{name}>" in self.placeholders:
            attributes = " "  # or the tag would be replaced too
        return f"<{name}{attributes}>{content}</{name}>"

    def _text(self, value: Data) -> str:
        if value is None or value is Shape.ABSENT:
            return ""
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return text if text in self.placeholders else escape(text, {'"': "&quot;"})


def _jaxb(annotations: Annotations, name: str, attribute: str) -> str:
    return annotations.text(name, attribute).removeprefix(_JAXB_DEFAULT)
