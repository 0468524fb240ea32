import pytest

from generators.files import GENERATED, ROOT


@pytest.mark.parametrize("name", GENERATED)
def test_it_is_current(name):
    is_current = (ROOT / name).read_text("utf-8") == GENERATED[name]()
    assert is_current, "run make generated"
