import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimtie.readers.numbers import find_numbers


@pytest.mark.parametrize(
    ("text", "printed", "value", "step", "unit"),
    [
        ("reaches 85.2%.", "85.2", 85.2, 0.1, "%"),
        ("on 1,000 cases", "1,000", 1000, 1, ""),
        ("on 12 345 cases", "12 345", 12345, 1, ""),
        ("1.8×10^9 steps", "1.8×10^9", 1.8e9, 1e8, ""),
        ("2.5 × 10⁻³", "2.5 × 10⁻³", 0.0025, 0.0001, ""),
        ("at 10^-4,", "10^-4", 1e-4, 1e-4, ""),
        ("lr 3e-4", "3e-4", 3e-4, 1e-4, ""),
        ("3.2k tokens", "3.2k", 3200, 100, ""),
        ("1.5 million", "1.5 million", 1.5e6, 1e5, ""),
        ("r = .93", ".93", 0.93, 0.01, ""),
        ("by −0.5 pp", "−0.5", -0.5, 0.1, "pp"),
        ("a 2.8x gain", "2.8", 2.8, 0.1, "×"),
        ("takes 12ms", "12", 12, 1, "ms"),
        ("准确率为８５．２％。", "８５．２", 85.2, 0.1, "%"),
        ("共3.5万条", "3.5万", 35000, 1000, ""),
        ("bei 85,3 % der", "85,3", 85.3, 0.1, "%"),
        ("ResNet-50 has F1 0.9", "0.9", 0.9, 0.1, ""),
    ],
)
def test_forms(text, printed, value, step, unit):
    [number] = find_numbers(text)
    assert (number.text, number.unit) == (printed, unit)
    assert (number.value, number.step) == pytest.approx((value, step))


@pytest.mark.parametrize(
    "text",
    ["Llama-3.1-8B", "v1.2.3", "3.10.2", "Qwen2.5", "Recall@10", "x_1^2", "3D", "2nd", "2024-01-05",
     "runs/3/0.json", "arXiv:2403.12143", "R^2"],
)  # fmt: skip
def test_digits_that_are_no_number(text):
    assert find_numbers(text) == []


@pytest.mark.parametrize("text", ["84.7 ± 0.3%", "84.7% +/- 0.3", "84.7_±0.3%", "(84.7 ± 0.3)%", "84.7(3)%"])
def test_a_spread_belongs_to_its_mean(text):
    mean, spread = find_numbers(text)
    assert spread.spread_of is mean
    assert (mean.value, spread.value) == pytest.approx((84.7, 0.3))
    assert mean.unit == spread.unit == "%"


def test_a_power_after_the_bracket_scales_both():
    assert [n.value for n in find_numbers("(1.2 ± 0.3) × 10^-3")] == pytest.approx([0.0012, 0.0003])


@pytest.mark.parametrize("text", ["10-20%", "10–20%", "10%-20%", "10 to 20%", "10% – 20%"])
def test_a_range_is_not_a_negative_number(text):
    low, high = find_numbers(text)
    assert (low.value, high.value, low.unit, high.range_from) == (10, 20, "%", low)


@given(st.text("0123456789.,-+±%×^e(){}k xa–_"))
def test_numbers_are_ordered_slices_of_the_text(text):
    end = 0
    for number in find_numbers(text):
        assert number.start >= end
        assert number.text == text[number.start : number.end] != ""
        end = number.end
