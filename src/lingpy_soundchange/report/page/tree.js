// The tree, the laws of a branch, and the examples and exceptions of a law.

const LAW_ROOM = 140; // pixels of the pane that the names leave to the laws

function nodeNamed(text) {
  const query = folded(text);
  const namesOf = ({ id, name, language }) => [folded(id), folded(name), ...data.languages[language]?.names ?? []];
  return data.nodes.find((node) => namesOf(node).includes(query))
    ?? data.nodes.filter((node) => namesOf(node).some((name) => name.includes(query)))
      .sort((a, b) => a.name.length - b.name.length)[0];
}

/** The names stay in view while the laws scroll, as far as they leave room for these. */
function holdNames(pane) {
  const names = pane.querySelector("g.names");
  const hidden = Math.max(0, names.getBBox().width - pane.clientWidth + LAW_ROOM);
  const shift = Math.max(0, pane.scrollLeft - hidden - 24);
  names.setAttribute("transform", `translate(${shift})`);
  names.firstChild.setAttribute("fill", shift ? "white" : "none");
}

function treeView() {
  const drawing = el("div");
  const detail = detailPane("section.pane.side");
  const names = el("datalist", { id: "nodes" },
    data.nodes.map(({ name }) => el("option", { value: name })));
  const finder = el("input", { placeholder: "Find a language or clade", ariaLabel: "Find a node" });
  finder.setAttribute("list", "nodes");
  finder.onchange = () => {
    const node = nodeNamed(finder.value);
    if (node) go({ node: node.id });
  };
  const pane = el("section.pane.tree", { onscroll: () => holdNames(pane) }, finder, names, drawing);
  let drawn = -1; // the part of the tree

  function show(view) {
    const law = data.byId.law.get(view.law);
    const node = data.nodes[law?.node] ?? data.byId.node.get(view.node) ?? data.nodes[0];
    const content = el("div", law ? lawDetail(law) : nodeDetail(node));
    const block = node.part === drawn ? "nearest" : "center";
    if (node.part !== drawn) {
      const shown = part(`tree-${node.part}`);
      drawing.replaceChildren(figure(shown, () => part("tree-whole") ?? shown.svg));
      drawn = node.part;
    }
    const mark = (law && choose(drawing, "law", law.id)) ?? choose(drawing, "node", node.id);
    if (!("tree" in view)) mark?.scrollIntoView({ block, inline: "nearest" });
    detail.replaceChildren(content);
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
  const headings = [withBranch ? "Branch to" : "Order", "Law", "Examples", "Exceptions"];
  const isRejected = (law) => decisions.find("not-law", data.nodes[law.node].id, "", law.rule)?.[0] === "not-law";
  return rowTable(headings, laws, (law) => [
    withBranch ? nodeLink(law.node) : law.order || "",
    [lawLink(law), law.given && el("span.tag.decided", "given"),
      isRejected(law) && el("span.tag.decided", "rejected")],
    law.examples.length, law.exceptions.length,
  ]);
}

function withoutLaws(node, inside) {
  const spoken = inside.some(({ language }) => data.languages[language]?.hasSegments);
  if (spoken) return data.laws.length > 0 && node.parent >= 0 && "No law was found on this branch.";
  return `${inside.length > 1 ? "These languages have" : "This language has"} no segments in the `
    + "dataset, so no sounds could be compared.";
}

function nodeDetail(node) {
  const inside = data.nodes.slice(node.index, node.end);
  const forms = data.sets.filter((set) => protoAt(set, node.index));
  const below = inside.slice(1).flatMap(({ laws }) => laws)
    .sort((a, b) => b.examples.length - a.examples.length);
  const contacts = data.contacts.filter(({ source, target }) => [source, target].includes(node.index));
  const leaves = inside.filter(({ index, end }) => end === index + 1).length;
  return [
    lineage(node),
    el("h2", node.name),
    el("p.facts",
      muted(`node ${node.id}`),
      node.parent < 0 && el("span.tag", "root"),
      inside.length > 1 && el("span", counted(leaves, "language")),
      forms.length > 0 && [
        el("span", link({ sets: "", node: node.id }, counted(forms.length, "proto-form"))),
        el("span", link({ sounds: node.id }, "inventory and correspondences")),
      ]),
    node.support !== null && el("p", `Support ${twoPlaces(node.support)}: `,
      muted(`how firmly the data ${node.parent < 0 ? "put the root here" : "hold this subgroup together"}, `
        + "from 0 to 1.")),
    node.laws.length > 0 ? [
      el("h3", "Sound laws on this branch"), lawTable(node.laws, false),
      figure(part(`branch-${node.index}`)),
    ] : el("p.muted", withoutLaws(node, inside)),
    contacts.length > 0 && [el("h3", "Contacts"), contactTable(contacts)],
    below.length > 0 && [el("h3", "Sound laws further down"), lawTable(below, true)],
  ];
}

/** The aligned rows of a set at a node: its proto-form, or the words of its language. */
function rowsAt(set, node) {
  const proto = protoAt(set, node);
  if (proto) return { star: "*", rows: [proto.row.split(" ")] };
  const own = set.rows.filter((row, at) => row && languageOf(set.forms[at]).node === node);
  return { star: "", rows: [...new Set(own)].map((row) => row.split(" ")) };
}

/** The older and the newer word of a set, marked where `source` has become `target`. */
function change(set, law, target) {
  const older = rowsAt(set, data.nodes[law.node].parent);
  const newer = rowsAt(set, law.node);
  const isFirst = (cell, sounds) => soundIn(cell) === sounds.split(" ")[0];
  const fits = (row, at) => isFirst(row[at], target)
    && (!older.rows.length || isFirst(older.rows[0][at], law.source));
  const telling = newer.rows.filter((row) => row.some((_, at) => fits(row, at)));
  const shown = telling.length ? telling : newer.rows;
  const marked = (star, row, judged) => el("span.word", star, row.map((cell, at) => {
    const text = spelled(cell);
    return text && judged.some((each) => fits(each, at)) ? el("mark", text) : text;
  }));
  return [
    link({ set: set.id }, meaningOf(set)),
    older.rows.map((row) => marked(older.star, row, shown)),
    shown.flatMap((row, at) => [at > 0 && ", ", marked(newer.star, row, [row])]),
  ];
}

function lawDetail(law) {
  complete([...law.examples, ...law.exceptions.map(([set]) => set)].map((at) => data.sets[at]));
  const node = data.nodes[law.node];
  const headings = ["Set", data.nodes[node.parent]?.name ?? "", node.name];
  return [
    el("p.muted", node.parent >= 0 && nodeLink(node.parent), " › ", nodeLink(law.node)),
    el("h2", law.text),
    el("p", `${counted(law.examples.length, "example")}, `,
      counted(law.exceptions.length, "exception")),
    law.sporadic && el("p.muted", "This change recurs, but no context makes it a law."),
    law.order > 0 && el("p", `Law ${law.order} of its branch`,
      law.wording !== law.text && [", in full ", word(law.wording)], law.given && "; given", "."),
    lawControls(law),
    law.exceptions.length > 0 && [
      el("h3", "Exceptions"),
      ...rowTable([...headings, "Found"], law.exceptions,
        ([set, found]) => [...change(data.sets[set], law, found), word(found)]),
    ],
    el("h3", "Examples"),
    rowTable(headings, law.examples, (set) => change(data.sets[set], law, law.target)),
  ].flat();
}
