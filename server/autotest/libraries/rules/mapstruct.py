"""MapStruct, whose mappers copy objects and are easily taken for MyBatis's."""

from autotest.libraries.rule import Library

RULE = Library(object_mapper_packages=("org.mapstruct",))
