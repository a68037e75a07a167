// The tree, the laws of a branch, and the examples and exceptions of a law.

function treeView() {
  const drawing = el("div");
  const detail = el("section.pane.side", { id: "detail" });
  const names = el("datalist", { id: "nodes" },
    data.nodes.map(({ name }) => el("option", { value: name })));
  const finder = el("input", { placeholder: "Find a language or clade", ariaLabel: "Find a node" });
  finder.setAttribute("list", "nodes");
  finder.onchange = () => {
    const query = folded(finder.value);
    const node = data.nodes.find(({ id, name }) => [id, name].map(folded).includes(query))
      ?? data.nodes.filter(({ name }) => folded(name).includes(query))
        .sort((a, b) => a.name.length - b.name.length)[0];
    if (node) location.hash = `#node/${node.index}`;
  };
  const pane = el("section.pane", data.treeParts.length > 1 && [finder, names], drawing);
  let part = -1;

  function show(kind, index) {
    const law = kind === "law" && data.laws[index];
    const node = data.nodes[law ? law.node : kind === "node" ? index : 0] ?? data.nodes[0];
    const block = node.part === part ? "nearest" : "center";
    if (node.part !== part) drawing.replaceChildren(figure(data.treeParts[(part = node.part)]));
    const mark = choose(drawing, `#${kind}/${index}`) ?? choose(drawing, `#node/${node.index}`);
    if (kind !== "tree") mark?.scrollIntoView({ block });
    detail.replaceChildren(el("div", law ? lawDetail(law) : nodeDetail(node)));
    detail.scrollTop = 0;
  }
  return { panes: [pane, detail], show };
}

function lineage(node) {
  const steps = [];
  for (let at = node.parent; at >= 0; at = data.nodes[at].parent) steps.unshift(nodeLink(at), " › ");
  return el("p.muted", steps);
}

function lawTable(laws, withBranch) {
  const headings = [...(withBranch ? ["Branch to"] : []), "Law", "Examples", "Exceptions"];
  return rowTable(headings, laws, (law) => [
    ...(withBranch ? [nodeLink(law.node)] : []),
    link("law", law.index, word(law.text)), law.examples.length, law.exceptions.length,
  ]);
}

function nodeDetail(node) {
  const inside = data.nodes.slice(node.index, node.end);
  const forms = data.sets.filter((set) => set.protoforms.some((p) => p.node === node.index));
  const below = inside.slice(1).flatMap(({ laws }) => laws)
    .sort((a, b) => b.examples.length - a.examples.length);
  const contacts = data.contacts.filter(({ source, target }) => [source, target].includes(node.index));
  const leaves = inside.filter(({ index, end }) => end === index + 1).length;
  return [
    lineage(node),
    el("h2", node.name),
    el("p.facts",
      el("span.muted", `node ${node.id}`),
      inside.length > 1 && el("span", counted(leaves, "language")),
      forms.length > 0 && el("span", link("at", node.index, counted(forms.length, "proto-form")))),
    node.laws.length > 0 ? [
      el("h3", "Sound laws on this branch"), ...lawTable(node.laws, false),
      figure(data.branchFigures.get(node.index)),
    ] : data.laws.length > 0 && node.parent >= 0 && el("p.muted", "No law was found on this branch."),
    contacts.length > 0 && [el("h3", "Contacts"), ...contactTable(contacts)],
    below.length > 0 && [el("h3", "Sound laws further down"), ...lawTable(below, true)],
  ].flat();
}

/** The aligned rows of a set at a node: its proto-form, or the words of its language. */
function rowsAt(set, node) {
  const proto = set.protoforms.find((each) => each.node === node);
  if (proto) return { star: "*", rows: [proto.row.split(" ")] };
  const own = set.rows.filter((row, at) => row && languageOf(set.forms[at]).node === node);
  return { star: "", rows: [...new Set(own)].map((row) => row.split(" ")) };
}

/** The older and the newer word of a set, marked where `source` has become `target`. */
function change(set, law, target) {
  const older = rowsAt(set, data.nodes[law.node].parent);
  const newer = rowsAt(set, law.node);
  const sound = (cell) => (cell === "-" ? "∅" : cell?.split("/").at(-1));
  const fits = (row, at) => sound(row[at]) === target
    && (!older.rows.length || sound(older.rows[0][at]) === law.source);
  const telling = newer.rows.filter((row) => row.some((_, at) => fits(row, at)));
  const shown = telling.length ? telling : newer.rows;
  const spelled = (star, row, judged) => el("span.word", star, row.map((cell, at) => {
    const text = cell === "-" ? "" : cell === "+" ? "-" : cell.split("/").at(-1);
    return text && judged.some((each) => fits(each, at)) ? el("mark", text) : text;
  }));
  return [
    link("set", set.index, meaningOf(set)),
    older.rows.map((row) => spelled(older.star, row, shown)),
    shown.flatMap((row, at) => [at > 0 && ", ", spelled(newer.star, row, [row])]),
  ];
}

function lawDetail(law) {
  const node = data.nodes[law.node];
  const headings = ["Set", data.nodes[node.parent]?.name ?? "", node.name];
  return [
    el("p.muted", node.parent >= 0 && nodeLink(node.parent), " › ", nodeLink(law.node)),
    el("h2", law.text),
    el("p", `${counted(law.examples.length, "example")}, `,
      counted(law.exceptions.length, "exception")),
    law.exceptions.length > 0 && [
      el("h3", "Exceptions"),
      ...rowTable([...headings, "Found"], law.exceptions,
        ([set, found]) => [...change(data.sets[set], law, found), word(found)]),
    ],
    el("h3", "Examples"),
    rowTable(headings, law.examples, (set) => change(data.sets[set], law, law.target)),
  ].flat();
}
