// The data that report/content.py writes, with names for the cells and the links back.

const NOTHING = "∅";
let data;

const byId = (items) => new Map(items.map((item) => [item.id, item]));

async function loadData() {
  data = await withParts(() => part("main"));
  const [id, spelling, language, concept] = data.forms;
  data.forms = { id, spelling, language, concept };
  data.colours = new Map(data.colours);
  for (const key of ["markedLoans", "decidedLoans", "protoNodes"]) data[key] = new Set(data[key]);
  data.languages = data.languages.map(([id, name, names, isProto, hasSegments], index) => (
    { index, id, name, names: names.map(folded), isProto, hasSegments, node: -1 }));
  data.nodes = data.nodes.map(([id, name, parent, end, language, part, support], index) => {
    if (language >= 0) data.languages[language].node = index;
    return { index, id, name, parent, end, language, part, support, laws: [] };
  });
  data.sets = data.sets.map(([id, concepts, forms, sounds, protoforms], index) => ({
    index, id, concepts, forms, sounds, laws: [],
    protoforms: protoforms.map(([node, form, confidence, given]) => (
      { node, form, confidence, given: Boolean(given) })),
  }));
  data.contacts.forEach((contact, index) => Object.assign(contact, { index }));
  data.setOfForm = new Int32Array(spelling.length).fill(-1);
  for (const set of data.sets) for (const form of set.forms) data.setOfForm[form] = set.index;
  for (const law of data.laws) {
    data.nodes[law.node].laws.push(law);
    for (const set of new Set(law.examples)) data.sets[set].laws.push({ law, regular: true });
    for (const [set] of law.exceptions) data.sets[set].laws.push({ law, regular: false });
  }
  data.questions = data.questions.map(([set, node, reason], rank) => (
    data.sets[set].question = { set: data.sets[set], node, reason, rank }));
  data.byId = {
    set: byId(data.sets), node: byId(data.nodes), law: byId(data.laws),
    contact: byId(data.contacts), language: byId(data.languages),
  };
  data.loans = data.loans.map(([form, model, score, contact]) => (
    { form, model, score, contact: data.byId.contact.get(contact) }));
  for (const loan of data.loans) loan.contact?.loans.push(loan);
  data.loanOfForm = new Map(data.loans.toReversed().map((loan) => [loan.form, loan]));
}

/** Give each of the sets its alignment, its irregularities, the steps of its laws and its predicted
 * words. Until then it has only what the list shows. */
function complete(sets) {
  const partOf = (set) => `sets-${Math.floor(set.index / data.setsPerPart)}`;
  const lacking = sets.filter((set) => !set.rows);
  needParts([...new Set(lacking.map(partOf))]);
  for (const set of lacking) {
    const [rows, protoforms, alignedHere, irregular, steps, predicted] = (
      part(partOf(set))[set.index % data.setsPerPart]);
    protoforms.forEach(([row, bySegment, alternatives, projected], at) => (
      Object.assign(set.protoforms[at], { row, bySegment, alternatives, projected })));
    Object.assign(set, {
      rows, alignedHere,
      irregular: irregular.map(([node, form, law, expected, found, kind]) => (
        { node, form, law: data.byId.law.get(law), expected, found, kind })),
      steps: steps.map(([law, after]) => ({ law: data.byId.law.get(law), after })),
      predicted: predicted.map(([language, segments, confidence, alternatives]) => (
        { language: data.languages[language], segments, confidence, alternatives })),
    });
  }
  return sets;
}

/** The inventory of a node, and its table of correspondences. */
function soundsAt(node) {
  const [sounds, charts, leaves, rows] = part(`sounds-${node.index}`);
  return {
    sounds: new Map(sounds.map(([symbol, count, confidence, alternatives]) => (
      [symbol, { symbol, count, confidence, alternatives }]))),
    charts,
    leaves: leaves.map((leaf) => data.nodes[leaf]),
    rows: rows.map(([pattern, symbol, context, count, cells, examples, home]) => (
      { pattern, symbol, context, count, cells, examples, home: data.nodes[home] })),
  };
}

const languageOf = (form) => data.languages[data.forms.language[form]];
const conceptOf = (form) => data.concepts[data.forms.concept[form]];
const meaningOf = (set) => data.concepts[set.concepts[0]];
const protoAt = (set, node) => set.protoforms.find((each) => each.node === node);
const nodeLink = (node) => link({ node: data.nodes[node].id }, data.nodes[node].name);
const lawLink = (law, text = law.text) => link({ law: law.id }, word(text));
const isBelow = (node, top) => node >= top && node < data.nodes[top].end;
const isLoan = (form) => data.markedLoans.has(form) || data.decidedLoans.has(form);
const soundIn = (cell) => (cell === "-" ? NOTHING : cell?.split("/").at(-1).replaceAll(".", " "));
const segmentsOf = (row) => row.split(" ").filter((cell) => cell !== "-").join(" ");
const spelled = (row) => row.split(" ").map((cell) => (cell === "+" ? "-" : soundIn(cell)))
  .join("").replace(/[∅ ]/g, "");
const alternativesOf = ({ alternatives }, star = "*") => alternatives.split("; ").filter(Boolean)
  .map((each) => star + spelled(each)).join(", ");

/** The irregularities on the branch to `node`; on the branch to a language, those of `form`. */
const irregularAt = (set, node, form) => set.irregular
  .filter((each) => each.node === node && (each.form < 0 || each.form === form));
