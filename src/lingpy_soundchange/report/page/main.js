// Tabs and addresses. An address is #KIND or #KIND/NUMBER, so every page can be linked to.

function soundsView() {
  const branches = [...data.branchFigures.keys()];
  const pane = el("section.pane", data.driftFigures.map(figure));
  if (branches.length) {
    const holder = el("div");
    const chooser = el("select", { ariaLabel: "Branch" },
      branches.map((node) => el("option", { value: node }, data.nodes[node].name)));
    chooser.value = branches.reduce((a, b) => (
      data.nodes[b].laws.length > data.nodes[a].laws.length ? b : a));
    chooser.onchange = () => holder.replaceChildren(
      figure(data.branchFigures.get(Number(chooser.value))));
    chooser.onchange();
    pane.append(el("h3", "Drift along one branch of the tree"), chooser, holder);
  }
  pane.append(fromTemplate("legend"));
  return { panes: [pane] };
}

function availableTabs() {
  const aboutView = () => ({ panes: [fromTemplate("about")] });
  return [
    [true, data.byConcept ? "Words" : "Cognate sets", ["sets", "set", "at"], setsView],
    [data.nodes.length, data.laws.length ? "Tree and sound laws" : "Tree",
      ["tree", "node", "law"], treeView],
    [data.driftFigures.length || data.laws.length, "Correspondences", ["sounds"], soundsView],
    [data.hasFlow || data.contactFigures.length, data.hasFlow ? "Contacts" : "Map",
      ["contacts", "contact"], contactsView],
    [true, "About", ["about"], aboutView],
  ].filter(([available]) => available).map(([, title, kinds, build]) => (
    { kinds, build, link: el("a", { href: `#${kinds[0]}` }, title) }));
}

async function start() {
  await loadData();
  const tabs = availableTabs();
  const main = document.getElementById("view");
  let current;
  function route() {
    const [kind, number] = location.hash.slice(1).split("/");
    const tab = tabs.find(({ kinds }) => kinds.includes(kind)) ?? tabs[0];
    if (tab !== current) {
      current?.link.removeAttribute("aria-current");
      if (current) current.scrolled = current.view.panes[0].scrollTop;
      current = tab;
      tab.link.setAttribute("aria-current", "page");
      main.replaceChildren(...(tab.view ??= tab.build()).panes);
      tab.view.panes[0].scrollTop = tab.scrolled ?? 0;
    }
    tab.view.show?.(kind, Number(number));
  }
  document.getElementById("tabs").append(...tabs.map((tab) => tab.link));
  addEventListener("hashchange", route);
  route();
}

start().catch((error) => {
  const advice = `This report needs a browser from 2023 or later (${error.message}).`;
  document.getElementById("view").replaceChildren(el("p.empty", advice));
  throw error;
});
