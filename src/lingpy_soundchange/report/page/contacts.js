// Contacts on the tree and on the map, and the loanwords of one contact.

function contactTitle({ source, target, kind }) {
  const sign = { undirected: "—", bidirected: "↔" }[kind] ?? "→";
  return `${data.nodes[source].name} ${sign} ${data.nodes[target].name}`;
}

function contactTable(contacts) {
  return rowTable(["Contact", "Weight", "Support", "Loans"], contacts, (contact) => [
    link("contact", contact.index, contactTitle(contact)),
    contact.weight.toFixed(3), contact.support, contact.loans.length || "",
  ]);
}

function loanTable(contact) {
  const spelled = (form, node) => form >= 0 && [
    word(data.forms.spelling[form]),
    languageOf(form).node !== node && el("small.muted", ` ${languageOf(form).name}`),
  ];
  return rowTable(["Concept", "Donor", "Loanword", "Score"], contact.loans, ([form, model, score]) => [
    data.setOfForm[form] >= 0 ? link("set", data.setOfForm[form], conceptOf(form)) : conceptOf(form),
    spelled(model, contact.source), spelled(form, contact.target), score,
  ]);
}

/** For a method that names no loanwords: the sets that both sides have. */
function sharedSetTable({ source, target }) {
  const wordIn = (set, node) => set.forms.find((form) => isBelow(languageOf(form).node, node));
  const shared = data.sets
    .map((set) => [set, wordIn(set, source), wordIn(set, target)])
    .filter((cells) => !cells.includes(undefined))
    .sort(([a], [b]) => a.forms.length - b.forms.length);
  return [
    el("p.muted", "No single loanwords are named for this link. These are the sets that both sides "
      + "have, the least widespread first."),
    ...rowTable(["Set", data.nodes[source].name, data.nodes[target].name], shared,
      ([set, ...forms]) => [
        link("set", set.index, meaningOf(set)),
        ...forms.map((form) => word(data.forms.spelling[form])),
      ]),
  ];
}

function contactDetail(contact) {
  return [
    el("p", el("a", { href: "#contacts" }, "‹ All contacts")),
    el("h2", contactTitle(contact)),
    el("p.facts",
      el("span", `weight ${contact.weight.toFixed(3)}`),
      contact.support && el("span", `support ${contact.support}`),
      contact.direction_support && el("span", `direction ${contact.direction_support}`)),
    contact.loans.length > 0
      ? [el("h3", counted(contact.loans.length, "loanword")), ...loanTable(contact)]
      : sharedSetTable(contact),
  ].flat();
}

function contactsView() {
  const pane = el("section.pane", data.contactFigures.map(figure));
  const detail = el("section.pane.side", { id: "detail" });
  function show(kind, index) {
    const contact = kind === "contact" && data.contacts[index];
    pane.classList.toggle("focused", Boolean(choose(pane, `#contact/${index}`)));
    const overview = () => (data.contacts.length
      ? [el("p.muted", "Choose an arrow or a row for its words."), ...contactTable(data.contacts)]
      : [el("p.muted", "No contact was found.")]);
    detail.replaceChildren(el("div", contact ? contactDetail(contact) : overview()));
    detail.scrollTop = 0;
  }
  return { panes: [pane, ...(data.hasFlow ? [detail] : [])], show };
}
