const dashboard = JSON.parse(document.getElementById("data").textContent);

function route() {
  const { projects, cases } = dashboard;
  const alone = projects.length === 1 && !cases.length;
  const page = alone ? projects[0] : projects.find(({ name }) => `#${encodeURIComponent(name)}` === location.hash);
  const view = page ? projectView(page) : [cases.length > 0 && caseExplorer(cases), projectTable(projects)];
  const back = page && !alone && [h("a", { href: "#" }, "All projects"), " / "];
  document.getElementById("where").replaceChildren(h("span", {}, back, page?.name ?? dashboard.title));
  document.getElementById("page").replaceChildren(h("div", {}, view));
}

addEventListener("hashchange", () => {
  route();
  document.getElementById("page").focus({ preventScroll: true });
  scrollTo(0, 0);
});
addEventListener("keydown", stepThroughFlagged);
route();
