import pytest
from known_family import NAMES, reconstructed

ODD = r"""=1+1 \input{x} {%} $&#_^~ <w:p/>&amp; 'a';[b] -- 漢 λ"""


@pytest.fixture(scope="session")
def odd():
    return ODD


@pytest.fixture(scope="session")
def family(tmp_path_factory):
    """With odd text as a name and as a form, and a name that looks like the markup of a cell."""
    names = NAMES | {"C": ODD, "D": "<r><t>x</t></r>"}
    return reconstructed(tmp_path_factory.mktemp("exports"), names=names, spelling=ODD)
