// The searchable list of cognate sets, and one set in full.

function setsView() {
  const detail = el("section.pane", { id: "detail" });
  const entries = el("div", { id: "entries" });
  const tally = el("span.muted", { id: "tally" });
  const query = el("input", {
    id: "search", type: "search", oninput: refresh,
    placeholder: "Search concept, form, language or set ID", ariaLabel: "Search",
  });
  const option = (text, value) => el("option", { value }, text);
  const order = el("select", { onchange: refresh, ariaLabel: "Order" },
    option("largest first", "size"), option("by concept", "concept"),
    data.sets.some((set) => set.protoforms[0]?.confidence) && option("least sure first", "doubt"));
  const reconstructed = new Set(data.sets.flatMap((set) => set.protoforms.map(({ node }) => node)));
  const level = el("select", { id: "level", onchange: refresh, ariaLabel: "Node" },
    option("oldest form", -1),
    data.nodes.filter(({ index }) => reconstructed.has(index)).map((n) => option(n.name, n.index)));
  const filters = el("div.filters", query, el("p", tally, reconstructed.size > 0 && level, order));
  const list = el("section.pane.list", filters, entries);
  let found = [];
  let chosen = -1;

  const headOf = (set) => (level.value < 0
    ? set.protoforms[0] : set.protoforms.find(({ node }) => node === Number(level.value)));

  function entry({ set, head }) {
    return el(set.index === chosen ? "a.entry.chosen" : "a.entry", { href: `#set/${set.index}` },
      el("span", meaningOf(set)),
      head ? word(head.form) : el("span.word.muted", data.forms.spelling[set.forms[0]]),
      el("span.size", { title: "words" }, set.forms.length),
      head?.confidence ? meter(head.confidence) : el("span"));
  }

  function refresh() {
    const terms = query.value.split(/\s+/).map(folded).filter(Boolean);
    const whole = folded(query.value);
    const collator = new Intl.Collator("en", { numeric: true });
    const compare = {
      size: () => 0,
      concept: (a, b) => collator.compare(meaningOf(a.set), meaningOf(b.set)),
      doubt: (a, b) => (a.head?.confidence || 2) - (b.head?.confidence || 2),
    }[order.value];
    found = data.sets
      .filter((set) => terms.every((term) => searchText(set).includes(term)))
      .map((set) => ({ set, head: headOf(set), rank: whole ? matchRank(set, whole) : 0 }))
      .filter(({ head }) => head || level.value < 0)
      .sort((a, b) => a.rank - b.rank || compare(a, b) || b.set.forms.length - a.set.forms.length);
    const page = el("div");
    entries.replaceChildren(page, paged(page, found, entry));
    tally.textContent = counted(found.length, data.byConcept ? "concept" : "set");
    list.scrollTop = 0;
  }

  function show(kind, index) {
    if (kind === "at") {
      [level.value, query.value] = [index, ""];
      refresh();
    }
    const set = (kind === "set" && data.sets[index]) || (kind !== "at" && data.sets[chosen])
      || found[0]?.set;
    if (!set) return;
    chosen = set.index;
    choose(entries, `#set/${chosen}`);
    showSet(detail, set, headOf(set) ?? set.protoforms[0]);
    detail.scrollTop = 0;
  }

  refresh();
  return { panes: [list, detail], show };
}

/** The names of the set come first, up to a tab; each word stands between line breaks. */
function searchText(set) {
  return (set.searchText ??= folded([
    "", set.id, ...set.concepts.map((concept) => data.concepts[concept]), "\t",
    ...new Set([
      ...set.protoforms.flatMap(({ form }) => [form, form.slice(1)]),
      ...set.forms.map((form) => data.forms.spelling[form]),
      ...set.rows.map((row) => row.replace(/[-+ ]/g, "")),
      ...set.forms.map((form) => languageOf(form).name),
    ]), "",
  ].join("\n")));
}

/** Best is an equal concept or ID, then a part of one, then an equal word. */
function matchRank(set, query) {
  const text = searchText(set);
  const names = text.slice(0, text.indexOf("\t"));
  if (names.includes(query)) return names.includes(`\n${query}\n`) ? 0 : 1;
  return text.includes(`\n${query}\n`) ? 2 : 3;
}

function showSet(pane, set, head) {
  const languages = new Set(set.forms.map((form) => data.forms.language[form]));
  const meanings = set.concepts.slice(0, 4).map((concept) => data.concepts[concept]).join(", ");
  const toggle = el("input", { type: "checkbox", checked: everyAncestor });
  toggle.onchange = () => {
    everyAncestor = toggle.checked;
    showSet(pane, set, head);
  };
  const laws = set.laws.toSorted((a, b) => a.regular - b.regular);
  pane.replaceChildren(el("div",
    el("h2", head && `${head.form} `, el("small", `‘${meanings}${set.concepts[4] ? ", …" : ""}’`)),
    el("p.facts",
      head && el("span", nodeLink(head.node)),
      head?.confidence && el("span", meter(head.confidence),
        ` confidence ${Number(head.confidence).toFixed(2)}`),
      head?.alternatives && el("span", "alternatives: ", word(alternativesOf(head))),
      el("span.muted", !data.byConcept && `set ${set.id}: `,
        `${counted(set.forms.length, "word")} in ${counted(languages.size, "language")}`),
      set.alignedHere && set.forms.length > 1 && set.rows.some(Boolean)
        && el("span.muted", "aligned for this report")),
    set.protoforms.length > 1 && el("label", toggle, " also ancestors that keep the form"),
    alignmentTable(set),
    laws.length > 0 && el("h3", "Sound laws at work in this set"),
    laws.length > 0 && rowTable(["Branch to", "Law", ""], laws, ({ law, regular }) => [
      nodeLink(law.node),
      link("law", law.index, word(law.text)),
      regular ? "regular" : el("span.tag.loan", "exception"),
    ]),
  ));
}
