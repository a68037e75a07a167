// Building blocks. Text from the dataset enters the page only as text nodes.

const PAGE_SIZE = 200;

/** el("td.sound", {title: "…"}, ...children). Children that are false or null are skipped. */
function el(spec, ...children) {
  const [name, ...classes] = spec.split(".");
  const node = document.createElement(name);
  if (classes.length) node.className = classes.join(" ");
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  node.append(...children.flat().filter((child) => child !== false && child != null));
  return node;
}

const link = (view, index, ...children) => el("a", { href: `#${view}/${index}` }, ...children);
const word = (text) => el("span.word", text);
const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const counted = (count, name) => `${count.toLocaleString("en")} ${name}${count === 1 ? "" : "s"}`;

function meter(share) {
  const bar = el("span", { style: `width: ${Math.round(100 * share)}%` });
  return el(share < 0.7 ? "span.meter.low" : "span.meter", { title: `confidence ${share}` }, bar);
}

/** Fill `container` a page at a time. Returns the button for the next page. */
function paged(container, items, render) {
  let shown = 0;
  const button = el("button", { onclick: more });
  function more() {
    container.append(...items.slice(shown, (shown += PAGE_SIZE)).map(render));
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
  }
  more();
  return button;
}

function rowTable(headings, items, cells) {
  const table = el("table.rows", el("tr", headings.map((heading) => el("th", heading))));
  const row = (item) => el("tr", cells(item).map((cell) => el("td", cell)));
  return [table, paged(table, items, row)];
}

function figure({ name, caption, svg }) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  function save() {
    const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    el("a", { href, download: `${name}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
  const button = el("button", { onclick: save }, "Save as SVG");
  return el("figure", el("figcaption", caption, " ", button), drawing);
}

/** Mark the links inside `pane` that lead to `target`, and return the first. */
function choose(pane, target) {
  for (const each of pane.querySelectorAll(".chosen")) each.classList.remove("chosen");
  const links = pane.querySelectorAll(`a[href="${target}"]`);
  for (const each of links) each.classList.add("chosen");
  return links[0];
}

/** For searching: neither case, diacritics nor spaces count. */
const folded = (text) => text.normalize("NFD").replace(/[\p{M} ]/gu, "").toLowerCase();
