// One cognate set in full.

function viewSwitch(view, key, [on, off], text) {
  const box = el("input", { type: "checkbox", id: key, checked: (view[key] ?? "") === on });
  box.onchange = () => go({ ...view, [key]: box.checked ? on : off }, true);
  return el("label", box, ` ${text} `);
}

function setFacts(set, head) {
  const languages = new Set(set.forms.map((form) => data.forms.language[form]));
  const guessed = head && !head.given;
  return el("p.facts", [
    head && el("span", nodeLink(head.node)),
    head?.given && el("span.tag.decided", "given"),
    guessed && head.confidence && el("span", meter(head.confidence), ` confidence ${twoPlaces(head.confidence)}`),
    guessed && head.alternatives && el("span", "alternatives: ", word(alternativesOf(head))),
    muted(!data.byConcept && `set ${set.id}: `,
      `${counted(set.forms.length, "word")} in ${counted(languages.size, "language")}`),
    set.alignedHere && set.forms.length > 1 && set.rows.some(Boolean) && muted("aligned for this report"),
  ].filter(Boolean));
}

/** In a large set, the words of the language that was asked for may be far down. */
function wordsInView(set, view) {
  const languages = languagesInView(view);
  const forms = set.forms.filter((form) => languages.has(languageOf(form)));
  return forms.length > 0 && el("p.facts", forms.map((form) => el("span", `${languageOf(form).name} `,
    link({ ...view, form: data.forms.id[form] }, word(data.forms.spelling[form])))));
}

function setDetail(set, view) {
  const node = data.byId.node.get(view.node);
  const head = headOf(set, node) ?? set.protoforms[0];
  const meanings = set.concepts.slice(0, 4).map((concept) => data.concepts[concept]).join(", ");
  const laws = set.laws.toSorted((a, b) => a.regular - b.regular);
  return el("div",
    el("h2", head && `${head.form} `, el("small", `‘${meanings}${set.concepts.length > 4 ? ", …" : ""}’`)),
    setFacts(set, head),
    wordsInView(set, view),
    node && head && head.node !== node.index && el("p.muted", `This set has no form at ${node.name}.`),
    set.question && head?.node === set.question.node && !head.given
      && el("p.question", `Open question: ${set.question.reason}.`),
    head && formControls(set, head),
    set.protoforms.length > 1 && viewSwitch(view, "ancestors", ["all", ""], "also ancestors that keep the form"),
    set.predicted.length > 0 && viewSwitch(view, "predicted", ["", "no"], "predicted words"),
    derivation(set, view),
    alignmentTable(set, head, view),
    laws.length > 0 && [
      el("h3", "Sound laws at work in this set"),
      rowTable(["Branch to", "Law", ""], laws, ({ law, regular }) => [
        nodeLink(law.node), lawLink(law),
        regular ? !law.sporadic && "regular" : el("span.tag.loan", "exception"),
      ]),
    ]);
}
