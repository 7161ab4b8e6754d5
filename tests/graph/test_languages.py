import pytest

from autotest.graph import languages


def test_a_file_belongs_to_the_language_that_owns_its_suffix():
    assert languages.language_of("src/Order.java").name == "Java"
    assert languages.without_source_suffix("com/shop/Order.java") == "com/shop/Order"


@pytest.mark.parametrize("file", ["pom.xml", "Order.java.txt", "java"])
def test_other_files_are_not_sources(file):
    assert not languages.is_source_file(file)
    assert languages.without_source_suffix(file) == file
    with pytest.raises(ValueError, match="not a source file"):
        languages.language_of(file)


def test_sources_are_found_in_sub_folders(tmp_path):
    (tmp_path / "shop").mkdir()
    for name in ("shop/Order.java", "shop/notes.txt"):
        (tmp_path / name).touch()
    assert languages.source_files_in(tmp_path) == [tmp_path / "shop/Order.java"]
