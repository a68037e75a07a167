// The data that report/content.py writes, with names for the cells and the links back.

let data;

async function loadData() {
  const holder = document.getElementById("data");
  let text = holder.textContent;
  if (holder.type === "application/gzip") {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    text = await new Response(stream).text();
  }
  data = JSON.parse(text);
  const [spelling, language, concept] = data.forms;
  data.forms = { spelling, language, concept };
  data.colours = new Map(data.colours);
  data.markedLoans = new Set(data.markedLoans);
  data.branchFigures = new Map(data.branchFigures);
  data.languages = data.languages.map(([name, isProto]) => ({ name, isProto, node: -1 }));
  data.nodes = data.nodes.map(([id, name, parent, end, language, part], index) => {
    if (language >= 0) data.languages[language].node = index;
    return { index, id, name, parent, end, language, part, laws: [] };
  });
  data.sets = data.sets.map(([id, concepts, forms, rows, protoforms, alignedHere], index) => ({
    index, id, concepts, forms, rows, alignedHere, laws: [],
    protoforms: protoforms.map(
      ([node, form, row, confidence, bySegment, alternatives, projected]) => (
        { node, form, row, confidence, bySegment, alternatives, projected })),
  }));
  data.setOfForm = new Int32Array(spelling.length).fill(-1);
  for (const set of data.sets) for (const form of set.forms) data.setOfForm[form] = set.index;
  data.laws.forEach((law, index) => {
    law.index = index;
    law.text = `${law.source} > ${law.target}${law.context && ` / ${law.context}`}`;
    data.nodes[law.node].laws.push(law);
    for (const set of new Set(law.examples)) data.sets[set].laws.push({ law, regular: true });
    for (const [set] of law.exceptions) data.sets[set].laws.push({ law, regular: false });
  });
  data.contactOfForm = new Map();
  data.contacts.forEach((contact, index) => {
    contact.index = index;
    for (const [form] of contact.loans) data.contactOfForm.set(form, contact);
  });
}

const languageOf = (form) => data.languages[data.forms.language[form]];
const conceptOf = (form) => data.concepts[data.forms.concept[form]];
const meaningOf = (set) => data.concepts[set.concepts[0]];
const nodeLink = (node) => link("node", node, data.nodes[node].name);
const isBelow = (node, top) => node >= top && node < data.nodes[top].end;
const alternativesOf = (proto) => proto.alternatives.split("; ").filter(Boolean)
  .map((each) => `*${each.replaceAll(" ", "")}`).join(", ");
