import pytest

from ists.columns import USUAL
from ists.errors import InputError
from ists.reading import read_pairs


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def refused():
    """The lines of the error that reading these files ends in."""

    def refused(*paths, columns=USUAL):
        with pytest.raises(InputError) as caught:
            list(read_pairs(paths, columns))
        return caught.value.lines

    return refused
