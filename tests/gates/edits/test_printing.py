import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimtie.gates.edits.printing import reprint
from claimtie.readers.numbers import find_numbers


@pytest.mark.parametrize(
    ("source", "plain", "value", "expected"),
    [
        ("81.9", None, 81.26, "81.3"),
        ("0.936", None, 0.8125, "0.813"),
        ("0.93", None, 0.9, "0.90"),
        (".936", None, 0.8957, ".896"),
        ("9.5", None, 10.04, "10.0"),
        ("1,204", None, 12345.2, "12,345"),
        ("1{,}204.5", "1,204.5", 998.31, "998.3"),
        (r"12\,400", "12\u2009400", 13100, r"13\,100"),
        ("0,936", None, 0.8957, "0,896"),
        ("93{,}6", "93,6%", 89.57, "89{,}6"),
        ("3.2k", None, 4160, "4.2k"),
        ("+2.1", None, -1.04, "-1.0"),
        ("−0.45", None, -0.31, "−0.31"),
        ("-0.45", None, 0.31, "0.31"),
        ("-0.45", None, -0.001, "0.00"),
        ("-$0.45", "-0.45", 0.31, "+$0.31"),
        ("3.2e-04", None, 4.14e-5, "4.1e-05"),
        ("3.2e-4", None, 9.99e-4, "1.0e-3"),
        (r"3.2 \times 10^{-4}", "3.2 × 10^-4", 0.0151, r"1.5 \times 10^{-2}"),
        ("3.2×10⁻⁴", None, 4.14e-5, "4.1×10⁻⁵"),
        ("９３．６", None, 89.57, "８９．６"),
        ("0.45", "-0.45", 0.31, None),
        ("10^{-3}", "10^-3", 0.02, None),
        ("0.45", None, 1e300, None),
    ],
)
def test_a_value_is_printed_like_the_number_that_it_replaces(source, plain, value, expected):
    assert reprint(source, find_numbers(plain or source)[0], value) == expected


@given(
    old=st.floats(-1e6, 1e6),
    new=st.floats(-1e6, 1e6),
    form=st.sampled_from([".1f", ".3f", ",.2f", "+.2f", ".0f", ",.0f"]),
)
def test_a_reprinted_number_reads_as_its_value_at_the_same_precision(old, new, form):
    source = format(old, form)
    [number] = find_numbers(source)
    [again] = find_numbers(reprint(source, number, new))
    assert again.step == number.step
    assert abs(again.value - new) <= number.step * 0.5001
