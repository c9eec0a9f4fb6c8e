const KEY_HELP = "Choose a number to see its stored value and code. Press n for the next flagged number, p for the one before.";

/** A match that rests on discredited code must not look like a good one. */
function tone(claim) {
  return claim.status === "MATCH" && claim.impact === "unsupported" ? "tainted" : claim.status;
}

function claimButton(claim, text = claim.text) {
  const label = `${text}: ${claim.status}, ${claim.impact.replace("_", " ")}`;
  return h("button", { class: `number ${tone(claim)}`, "data-claim": claim.id, "aria-label": label }, text);
}

function evidence(page, claim) {
  const chance = claim.chance != null ? `; a coincidence has a chance of ${Math.round(claim.chance * 100)}%` : "";
  return [
    h("h2", {}, `${claim.text} `, badge(claim.status), " ", badge(claim.impact)),
    h("p", {}, aside(`${claim.id} `), place(claim), h("q", {}, claim.context)),
    claim.reason && h("p", {}, claim.reason),
    claim.weak && h("p", {}, `By value alone${chance}.`),
    h("ol", { class: "chain" }, claim.sources.map((source) =>
      h("li", {}, aside(source.derivation || "stored value"), " ", place(source),
        h("q", {}, `${source.locator} = `, h("b", {}, source.value == null ? "not finite" : rounded(source.value)))))),
    chainList(page.report.writers[claim.sources[0]?.file] ?? []),
    page.report.findings.map((finding, i) => finding.claims.includes(claim.id) && findingBlock(page, i, false)),
  ];
}

/** `view` beside a panel that shows the evidence for whichever of its numbers is chosen. */
function withEvidence(page, view) {
  const claims = new Map(page.report.claims.map((claim) => [claim.id, claim]));
  const panel = h("aside", { class: "card evidence", "aria-live": "polite", tabindex: 0 }, aside(KEY_HELP));
  const content = view(page, claims);
  content.addEventListener("click", ({ target }) => {
    if (!target.dataset.claim) return;
    content.querySelector("[aria-current]")?.removeAttribute("aria-current");
    target.setAttribute("aria-current", "true");
    panel.replaceChildren(h("div", {}, evidence(page, claims.get(target.dataset.claim))));
  });
  return h("div", { class: "columns" }, content, panel);
}

function stepThroughFlagged(event) {
  const step = { n: 1, p: -1 }[event.key];
  if (!step || event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const flagged = [...document.querySelectorAll("button.number:not(.MATCH)")];
  const current = flagged.findIndex((button) => button.hasAttribute("aria-current"));
  const next = flagged.at(current < 0 ? Math.min(step, 0) : (current + step) % flagged.length);
  next?.focus();
  next?.click();
}

function paperView(page, claims) {
  const marked = (pieces) => pieces.map(([text, id]) => (id ? claimButton(claims.get(id), text) : text));
  const row = (cells, tag) => h("tr", {}, cells.map((cell) => h(tag, {}, marked(cell))));
  const draw = {
    heading: ({ pieces }) => h("h3", {}, marked(pieces)),
    paragraph: ({ pieces }) => h("p", {}, marked(pieces)),
    table: ({ pieces, rows, header_rows: headers }) => h("div", { class: "scroll" },
      h("table", {}, h("caption", {}, marked(pieces)), rows.map((cells, i) => row(cells, i < headers ? "th" : "td")))),
  };
  const legend = [["MATCH", "match"], ["tainted", "match, unsupported"], ["MISMATCH", "mismatch"], ["UNTRACEABLE", "untraceable"]];
  return h("section", { class: "card paper" },
    h("div", { class: "filters" }, legend.map(([kind, text]) => h("span", { class: `number ${kind}` }, text))),
    page.paper.map((block) => draw[block.kind](block)));
}

function claimTable(page) {
  return card("Claims", filteredTable({
    label: "claims",
    items: page.report.claims,
    headings: ["Id", "Number", "Status", "Place", "Words"],
    cells: (claim) => [claim.id, claimButton(claim), [badge(claim.status), " ", badge(claim.impact)], place(claim), claim.context],
    words: (claim) => [claim.id, claim.text, claim.impact, claim.file, claim.context, claim.sources[0]?.file].join(" "),
    kinds: STATUSES,
    kindOf: (claim) => claim.status,
  }));
}
