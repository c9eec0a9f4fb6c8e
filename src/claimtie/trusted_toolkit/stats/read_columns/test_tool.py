import pytest
from tool import read_columns


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return tmp_path / "table.csv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        "site,mass\nnorth,1.5\nsouth,NA\n,4\nwest,-2\n",
        "\ufeffsite, mass\r\n\r\nnorth, 1.5\r\nsouth,\r\n,4\r\nwest,-2\r\n,\r\n",
        "site\tmass\nnorth\t1.5\nsouth\tnan\n\t4\nwest\t-2",
        "Survey,\nSITE,MASS\nnorth,1.5\nsouth,N/A\n,4\nwest,−2\n",
        "site;mass\nnorth;1,5\nsouth;null\n;4\nwest;-2\n",
    ],
)
def test_reads_a_table_however_it_was_saved(table, text):
    assert read_columns(table(text), ["mass"], ["site"]) == {
        "columns": {"mass": [1.5, -2.0], "site": ["north", "west"]},
        "n": 2,
        "n_dropped": 2,
    }


def test_without_names_every_column_is_read(table):
    assert read_columns(table("a,b\n1,x\n,5\n"))["columns"] == {"a": [1.0, None], "b": ["x", "5"]}
    assert read_columns(table("a\n1\n"))["columns"] == {"a": [1.0]}


def test_only_named_columns_drop_rows(table):
    path = table("a,b\n1,\n2,5\n")
    assert read_columns(path, ["a"])["columns"] == {"a": [1.0, 2.0]}
    assert read_columns(path, text=["b"])["columns"] == {"b": ["5"]}


@pytest.mark.parametrize(
    "text",
    ["", "a,b\n", "a,b\n1\n", "a,b\nx,1\n", "a,b\ninf,1\n", "a,a\n1,2\n", "b\n1\n", "b,a\nx,1\nTotal,1"],
)
def test_refuses_a_bad_table(table, text):
    with pytest.raises(ValueError):
        read_columns(table(text), ["a"])
