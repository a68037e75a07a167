// The inventory and the correspondences of a proto-language, and the drift graphs.

const MOST_COLUMNS = 160; // of the table at a time

function inventoryCharts(node, { sounds, charts }) {
  function sound(symbol) {
    const { count, confidence, alternatives } = sounds.get(symbol);
    const title = [counted(count, "occurrence"), confidence && `confidence ${confidence}`,
      alternatives && `or ${alternatives}`].filter(Boolean).join("; ");
    const href = address({ sets: "", node: node.id, sound: symbol });
    const chip = el("a.chip", { href, title }, word(`*${symbol}`), el("small", count));
    chip.style.background = data.colours.get(symbol);
    chip.classList.toggle("doubtful", confidence !== "" && confidence < DOUBTFUL_BELOW);
    return chip;
  }
  return el("div.charts", charts.map(([title, columns, rows]) => wide(el("table.chart",
    el("tr", el("th", el("b", title)), columns.map((heading) => el("th", heading))),
    rows.map(([label, cells]) => el("tr", el("th", label), cells.map((own) => el("td", own.map(sound)))))),
  1)));
}

function correspondenceTable(node, { leaves, rows }, view) {
  const first = Number(view.from) || 0;
  const onPage = (columns) => columns.slice(first, first + MOST_COLUMNS);
  function line({ pattern, symbol, context, count, cells, home }, at) {
    const sets = { sets: "", node: node.id, sound: symbol, pattern };
    const reflex = (own, column) => el("td", own.map(([sound, where], rank) => [
      rank > 0 && ", ",
      el(sound === symbol ? "a.word.same" : "a.word", {
        href: address({ ...sets, language: leaves[first + column].id, reflex: sound }), tabIndex: -1,
      }, sound),
      where && el("small.muted", ` / ${where}`),
    ]));
    const chosen = { sounds: node.id, sound: symbol, pattern, from: view.from };
    const decided = decisionAt("phoneme", home, pattern || symbol) || decisionAt("phoneme", home, symbol);
    const drawn = el(rows[at - 1]?.symbol === symbol ? "tr" : "tr.first",
      el("th", el("a.word", { href: address(chosen), title: "Rename" }, `*${symbol}`),
        decided && decided[3] !== symbol && el("span.tag.decided", `*${decided[3]}`)),
      el("td.context", context), el("td.count", link(sets, count)), onPage(cells).map(reflex));
    drawn.classList.toggle("stressed", view.sound === symbol && (view.pattern ?? "") === pattern);
    return drawn;
  }
  const heading = (leaf) => el("th.turned", el("span", leaf.name));
  return wide(el("table.correspondences",
    el("tr", el("th", "Sound"), el("th", "Context"), el("th", "Count"), onPage(leaves).map(heading)),
    rows.map(line)), 3);
}

function columnChooser({ leaves }, view) {
  if (leaves.length <= MOST_COLUMNS) return false;
  const chooser = el("select", { id: "from", ariaLabel: "Languages" },
    leaves.map((leaf, at) => at % MOST_COLUMNS === 0 && option(
      `${at + 1} to ${Math.min(at + MOST_COLUMNS, leaves.length)}, from ${leaf.name}`, at || "")));
  chooser.value = view.from ?? "";
  chooser.onchange = () => go({ ...view, from: chooser.value });
  return el("p", `Of ${counted(leaves.length, "language")}, ${MOST_COLUMNS} are shown at a time. `, chooser);
}

function renaming(node, { rows }, { sound, pattern }) {
  const home = rows.find((row) => row.symbol === sound && (!pattern || row.pattern === pattern))?.home;
  return Boolean(sound) && el("section.derivation",
    renameControls(home ?? node, pattern || sound, sound),
    Boolean(pattern) && sound !== NOTHING
      && el("p", link({ sounds: node.id, sound }, `Rename *${sound} in all its patterns`)));
}

function protoSounds(node, view) {
  const own = soundsAt(node);
  const chooser = el("select", { id: "proto", ariaLabel: "Proto-language" },
    [...data.protoNodes.keys()].map((at) => option(data.nodes[at].name, data.nodes[at].id)));
  chooser.value = node.id;
  chooser.onchange = () => go({ sounds: chooser.value });
  const rows = own.rows[0]?.pattern
    ? "Each row is a pattern of correspondence, with the context that tells it from the commonest."
    : "Each cell has the commonest reflex and others that recur.";
  return [
    el("h2", node.name, " ", chooser),
    el("h3", "Inventory"), inventoryCharts(node, own),
    el("h3", "Correspondences"),
    el("p.muted", `${rows} A cell opens its sets, and a proto-sound can be renamed.`),
    renaming(node, own, view), columnChooser(own, view), correspondenceTable(node, own, view),
  ];
}

function branchDrift(view) {
  const branches = data.nodes.filter(({ laws }) => laws.length);
  if (!branches.length) return false;
  const shown = branches.find(({ id }) => id === view.branch)
    ?? branches.reduce((a, b) => (b.laws.length > a.laws.length ? b : a));
  const chooser = el("select", { id: "branch", ariaLabel: "Branch" },
    branches.map(({ name, id }) => option(name, id)));
  chooser.value = shown.id;
  chooser.onchange = () => go({ ...view, branch: chooser.value }, true);
  return [el("h3", "Drift along one branch of the tree"), chooser, figure(part(`branch-${shown.index}`))];
}

function soundsView() {
  const pane = detailPane("section.pane");
  const pairs = data.driftFigures.length > 0
    && [el("h3", "Drift graphs"), el("div.beside", data.driftFigures.map((each) => figure(each)))];
  let opened = "";
  function show(view) {
    const asked = data.byId.node.get(view.sounds);
    const node = data.protoNodes.has(asked?.index) ? asked : data.nodes[data.protoNodes.keys().next().value];
    pane.replaceChildren(el("div", node && protoSounds(node, view), pairs, branchDrift(view),
      fromTemplate("legend")));
    if (opened !== (opened = `${view.sound} ${view.pattern}`)) document.getElementById("symbol")?.focus();
  }
  return { panes: [pane], show };
}
