// Which sets a view lists, and in what order.

/** The languages that have `term` as a whole name or ID; failing that, as a part of one. */
function languagesNamed(term) {
  const having = (fits) => data.languages.filter(({ names }) => names.some(fits));
  // A number is a set's ID sooner than a language's.
  if (/^\d*$/.test(term)) return { languages: new Set(), isWhole: false };
  const whole = having((name) => name === term);
  const languages = whole.length ? whole : having((name) => name.includes(term));
  return { languages: new Set(languages), isWhole: whole.length > 0 };
}

/** A name such as "Old Norse" is one term. */
function searchTerms(query = "") {
  const texts = languagesNamed(folded(query)).isWhole ? [query] : query.split(/\s+/);
  return texts.map(folded).filter(Boolean).map((text) => ({ text, ...languagesNamed(text) }));
}

/** The names of the set come first, up to a tab; each word stands between line breaks. */
function searchText(set) {
  return (set.searchText ??= folded([
    "", set.id, ...set.concepts.map((concept) => data.concepts[concept]), "\t",
    ...new Set([
      ...set.protoforms.flatMap(({ form }) => [form, form.slice(1)]),
      ...set.forms.map((form) => data.forms.spelling[form]),
      set.sounds,
    ]), "",
  ].join("\n")));
}

const wordOf = (set, languages) => set.forms.find((form) => languages.has(languageOf(form)));

/** Best is an equal concept or ID, then a language's whole name, a part of a concept, an equal
 * word, and any other part. Infinity is no match. */
function termRank(set, { text, languages, isWhole }) {
  const own = searchText(set);
  const names = own.slice(0, own.indexOf("\t"));
  const hasLanguage = languages.size > 0 && wordOf(set, languages) !== undefined;
  const rank = [
    names.includes(`\n${text}\n`), hasLanguage && isWhole, names.includes(text),
    own.includes(`\n${text}\n`), hasLanguage || own.includes(text),
  ].indexOf(true);
  return rank < 0 ? Infinity : rank;
}

/** Whether a set belongs to a cell of the inventory or of the correspondences. */
function cellFilter(node, { sound, pattern, language, reflex }) {
  if (!node || !sound || !data.protoNodes.has(node.index)) return () => true;
  const { rows } = soundsAt(node);
  const row = rows.find((each) => each.symbol === sound && each.pattern === (pattern ?? ""));
  const leaf = data.byId.node.get(language);
  const examples = pattern && new Set(row?.examples);
  const hasForm = (set) => protoAt(set, node.index);
  const candidates = new Set(complete(data.sets.filter(examples ? ({ index }) => examples.has(index) : hasForm)));
  return (set) => {
    if (!candidates.has(set)) return false;
    const older = protoAt(set, node.index)?.row.split(" ") ?? [];
    const columns = [...older.keys()].filter((at) => soundIn(older[at]) === sound);
    if (!examples && !columns.length) return false;
    return !leaf || set.forms.some((form, member) => {
      if (languageOf(form).node !== leaf.index || isLoan(form)) return false;
      const cells = set.rows[member].split(" ");
      return Boolean(examples) || columns.some((at) => soundIn(cells[at]) === reflex);
    });
  };
}

const collator = new Intl.Collator("en", { numeric: true });
const ORDERS = {
  size: () => 0,
  concept: (a, b) => collator.compare(meaningOf(a.set), meaningOf(b.set)),
  doubt: (a, b) => (a.head?.confidence || 2) - (b.head?.confidence || 2),
  questions: (a, b) => a.set.question.rank - b.set.question.rank,
};

const headOf = (set, node) => (node ? protoAt(set, node.index) : set.protoforms[0]);

function listedSets(view) {
  const node = data.byId.node.get(view.node);
  const terms = searchTerms(view.q);
  const phrase = { text: folded(view.q ?? ""), languages: new Set() };
  const compare = Object.hasOwn(ORDERS, view.order) ? ORDERS[view.order] : ORDERS.size;
  const rank = (set) => Math.min(terms.length > 1 ? termRank(set, phrase) - 5 : Infinity,
    terms.reduce((sum, term) => sum + termRank(set, term), 0));
  return data.sets
    .filter(cellFilter(node, view))
    .filter((set) => view.order !== "questions" || set.question)
    .map((set) => ({ set, head: headOf(set, node), rank: rank(set) }))
    .filter((each) => each.rank < Infinity && (each.head || !node || view.pattern))
    .sort((a, b) => a.rank - b.rank || compare(a, b) || b.set.forms.length - a.set.forms.length);
}

/** The languages that a view is about, whose words stand out. */
function languagesInView(view) {
  const leaf = data.languages[data.byId.node.get(view.language)?.language];
  const named = searchTerms(view.q).filter(({ isWhole }) => isWhole);
  return new Set([...named.flatMap(({ languages }) => [...languages]), ...(leaf ? [leaf] : [])]);
}
