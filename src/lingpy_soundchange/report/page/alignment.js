// The coloured alignment of a set: proto-forms and reflexes in the order of the tree.

const DOUBTFUL_BELOW = 0.7;
let everyAncestor = false;

/** Unless every ancestor is wanted, one whose form equals that above it gets no line. */
function alignmentLines(set) {
  const last = data.nodes.length;
  const place = ({ node, isProto }) => (node >= 0 ? node : isProto ? -1 : last);
  const lines = [
    ...set.protoforms.map((proto) => ({ node: proto.node, row: proto.row, proto })),
    ...set.forms.map((form, at) => ({ node: place(languageOf(form)), row: set.rows[at], form })),
  ].sort((one, other) => one.node - other.node);
  const above = [];
  return lines.filter((line) => {
    while (above.length && !isBelow(line.node, above.at(-1).node)) above.pop();
    line.depth = above.length;
    if (!line.proto) return true;
    if (!everyAncestor && above.at(-1)?.row === line.row) return false;
    return above.push(line);
  });
}

function soundCell(segment, chance) {
  if (segment === "-") return el("td.sound.gap", "–");
  const cell = el("td.sound", segment);
  cell.style.background = data.colours.get(segment);
  if (chance) cell.title = `chance ${chance}`;
  if (chance && chance < DOUBTFUL_BELOW) cell.classList.add("doubtful");
  return cell;
}

function protoRemarks(proto) {
  return [
    el("b.word", proto.form),
    proto.confidence && [meter(proto.confidence), el("span", Number(proto.confidence).toFixed(2))],
    proto.alternatives && el("span", "or ", word(alternativesOf(proto))),
    proto.projected && el("span.tag", "projected"),
  ].flat();
}

function formRemarks(set, form) {
  const contact = data.contactOfForm.get(form);
  return [
    word(data.forms.spelling[form]),
    data.forms.concept[form] !== set.concepts[0] && el("span", `‘${conceptOf(form)}’`),
    languageOf(form).isProto && el("span.tag", "the dataset's reconstruction"),
    data.markedLoans.has(form) && el("span.tag.loan", "marked as a loan"),
    contact && el("a.tag.loan", { href: `#contact/${contact.index}` },
      `from ${data.nodes[contact.source].name}?`),
  ];
}

function alignmentTable(set) {
  const width = set.rows.reduce((most, row) => Math.max(most, row && row.split(" ").length), 0);
  function render({ node, row, proto, form, depth }) {
    const cells = row ? row.split(" ") : [];
    const chances = proto ? proto.bySegment.split(" ") : [];
    const name = proto ? data.nodes[node].name : languageOf(form).name;
    const label = el("th", { title: name }, data.nodes[node] ? link("node", node, name) : name);
    label.style.paddingLeft = `${Math.min(depth, 10) * 11}px`;
    return el(
      proto ? "tr.proto" : "tr",
      label,
      cells.map((cell) => soundCell(cell, cell !== "-" && cell !== "+" && chances.shift())),
      cells.length < width && el("td", { colSpan: width - cells.length }),
      el("td.remark", proto ? protoRemarks(proto) : formRemarks(set, form)),
    );
  }
  const table = el("table.alignment");
  const more = paged(table, alignmentLines(set), render);
  // A large set has many columns that only words further down fill.
  function hideEmptyColumns() {
    const rows = [...table.rows].map((row) => row.querySelectorAll(".sound"));
    for (let column = 0; column < width && rows.every((row) => row.length === width); column++) {
      const empty = rows.every((row) => row[column].classList.contains("gap"));
      for (const row of rows) row[column].hidden = empty;
    }
  }
  hideEmptyColumns();
  more.addEventListener("click", hideEmptyColumns);
  return [el("div.scroll", table), more, width > 0 && fromTemplate("legend")];
}
