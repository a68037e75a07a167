// Tabs, and the way from an address to its view.

let tabs;
let current; // the tab
let visit; // the entry of the history that is shown
const places = new Map(); // by visit: how far each pane was scrolled

function availableTabs() {
  const aboutView = () => ({ panes: [fromTemplate("about")] });
  const hasSounds = data.protoNodes.size || data.driftFigures.length || data.laws.length;
  return [
    [true, data.byConcept ? "Words" : "Cognate sets", ["sets", "set"], setsView],
    [data.nodes.length, data.laws.length ? "Tree and sound laws" : "Tree",
      ["tree", "node", "law"], treeView],
    [hasSounds, "Correspondences", ["sounds"], soundsView],
    [data.hasFlow || data.contactFigures.length, data.hasFlow ? "Contacts" : "Map",
      ["contacts", "contact"], contactsView],
    [data.protoNodes.size, "Decisions", ["decisions"], decisionsView],
    [true, "About", ["about"], aboutView],
  ].filter(([available]) => available).map(([, title, kinds, build]) => (
    { kinds, build, link: link({ [kinds[0]]: "" }, title) }));
}

function scrolled() {
  return [...document.querySelectorAll("main .pane, main .scroll")]
    .map((pane) => [pane.scrollLeft, pane.scrollTop]);
}

function scrollBack(place = []) {
  document.querySelectorAll("main .pane, main .scroll").forEach((pane, at) => {
    if (!place[at]) return;
    showMore(pane, () => pane.scrollHeight - pane.clientHeight >= place[at][1]);
    pane.scrollTo(...place[at]);
  });
}

/** Where the view has replaced what had the focus, its successor or the detail gets it. */
function keepFocus(before) {
  if (before === document.body || before.isConnected || document.activeElement !== document.body) return;
  (document.getElementById(before.id) ?? document.getElementById("detail"))?.focus({ preventScroll: true });
}

function showView() {
  const view = viewAt(location.hash);
  const tab = tabs.find(({ kinds }) => kinds.includes(Object.keys(view)[0])) ?? tabs[0];
  if (tab !== current) {
    current?.link.removeAttribute("aria-current");
    current = tab;
    tab.link.setAttribute("aria-current", "page");
    document.getElementById("view").replaceChildren(...(tab.view ??= tab.build()).panes);
  }
  tab.view.show?.(view);
  tab.link.href = location.hash || tab.link.hash; // a tab opens where it was left
  const made = decisions.all().length;
  const counter = tabs.find(({ kinds }) => kinds[0] === "decisions");
  if (counter) counter.link.textContent = made ? `Decisions (${made})` : "Decisions";
}

function route() {
  const focused = document.activeElement;
  const left = visit;
  if (current) places.set(left, (current.place = scrolled()));
  if (!history.state) history.replaceState(crypto.getRandomValues(new Uint32Array(2)).join(), "");
  visit = history.state;
  const resumed = tabs.find((tab) => tab !== current && tab.link.hash === location.hash);
  return withParts(() => {
    showView();
    if (visit !== left) scrollBack(places.get(visit) ?? resumed?.place);
    keepFocus(focused);
    if (matchMedia("print").matches) preparePrint();
  });
}

/** After a decision: the same view, at the same place. */
function redraw() {
  const place = scrolled();
  route();
  scrollBack(place);
}

async function start() {
  await loadData();
  decisions.load();
  tabs = availableTabs();
  document.getElementById("tabs").append(...tabs.map((tab) => tab.link));
  addEventListener("hashchange", route);
  addEventListener("storage", () => [decisions.load(), redraw()]);
  await route();
}

start().catch((error) => {
  const advice = `This report needs a browser from 2023 or later (${error.message}).`;
  document.getElementById("view").replaceChildren(el("p.empty", advice));
  throw error;
});
