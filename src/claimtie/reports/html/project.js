const STATUSES = ["MATCH", "MISMATCH", "UNTRACEABLE"];
const WORST_FINDINGS = 3;

const counts = (finding) => finding.severity !== "note" && finding.waiver == null;

function chainList(places) {
  return h("ol", { class: "chain" }, places.map((link) =>
    h("li", {}, aside(link.role), " ", place(link), link.quote && h("q", {}, link.quote))));
}

function findingBlock(page, index, whole) {
  const finding = page.report.findings[index];
  const { tags, chain } = page.findings[index];
  return h("article", { class: `finding ${finding.severity}` },
    h("h3", {}, badge(finding.severity), ` ${finding.rule} `, aside([...tags, `id ${finding.id}`].join(" · "))),
    h("p", {}, finding.message),
    chainList(whole ? finding.locations : chain),
    whole && finding.remedy && h("p", {}, h("b", {}, "Remedy: "), finding.remedy));
}

function funnel({ claims, coverage }) {
  const numbers = [coverage.traced, coverage.contradicted, coverage.untraceable];
  const supported = claims.filter((claim) => claim.status === "MATCH" && claim.impact === "supported");
  return [
    bar("Result numbers", claims.length, claims.length, "neutral"),
    STATUSES.map((status, i) => bar(status, numbers[i], claims.length, status)),
    bar("Supported", supported.length, claims.length, "MATCH"),
  ];
}

function scoreCard({ own_score: own, reviewer_score: reviewer }) {
  if (own == null && reviewer == null) return null;
  const gap = own != null && reviewer != null && h("p", {}, aside(`Calibration gap: ${rounded(own - reviewer)} points`));
  return card("Score out of 100", bar("Its own", own, 100, "neutral"), bar("Reviewer's", reviewer, 100, "accent"), gap);
}

function firstScreen(page) {
  const { report } = page;
  const worst = report.findings.filter(counts).slice(0, WORST_FINDINGS);
  const headlines = page.headlines.map((id) => report.claims.find((claim) => claim.id === id));
  const unread = report.coverage.unread.map(({ file, reason }) => ["Unread", `${file}: ${reason}`]);
  return [
    h("section", { class: `verdict ${report.overall_verdict}` },
      badge(report.overall_verdict), h("h1", {}, `Next step: ${report.next_step}`), h("p", {}, report.reason)),
    h("div", { class: "columns" },
      card("Worst findings", worst.length ? worst.map((_, i) => findingBlock(page, i, false)) : aside("None.")),
      h("div", {},
        headlines.length > 0 && card(["Headline claims ", aside(page.headline_tally)],
          h("ul", { class: "headlines" }, headlines.map((claim) =>
            h("li", { title: claim.context }, badge(claim.impact), " ", h("b", {}, claim.text), " ", aside(claim.context))))),
        card("Coverage", report.claims.length > 0 && funnel(report),
          h("dl", {}, [...page.coverage, ...unread].map(([label, text]) => [h("dt", {}, label), h("dd", {}, text)]))),
        scoreCard(page))),
  ];
}

function healing({ measures, changes }) {
  const rows = changes.map((change) => h("tr", {},
    [h("code", {}, change.place), h("del", {}, change.before), h("ins", {}, change.after), change.reason]
      .map((cell) => h("td", {}, cell))));
  return h("div", {},
    h("div", { class: "measures" }, measures.map(({ label, before, after, most, unit }) =>
      card(label, bar("V1", before, most, "neutral", unit), bar("V2", after, most, "accent", unit)))),
    card("Edits", rows.length ? table(["Place", "V1", "V2", "Why"], h("tbody", {}, rows)) : aside("None.")));
}

function projectView(page) {
  if (!page.report) return card("No report", h("p", {}, page.error));
  const { claims, findings } = page.report;
  const entries = [
    page.paper.length > 0 && ["Paper", () => withEvidence(page, paperView)],
    claims.length > 0 && [`Claims (${claims.length})`, () => withEvidence(page, claimTable)],
    [`Findings (${findings.length})`, () => card("All findings", findings.map((_, i) => findingBlock(page, i, true)))],
    page.measures.length > 0 && ["V1 against V2", () => healing(page)],
  ];
  return [firstScreen(page), tabs(entries.filter(Boolean))];
}
