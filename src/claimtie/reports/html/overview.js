const projectLink = (name) => h("a", { href: `#${encodeURIComponent(name)}` }, name);

function projectRow({ name, report, error, own_score: own, reviewer_score: reviewer }) {
  if (!report) return [projectLink(name), badge("error"), "", "", "", error];
  const { traced, contradicted, untraceable } = report.coverage;
  const scores = own == null && reviewer == null ? "" : [own, reviewer].map((score) => (score == null ? "n/a" : rounded(score))).join(" / ");
  const shares = [traced, contradicted, untraceable].map((count, i) =>
    h("span", { class: `fill ${STATUSES[i]}`, style: `flex-grow:${count}` }));
  return [
    projectLink(name),
    badge(report.overall_verdict),
    h("b", {}, report.next_step),
    [h("span", { class: "track" }, shares), aside(`${traced} / ${contradicted} / ${untraceable}`)],
    scores,
    report.findings.find(counts)?.message ?? "",
  ];
}

function projectTable(projects) {
  return card("Projects", filteredTable({
    label: "projects",
    items: projects,
    headings: ["Project", "Verdict", "Next step", "Match / mismatch / untraceable", "Own / reviewer's score", "Worst finding"],
    cells: projectRow,
    words: ({ name, report }) => [name, report?.next_step, report?.findings.map((finding) => finding.rule)].join(" "),
    kinds: ["fail", "warn", "pass", "error"],
    kindOf: ({ report }) => report?.overall_verdict ?? "error",
  }));
}

function caseExplorer(cases) {
  return card("Benchmark cases", filteredTable({
    label: "cases",
    items: cases,
    headings: ["Case", "Stage", "Outcome", "Expected", "Found"],
    cells: (item) => [projectLink(item.project), item.stage, badge(item.outcome), item.expected, item.found],
    words: (item) => Object.values(item).join(" "),
    kinds: ["TP", "FP", "TN", "FN"],
    kindOf: (item) => item.outcome,
  }));
}
