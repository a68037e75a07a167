// The reader's decisions: kept in the browser, and saved as the table that --decisions reads.
// Each is [kind, node ID, subject, value].

const decisionKey = ([kind, node, subject, value]) => (
  JSON.stringify(kind.endsWith("law") ? ["law", node, value] : [kind, node, subject]));

const decisions = {
  // By key: the reader's decision, or null for one of the file that was taken back; and what the
  // file said at the time. A change to the file counts over an older one made here.
  changes: new Map(),
  isKept: true,

  load() {
    this.fromFile = new Map((data.decisions ?? []).map((each) => [decisionKey(each), each]));
    try {
      const stored = JSON.parse(localStorage.getItem(data.storageKey)) ?? [];
      this.changes = new Map(stored.filter(([key, { over }]) => (
        !data.decisions || over === this.filed(key))));
    } catch {
      this.isKept = false;
    }
  },
  filed(key) {
    return JSON.stringify(this.fromFile.get(key) ?? null);
  },
  all() {
    const merged = new Map(this.fromFile);
    for (const [key, { decision }] of this.changes) merged.set(key, decision);
    return [...merged.values()].filter(Boolean);
  },
  find(...decision) {
    const key = decisionKey(decision);
    return this.changes.has(key) ? this.changes.get(key).decision : this.fromFile.get(key);
  },
  change(key, decision) {
    if (this.isKept) this.load(); // another tab may have decided since
    this.changes.set(key, { decision, over: this.filed(key) });
    try {
      localStorage.setItem(data.storageKey, JSON.stringify([...this.changes]));
    } catch {
      this.isKept = false;
    }
    redraw();
  },
  make(...decision) {
    this.change(decisionKey(decision), decision);
  },
  undo(decision) {
    this.change(decisionKey(decision), null);
  },
};

/** An empty node in a file of decisions is the root. */
function decisionAt(kind, node, subject) {
  return decisions.find(kind, node.id, subject) ?? (node.parent < 0 && decisions.find(kind, "", subject));
}

const formDecision = (set, node) => decisionAt("form", data.nodes[node], set.id);
const decideForm = (set, { node }, value) => decisions.make(
  "form", formDecision(set, node)?.[1] ?? data.nodes[node].id, set.id, value);
const acceptForm = (set, proto) => decideForm(set, proto, segmentsOf(proto.row));

function saveDecisions() {
  // As in an exported .csv, an apostrophe keeps a spreadsheet from seeing a formula.
  const cell = (text) => `"${text.replace(/^(?='*[-=+@])/, "'").replaceAll('"', '""')}"`;
  const lines = decisions.all().map((each) => each.map(cell).join(","));
  download("decisions.csv", ["\ufeffKind,Node_ID,Subject,Value", ...lines, ""].join("\r\n"), "text/csv");
}

const undoButton = (decision, id = "") => button("Undo", () => decisions.undo(decision), { id });

/** A field whose text, if it fits `pattern`, goes to `decide`. */
function correction({ id, label, value, pattern, title }, action, decide) {
  const field = el("input.word", { id, value, pattern, title, required: true, spellcheck: false });
  function onsubmit(event) {
    event.preventDefault();
    decide(field.value.trim().replace(/^\*/, ""));
  }
  return el("form", { onsubmit }, el("label", `${label} `, field), " ", el("button", action));
}

function formControls(set, proto) {
  const decided = formDecision(set, proto.node);
  const field = {
    id: "correction", label: "or", value: decided ? decided[3] : segmentsOf(proto.row),
    pattern: String.raw`.*[^\s*+\-_#∅Ø].*`, title: "The sounds of the form, with spaces between them",
  };
  return el("div.decide",
    decided
      ? [el("span.tag.decided", "your form"), word(`*${spelled(decided[3])}`), undoButton(decided, "accept")]
      : button("Accept", () => acceptForm(set, proto), { id: "accept" }),
    correction(field, "Correct", (value) => decideForm(set, proto, value)));
}

/** `subject` is a pattern, or the symbol itself. */
function renameControls(node, subject, symbol) {
  // Once a run has followed a renaming, the sound has its new symbol, but the decision its old one.
  const decided = decisionAt("phoneme", node, subject) || decisions.all().find(
    ([kind, at, , value]) => kind === "phoneme" && subject === symbol && value === symbol
      && (at === node.id || (!at && node.parent < 0)));
  const field = {
    id: "symbol", label: `Write ${subject === symbol ? `*${symbol}` : "this pattern"} as`,
    value: decided ? decided[3] : symbol,
    pattern: String.raw`\s*\*?[^\s*+\-_#.\/]+\s*`, title: "One symbol",
  };
  const rename = (value) => decisions.make(...(decided?.slice(0, 3) ?? ["phoneme", node.id, subject]), value);
  return el("div.decide", correction(field, "Rename", rename),
    decided && [el("span.tag.decided", `*${decided[2]} is to be *${decided[3]}`), undoButton(decided)]);
}

function lawControls(law) {
  const rejection = ["not-law", data.nodes[law.node].id, "", law.rule];
  const decided = decisions.find(...rejection);
  if (!law.rule) return false;
  return el("div.decide", decided?.[0] === "not-law"
    ? [el("span.tag.decided", "rejected"), undoButton(decided, "reject")]
    : button("Reject this law", () => decisions.make(...rejection), { id: "reject" }));
}

function loanControls(form) {
  const loan = ["loan", "", data.forms.id[form], ""];
  return !data.markedLoans.has(form) && el("div.decide", decisions.find(...loan)
    ? [el("span.tag.decided", "your loan"), undoButton(loan, "loan")]
    : button("Mark as a loan", () => decisions.make(...loan), { id: "loan" }));
}

function describeDecision([kind, nodeId, subject, value]) {
  const node = data.byId.node.get(nodeId);
  const where = node ? nodeLink(node.index) : nodeId || (kind === "loan" ? "" : "the root");
  const set = kind === "form" && data.byId.set.get(subject);
  if (set) {
    return [kind, where, link({ set: set.id, node: nodeId }, meaningOf(set)), word(`*${spelled(value)}`)];
  }
  const form = kind === "loan" ? data.forms.id.indexOf(subject) : -1;
  return form < 0 ? [kind, where, subject, word(value)]
    : [kind, languageOf(form).name, formLink(form), word(data.forms.spelling[form])];
}

function decisionsView() {
  const pane = detailPane("section.pane.prose");
  function show() {
    const made = decisions.all();
    const open = data.questions.filter(({ set, node }) => (
      !formDecision(set, node) && !protoAt(set, node)?.given));
    pane.replaceChildren(el("div",
      el("h2", "Your decisions"),
      el("p", "Accept or correct a form in its set, mark a loan by its word, rename a sound in the "
        + "correspondences, or reject a law. Then save the file, and give it to reconstruct and to "
        + "report with ", el("code", "--decisions decisions.csv"), "."),
      !decisions.isKept && el("p.warning",
        "This browser does not let the page keep decisions. Save them before you leave."),
      data.hadDecisions && !data.decisions && el("p.warning",
        "This result follows a file of decisions that the report was not given. Unless they are "
        + "listed below, make the report with --decisions, or the saved file will lack them."),
      made.length > 0 ? [
        el("p", button("Save decisions", saveDecisions, { id: "save" })),
        rowTable(["Kind", "Where", "Subject", "Value", ""], made,
          (each) => [...describeDecision(each), undoButton(each)]),
      ] : el("p.muted", "None yet."),
      open.length > 0 && [
        el("h2", "Open questions"),
        el("p", "An answer to those at the top would settle most. ",
          link({ sets: "", order: "questions" }, "Review them one by one"), "."),
        rowTable(["Set", "Our guess", "The doubt"], open, ({ set, node, reason }) => [
          link({ set: set.id, order: "questions" }, meaningOf(set)),
          word(protoAt(set, node)?.form ?? ""), reason,
        ]),
      ]));
  }
  return { panes: [pane], show };
}
