// The coloured alignment of a set: proto-forms and reflexes in the order of the tree.

const irregularText = ({ expected, found }) => `${found} for expected ${expected}`;

/** Unless every ancestor is wanted, one whose form equals that above it gets no line. */
function alignmentLines(set, head, view) {
  const last = data.nodes.length;
  const place = ({ node, isProto }) => (node >= 0 ? node : isProto ? -1 : last);
  const gaps = view.predicted === "no" ? [] : set.predicted;
  const lines = [
    ...set.protoforms.map((proto) => ({ node: proto.node, row: proto.row, proto })),
    ...set.forms.map((form, at) => ({ node: place(languageOf(form)), row: set.rows[at], form })),
    ...gaps.map((predicted) => ({ node: place(predicted.language), row: "", predicted })),
  ].sort((one, other) => one.node - other.node);
  const above = [];
  return lines.filter((line) => {
    while (above.length && !isBelow(line.node, above.at(-1).node)) above.pop();
    line.depth = above.length;
    line.older = above.at(-1)?.row.split(" ") ?? [];
    line.irregular = line.predicted || isLoan(line.form) ? []
      : irregularAt(set, line.node, line.form).filter(({ kind }) => kind !== "morphology");
    if (!line.proto) return true;
    const tells = view.ancestors || line.proto === head || line.proto.given || line.irregular.length;
    return (tells || above.at(-1)?.row !== line.row) && above.push(line);
  });
}

/** By column, the irregularity that it shows: the sound found, under the one it should come from. */
function irregularColumns(cells, { older, irregular }) {
  const marked = new Map();
  const first = (sounds) => sounds.split(" ")[0];
  for (const each of irregular) {
    const source = first(each.law?.source ?? each.expected);
    const fitting = [...cells.keys()]
      .filter((at) => !marked.has(at) && first(soundIn(cells[at])) === first(each.found));
    const column = fitting.find((at) => soundIn(older[at]) === source && cells[at] + older[at] !== "--")
      ?? fitting.find((at) => older[at] !== cells[at]) ?? fitting.find((at) => cells[at] !== "-");
    if (column !== undefined) marked.set(column, each);
  }
  return marked;
}

function soundCell(segment, chance, irregularity) {
  const cell = segment === "-" ? el("td.sound.gap", "–") : el("td.sound", segment);
  cell.style.background = segment === "-" ? "" : data.colours.get(segment);
  if (chance) cell.title = `chance ${chance}`;
  if (chance && chance < DOUBTFUL_BELOW) cell.classList.add("doubtful");
  if (irregularity) {
    cell.classList.add("irregular");
    cell.title = irregularText(irregularity);
    cell.dataset.expected = irregularity.expected;
  }
  return cell;
}

function protoRemarks(set, proto) {
  const decided = formDecision(set, proto.node);
  return [
    el("b.word", proto.form),
    !proto.given && proto.confidence && [meter(proto.confidence), el("span", twoPlaces(proto.confidence))],
    proto.alternatives && el("span", "or ", word(alternativesOf(proto))),
    proto.projected && el("span.tag", "projected"),
    proto.given && el("span.tag.decided", "given"),
    decided && !proto.given && el("span.tag.decided", `your form: *${spelled(decided[3])}`),
  ];
}

function loanTag(form) {
  const loan = data.loanOfForm.get(form);
  if (data.markedLoans.has(form)) return el("span.tag.loan", "marked as a loan");
  if (data.decidedLoans.has(form)) return el("span.tag.loan", "a loan, by decision");
  if (decisions.find("loan", "", data.forms.id[form])) return el("span.tag.decided", "your loan");
  if (!loan) return false;
  const title = `score ${loan.score}`;
  if (!loan.contact) {
    const donor = loan.model < 0 ? "outside the data" : languageOf(loan.model).name;
    return el("span.tag.loan", { title }, `loan from ${donor}?`);
  }
  return el("a.tag.loan", { href: address({ contact: loan.contact.id }), title },
    `loan from ${data.nodes[loan.contact.source].name}?`);
}

function formRemarks(set, { form, row }, view) {
  const isOpen = view.form === data.forms.id[form];
  const href = address({ ...view, form: isOpen ? "" : data.forms.id[form] });
  return [
    el("a.word.reflex", { href, title: "Show its derivation" }, data.forms.spelling[form] || spelled(row)),
    data.forms.concept[form] !== set.concepts[0] && el("span", `‘${conceptOf(form)}’`),
    languageOf(form).isProto && el("span.tag", "the dataset's reconstruction"),
    !row && !data.byConcept && el("span", "no segments"),
    loanTag(form),
  ];
}

function predictionRemarks(predicted) {
  return [
    word(spelled(predicted.segments)), el("span.tag", "predicted"),
    meter(predicted.confidence), el("span", twoPlaces(predicted.confidence)),
    predicted.alternatives && el("span", "or ", word(alternativesOf(predicted, ""))),
  ];
}

/** A prediction has no alignment. With as many sounds as the form above, it takes its columns. */
function predictedCells({ predicted, older }) {
  const sounds = predicted.segments.split(" ").filter((each) => each !== "+");
  const isSound = (cell) => cell !== "-" && cell !== "+";
  if (sounds.length !== older.filter(isSound).length) return [];
  return older.map((cell) => (isSound(cell) ? sounds.shift() : "-"));
}

function alignmentTable(set, head, view) {
  const width = set.rows.reduce((most, row) => Math.max(most, row && row.split(" ").length), 0);
  const stressed = languagesInView(view);
  function render(line) {
    const { node, row, proto, form, predicted, depth, irregular } = line;
    const cells = predicted ? predictedCells(line) : row ? row.split(" ") : [];
    const chances = proto ? proto.bySegment.split(" ") : [];
    const language = predicted?.language ?? (!proto && languageOf(form));
    const name = proto ? data.nodes[node].name : language.name;
    const target = data.nodes[node] && { node: data.nodes[node].id };
    const label = el("th", { title: name }, target ? el("a", { href: address(target), tabIndex: -1 }, name) : name);
    label.style.paddingLeft = `${Math.min(depth, 10) * 11}px`;
    const marked = irregularColumns(cells, line);
    const remarks = proto ? protoRemarks(set, proto)
      : predicted ? predictionRemarks(predicted) : formRemarks(set, line, view);
    const drawn = el(proto ? "tr.proto" : predicted ? "tr.predicted" : "tr",
      label,
      Array.from({ length: width }, (_, at) => (cells[at] === undefined ? el("td.blank")
        : soundCell(cells[at], !"-+".includes(cells[at]) && chances.shift(), marked.get(at)))),
      el("td.remark", remarks.filter(Boolean),
        irregular.map((each) => el("span.unexpected", irregularText(each)))));
    const isOpen = form !== undefined && view.form === data.forms.id[form];
    drawn.classList.toggle("stressed", stressed.has(language) || isOpen);
    return drawn;
  }
  const table = el("table.alignment");
  const more = paged(table, alignmentLines(set, head, view), render);
  // A large set has many columns that only words further down fill.
  function hideEmptyColumns() {
    const rows = [...table.rows].map((row) => [...row.cells]);
    for (let column = 1; column <= width; column++) {
      const empty = rows.every((row) => row[column].matches(".gap:not(.irregular), .blank"));
      for (const row of rows) row[column].hidden = empty;
    }
  }
  hideEmptyColumns();
  more.addEventListener("click", hideEmptyColumns);
  return [wide(table, 1), more, width > 0 && fromTemplate("legend")];
}
