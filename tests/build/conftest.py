import pytest


@pytest.fixture
def write_tree(tmp_path):
    """`write_tree({"a/b.txt": "text"})` writes below the test's folder and returns it."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path

    return write
