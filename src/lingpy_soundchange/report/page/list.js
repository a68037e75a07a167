// The searchable list of cognate sets, beside the one that is open.

const LIST_KEYS = ["node", "q", "order", "sound", "pattern", "language", "reflex"];
const listPart = (view) => Object.fromEntries(LIST_KEYS.map((key) => [key, view[key]]));

function listFilters(change) {
  const query = el("input", {
    id: "search", type: "search", oninput: () => change({ q: query.value }, true),
    placeholder: "Search concept, form, language or set ID", ariaLabel: "Search",
  });
  const order = el("select", { id: "order", ariaLabel: "Order" },
    option("largest first", ""), option("by concept", "concept"),
    data.sets.some((set) => set.protoforms[0]?.confidence) && option("least sure first", "doubt"),
    data.questions.length > 0 && option("open questions", "questions"));
  order.onchange = () => change({ order: order.value });
  const level = el("select", { id: "level", ariaLabel: "Node", hidden: !data.protoNodes.size },
    option("oldest form", ""),
    [...data.protoNodes.keys()].map((node) => option(data.nodes[node].name, data.nodes[node].id)));
  level.onchange = () => change({ node: level.value, sound: "", pattern: "", language: "", reflex: "" });
  const tally = el("span.muted", { id: "tally", role: "status" });
  const cell = el("p");
  function show(view, count) {
    if (query.value !== (view.q ?? "")) query.value = view.q ?? "";
    [order.value, level.value] = [view.order ?? "", view.node ?? ""];
    tally.textContent = counted(count, data.byConcept ? "concept" : "set");
    const leaf = data.byId.node.get(view.language);
    cell.replaceChildren(...(view.sound ? [
      el("span", word(`*${view.sound}`), view.pattern && " in one pattern",
        leaf && [" > ", word(view.reflex), ` in ${leaf.name}`]),
      link({ sets: "", node: view.node }, "Show all"),
    ] : []));
  }
  return { query, show, element: el("div.filters", query, el("p", tally, level, order), cell) };
}

function setsView() {
  const detail = detailPane("section.pane");
  const entries = el("div", { id: "entries" });
  const filters = listFilters(change);
  const keys = el("p.keys", "↑ ↓ step · Enter opens · Esc returns",
    data.protoNodes.size > 0 && " · a accepts · c corrects");
  const list = el("section.pane.list", filters.element, entries, keys);
  let view = {};
  let opened = {}; // the view that the detail shows
  let listed = { address: null, found: [], page: null };
  let position = -1; // of the open set in the list

  const viewOf = (set) => ({
    set: set.id, ...listPart(view), ancestors: view.ancestors, predicted: view.predicted,
  });
  const focusEntry = () => (listed.page.children[position] ?? filters.query).focus();

  /** The open set stays while the list has it, unless a search has a better match. */
  function change(part, replace) {
    const wanted = { ...view, ...part };
    const found = listedSets(wanted);
    const open = !("q" in part && part.q) && found.find(({ set }) => set.id === view.set);
    const { set } = open || found[0] || {};
    const { set: _, sets, form, ...rest } = wanted;
    go(set ? { set: set.id, ...rest } : { sets: "", ...rest }, replace);
  }

  function entry({ set, head }, languages) {
    const own = languages.size ? wordOf(set, languages) : undefined;
    return el("a.entry", { href: address(viewOf(set)), tabIndex: -1 },
      el("span", meaningOf(set)),
      head && own === undefined ? word(head.form)
        : el("span.word.muted", data.forms.spelling[own ?? set.forms[0]]),
      el("span.size", { title: "words" }, set.forms.length),
      head?.confidence ? meter(head.confidence) : el("span"));
  }

  function refill() {
    const languages = languagesInView(view);
    listed = { address: address(listPart(view)), found: listedSets(view), page: el("div") };
    const more = paged(listed.page, listed.found, (each) => entry(each, languages));
    more.tabIndex = -1;
    more.addEventListener("click", markEntries);
    entries.replaceChildren(listed.page, more);
    list.scrollTop = 0;
  }

  function markEntries() {
    [...listed.page.children].forEach((each, at) => {
      const { set, head } = listed.found[at];
      each.classList.toggle("chosen", at === position);
      each.classList.toggle("decided", Boolean(head && (head.given || formDecision(set, head.node))));
      each.tabIndex = at === Math.max(position, 0) ? 0 : -1;
    });
  }

  function show(wanted) {
    view = wanted;
    if (listed.address !== address(listPart(view))) refill();
    filters.show(view, listed.found.length);
    const set = "set" in view ? data.byId.set.get(view.set) : listed.found[0]?.set;
    position = listed.found.findIndex((each) => each.set === set);
    showMore(entries, () => listed.page.children.length > position);
    markEntries();
    listed.page.children[position]?.scrollIntoView({ block: "nearest" });
    if (!set) {
      const problem = "set" in view ? `There is no set ${view.set}.` : "No set matches.";
      return detail.replaceChildren(el("p.muted", problem));
    }
    view = { ...viewOf(set), form: view.form };
    detail.replaceChildren(setDetail(complete([set])[0], view));
    if (opened.set !== view.set) detail.scrollTop = 0;
    if (view.form && view.form !== opened.form) document.getElementById("derivation")?.focus();
    opened = view;
  }

  function step(to) {
    const next = listed.found[Math.max(0, Math.min(to, listed.found.length - 1))];
    if (next) go(viewOf(next.set), true);
    focusEntry();
  }

  function accept() {
    const { set, head } = listed.found[position] ?? {};
    if (head && opened.set !== set.id) return; // nobody has seen it yet
    if (head) acceptForm(set, head);
    step(position + 1);
  }

  const actions = {
    ArrowDown: () => step(position + 1), ArrowUp: () => step(position - 1),
    PageDown: () => step(position + 20), PageUp: () => step(position - 20),
    Home: () => step(0), End: () => step(Infinity),
    Enter: () => (position < 0 ? step(0) : detail.focus()),
    a: accept, c: () => document.getElementById("correction")?.focus(),
  };
  onKeys(entries, actions);
  onKeys(filters.query, { ArrowDown: () => step(position), Enter: () => step(position) });
  onKeys(detail, { Escape: focusEntry });
  return { panes: [list, detail], show };
}

function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}
