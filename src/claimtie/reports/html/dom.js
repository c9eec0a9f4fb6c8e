"use strict";

const ROWS_AT_ONCE = 200;

/** An element. A string child always becomes a text node. */
function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) element.append(child);
  }
  return element;
}

const badge = (kind, text = kind) => h("span", { class: `badge ${kind}` }, text.replaceAll("_", " "));
const card = (title, ...body) => h("section", { class: "card" }, h("h2", {}, title), body);
const aside = (text) => h("span", { class: "quiet" }, text);
const rounded = (value) => String(Number(value.toPrecision(6)));

function place({ file, line, page, cell }) {
  const part = page ? ` page ${page}` : cell ? ` cell ${cell}` : "";
  return h("code", {}, `${file}${line ? `:${line}` : ""}${part}`);
}

function bar(label, value, most, kind, unit = "") {
  const width = value == null || !most ? 0 : Math.min(100, (100 * Math.abs(value)) / most);
  return h("div", { class: "bar" },
    h("span", {}, label),
    h("span", { class: "track" }, h("span", { class: `fill ${kind}`, style: `width:${width}%` })),
    h("b", {}, value == null ? "n/a" : `${Number(value.toFixed(1))}${unit}`));
}

function table(headings, body) {
  const head = h("thead", {}, h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text))));
  return h("div", { class: "scroll" }, h("table", {}, head, body));
}

/** A table with a search box and one toggle for each kind. Rows are built a batch at a time. */
function filteredTable({ label, items, headings, cells, words, kinds, kindOf }) {
  const body = h("tbody", {});
  const count = h("span", { class: "quiet", role: "status" });
  const more = h("button", { onclick: () => draw(body.children.length) }, "Show more");
  const search = h("input", { type: "search", placeholder: "Filter", "aria-label": `Filter ${label}`, oninput: () => draw(0) });
  const haystacks = items.map((item) => words(item).toLowerCase());
  let chosen = null;
  const toggles = kinds.map((kind) =>
    h("button", { class: kind, onclick: () => { chosen = chosen === kind ? null : kind; draw(0); } },
      `${kind} ${items.filter((item) => kindOf(item) === kind).length}`));

  function draw(from) {
    const query = search.value.toLowerCase();
    const kept = items.filter((item, i) => (!chosen || kindOf(item) === chosen) && haystacks[i].includes(query));
    if (!from) body.replaceChildren();
    for (const item of kept.slice(from, from + ROWS_AT_ONCE)) {
      body.append(h("tr", {}, cells(item).map((cell) => h("td", {}, cell))));
    }
    toggles.forEach((toggle, i) => toggle.setAttribute("aria-pressed", kinds[i] === chosen));
    count.textContent = `${kept.length} of ${items.length} ${label}`;
    more.hidden = body.children.length >= kept.length;
  }

  draw(0);
  return h("div", {}, h("div", { class: "filters" }, search, toggles, count), table(headings, body), more);
}

/** Tabs that the arrow keys move between. Each panel is built when it is first shown. */
function tabs(entries) {
  const panel = h("div", { role: "tabpanel" });
  const built = [];
  const buttons = entries.map(([title], i) => h("button", { role: "tab", onclick: () => select(i) }, title));

  function select(index) {
    buttons.forEach((button, i) => {
      button.setAttribute("aria-selected", i === index);
      button.tabIndex = i === index ? 0 : -1;
    });
    panel.replaceChildren((built[index] ??= entries[index][1]()));
  }

  function move(event) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const index = (buttons.indexOf(event.target) + step + buttons.length) % buttons.length;
    select(index);
    buttons[index].focus();
  }

  select(0);
  return h("div", {}, h("div", { role: "tablist", onkeydown: move }, buttons), panel);
}
