// Contacts on the tree and on the map, and the loanwords of one contact.

function contactTitle({ source, target, kind }) {
  const sign = { undirected: "—", bidirected: "↔" }[kind] ?? "→";
  return `${data.nodes[source].name} ${sign} ${data.nodes[target].name}`;
}

function contactTable(contacts) {
  return rowTable(["Contact", "Weight", "Support", "Loans"], contacts, (contact) => [
    link({ contact: contact.id }, contactTitle(contact)),
    contact.weight.toFixed(3), contact.support, contact.loans.length || "",
  ]);
}

function loanTable(loans) {
  const written = (form) => (form < 0 ? muted("outside the data")
    : [word(data.forms.spelling[form]), el("small.muted", ` ${languageOf(form).name}`)]);
  return rowTable(["Concept", "Donor", "Loanword", "Score"], loans, ({ form, model, score }) => [
    formLink(form), written(model), written(form), score,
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
        link({ set: set.id }, meaningOf(set)),
        ...forms.map((form) => word(data.forms.spelling[form])),
      ]),
  ];
}

function contactDetail(contact, view) {
  const closeUp = part(`contact-${contact.index}`);
  return [
    el("p", link({ contacts: "", q: view.q }, "‹ All contacts")),
    el("h2", contactTitle(contact)),
    el("p.facts",
      el("span", `weight ${contact.weight.toFixed(3)}`),
      contact.support && el("span", `support ${contact.support}`),
      contact.direction_support && el("span", `direction ${contact.direction_support}`)),
    closeUp && figure(closeUp),
    contact.loans.length > 0
      ? [el("h3", counted(contact.loans.length, "loanword")), loanTable(contact.loans)]
      : sharedSetTable(contact),
  ];
}

function contactOverview(contacts, languages) {
  const unlinked = data.loans.filter(({ form, contact }) => (
    !contact && (!languages || languages.has(languageOf(form)))));
  return [
    contacts.length > 0
      ? [el("p.muted", "Choose an arrow or a row for its words."), contactTable(contacts)]
      : el("p.muted", "No contact was found."),
    unlinked.length > 0 && [el("h3", "Loans that no contact accounts for"), loanTable(unlinked)],
  ];
}

function zoomable(drawn) {
  const svg = drawn.querySelector("svg");
  const frame = svg.parentNode;
  let zoom = 1;
  function scale(factor) {
    const middle = [frame.scrollLeft + frame.clientWidth / 2, frame.scrollTop + frame.clientHeight / 2];
    const before = svg.clientWidth;
    zoom = Math.max(1, Math.min(zoom * factor, 8));
    frame.classList.toggle("zoomed", zoom > 1);
    svg.style.width = zoom > 1 ? `${zoom * svg.width.baseVal.value}px` : "";
    const [x, y] = middle.map((at) => (at * svg.clientWidth) / before);
    frame.scrollTo(x - frame.clientWidth / 2, y - frame.clientHeight / 2);
  }
  drawn.firstChild.append(" ", button("Zoom in", () => scale(1.6)), " ", button("Zoom out", () => scale(1 / 1.6)));
  return drawn;
}

function contactsView() {
  const filter = el("input", { id: "filter", type: "search", placeholder: "Only contacts of…", ariaLabel: "Filter" });
  filter.oninput = () => go({ contacts: "", q: filter.value }, true);
  const pane = el("section.pane", data.hasFlow && filter,
    data.contactFigures.map((each) => zoomable(figure(each))));
  const detail = detailPane("section.pane.side");
  function show(view) {
    const contact = data.byId.contact.get(view.contact);
    const query = folded(view.q ?? "");
    const { languages, isWhole } = languagesNamed(query);
    const fits = ({ name, language }) => languages.has(data.languages[language])
      || (!isWhole && folded(name).includes(query));
    const listed = data.contacts.filter(({ source, target }) => fits(data.nodes[source]) || fits(data.nodes[target]));
    const ids = new Set(listed.map(({ id }) => id));
    if (filter.value !== (view.q ?? "")) filter.value = view.q ?? "";
    for (const arrow of pane.querySelectorAll('a[href^="#contact="]')) {
      arrow.style.display = ids.has(viewAt(arrow.getAttribute("href")).contact) ? "" : "none";
    }
    const mark = choose(pane, "contact", view.contact);
    pane.classList.toggle("focused", Boolean(mark));
    if (!pane.contains(document.activeElement)) mark?.scrollIntoView({ block: "nearest", inline: "nearest" });
    detail.replaceChildren(el("div",
      contact ? contactDetail(contact, view) : contactOverview(listed, query && languages),
      fromTemplate("contact-terms")));
    detail.scrollTop = 0;
  }
  return { panes: [pane, ...(data.hasFlow ? [detail] : [])], show };
}
