import shutil

import pytest

import claimtie as library
from claimtie.reports import html
from claimtie.reports.html.pages import Case, Change, Dashboard, Measure, project_page

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def view(browser, tmp_path):
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def show(*projects, cases=()):
        (tmp_path / "page.html").write_text(html.render(Dashboard(projects=projects, cases=cases)), "utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    assert errors == []


@pytest.fixture
def slipped(write_project, slipped_files):
    markup = "\n`</script><img src=x>` is no markup.\n"
    root = write_project({**slipped_files, "paper.md": slipped_files["paper.md"] + markup})
    return project_page(root, library.audit(root))


def test_a_number_shows_its_evidence_by_mouse_and_by_keyboard(view, slipped):
    page = view(slipped)
    page.click("button.number >> text=0.842")
    assert "0.8421" in page.inner_text(".evidence")
    page.keyboard.press("n")
    assert "results/metrics.json:2" in page.inner_text(".evidence")
    assert "0.8957" in page.inner_text(".evidence")
    page.focus("[role=tab]")
    page.keyboard.press("ArrowRight")
    assert "5 of 5 claims" in page.inner_text("[role=status]")


def test_the_papers_markup_stays_text(view, slipped):
    page = view(slipped)
    assert "</script><img src=x>" in page.inner_text(".paper")
    assert page.locator("img").count() == 0


def test_two_thousand_claims_are_filtered(view, slipped):
    first = slipped.report.claims[0]
    slipped.report.claims += [first.model_copy(update={"id": f"X{index}"}) for index in range(1995)]
    page = view(slipped)
    page.click("text=Claims (2000)")
    page.click("button.MISMATCH[aria-pressed]")
    assert page.inner_text("[role=status]") == "1 of 2000 claims"
    page.click("button.MISMATCH[aria-pressed]")
    page.fill("input", "x1994")
    assert page.locator("tbody tr").count() == 1


def test_a_case_leads_to_its_project_and_its_healing(view, slipped):
    slipped.measures = [Measure(label="Verified rate", before=80, after=100)]
    slipped.changes = [Change(place="paper.md:12", before="0.936", after="0.896", reason="stored")]
    cases = [Case(project="project", outcome=outcome, expected="a", found="b") for outcome in ("TP", "FN")]
    page = view(slipped, cases=cases)
    page.click("button.FN")
    assert page.locator("[role=status]").first.inner_text() == "1 of 2 cases"
    page.click("td a")
    page.click("text=V1 against V2")
    assert page.inner_text("ins") == "0.896"
