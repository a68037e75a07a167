// An address holds the whole view, with the dataset's IDs: #set=110&node=poly1242&q=fish.
// Its first key names the kind of view.

function address(view) {
  const pairs = Object.entries(view).filter(([, value], at) => at === 0 || (value ?? "") !== "");
  return `#${new URLSearchParams(pairs)}`.replace(/^(#\w+)=(?=&|$)/, "$1");
}

const link = (view, ...children) => el("a", { href: address(view) }, ...children);

function viewAt(hash) {
  const [, kind, number] = hash.match(/^#(set|node|law|contact|at)\/(\d+)$/) ?? [];
  if (!kind) return Object.fromEntries(new URLSearchParams(hash.slice(1)));
  // Reports of version 0.1 counted positions.
  const listed = { set: data.sets, law: data.laws, contact: data.contacts }[kind] ?? data.nodes;
  const id = listed[number]?.id ?? "";
  return kind === "at" ? { sets: "", node: id } : { [kind]: id };
}

/** Change the view. With `replace`, Back skips this step. */
function go(view, replace = false) {
  if (replace) history.replaceState(history.state, "", address(view));
  else history.pushState(null, "", address(view));
  route();
}

/** Mark the links inside `pane` that lead to the thing of this kind and ID, and return the first. */
function choose(pane, kind, id) {
  for (const each of pane.querySelectorAll(".chosen")) each.classList.remove("chosen");
  const links = [...pane.querySelectorAll(`a[href^="#${kind}="]`)]
    .filter((each) => viewAt(each.getAttribute("href"))[kind] === id);
  for (const each of links) each.classList.add("chosen");
  return links[0];
}
