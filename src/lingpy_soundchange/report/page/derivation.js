// One reflex, from the oldest form of its set, branch by branch and law by law.

function formLink(form) {
  const set = data.sets[data.setOfForm[form]];
  return set ? link({ set: set.id, form: data.forms.id[form] }, conceptOf(form)) : conceptOf(form);
}

/** Each line is a node, a word, and how that came about. */
function branchLines(set, node, form, real) {
  const steps = set.steps.filter(({ law }) => law.node === node);
  const star = node === languageOf(form).node ? "" : "*";
  const lines = steps.map(({ law, after }) => [node, `> ${after || NOTHING}`, lawLink(law, law.wording)]);
  // A result of version 0.1 has laws without rules, so the words between them are unknown.
  const unordered = set.laws.filter(({ law, regular }) => regular && law.node === node && !law.rule
    && !law.sporadic);
  const remarks = [
    ...unordered.map(({ law }) => lawLink(law)),
    ...irregularAt(set, node, form).map((each) => el(
      each.kind === "morphology" ? "span.muted" : "span.unexpected",
      irregularText(each), " (", each.law ? ["against ", lawLink(each.law)] : each.kind, ")")),
  ];
  if (real && (remarks.length || !star)) {
    const sign = irregularAt(set, node, form).length ? "≠" : unordered.length ? ">" : "=";
    lines.push([node, `${sign} ${star}${spelled(real)}`, remarks.flatMap((each) => ["; ", each]).slice(1)]);
  }
  return lines;
}

function derivationLines(set, member) {
  const form = set.forms[member];
  const path = [];
  for (let node = languageOf(form).node; node >= 0; node = data.nodes[node].parent) path.unshift(node);
  const start = path.findIndex((node) => protoAt(set, node));
  if (start < 0 || start === path.length - 1) return [];
  return [
    [path[start], protoAt(set, path[start]).form, ""],
    ...path.slice(start + 1).flatMap((node) => branchLines(set, node, form,
      node === path.at(-1) ? set.rows[member] : protoAt(set, node)?.row)),
  ];
}

function derivation(set, view) {
  const member = set.forms.findIndex((form) => data.forms.id[form] === view.form);
  if (member < 0) return false;
  const form = set.forms[member];
  const lines = set.rows[member] && !isLoan(form) ? derivationLines(set, member) : [];
  const why = isLoan(form) ? "A loan does not descend from the proto-form."
    : set.rows[member] ? "No proto-form stands above this word." : "This word has no segments.";
  return el("section.derivation", { id: "derivation", tabIndex: -1 },
    el("p", el("b", `${languageOf(form).name} `), word(data.forms.spelling[form]),
      ` ‘${conceptOf(form)}’ `, el("a.close", { href: address({ ...view, form: "" }) }, "Close")),
    lines.length > 0
      ? rowTable(["Branch to", "Form", "By"], lines, ([node, text, cause]) => [nodeLink(node), word(text), cause])
      : el("p.muted", why),
    set.protoforms.length > 0 && loanControls(form));
}
