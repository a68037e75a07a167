// Building blocks. Text from the dataset enters the page only as text nodes.

const PAGE_SIZE = 200;
const DOUBTFUL_BELOW = 0.7;

/** el("td.sound", {title: "…"}, ...children). Children that are false or null are skipped. */
function el(spec, ...children) {
  const [name, ...classes] = spec.split(".");
  const node = document.createElement(name);
  if (classes.length) node.className = classes.join(" ");
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  node.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

const word = (text) => el("span.word", text);
const muted = (...children) => el("span.muted", ...children);
const option = (text, value) => el("option", { value }, text);
const button = (text, onclick, more = {}) => el("button", { type: "button", onclick, ...more }, text);
const detailPane = (spec) => el(spec, { id: "detail", tabIndex: -1 });
const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const counted = (count, name) => `${count.toLocaleString("en")} ${name}${count === 1 ? "" : "s"}`;
const twoPlaces = (number) => Number(number).toFixed(2);

function meter(share) {
  const bar = el("span", { style: `width: ${Math.round(100 * share)}%` });
  const spec = share < DOUBTFUL_BELOW ? "span.meter.low" : "span.meter";
  return el(spec, { title: `confidence ${share}` }, bar);
}

/** Fill `container` a page at a time. Returns the button for the next page. */
function paged(container, items, render) {
  let shown = 0;
  const next = el("button.more", { type: "button", onclick: more });
  function more() {
    container.append(...items.slice(shown, (shown += PAGE_SIZE)).map(render));
    next.hidden = shown >= items.length;
    next.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
  }
  more();
  return next;
}

/** Show further pages inside `pane` until there are none, or `isEnough`. */
function showMore(pane, isEnough = () => false) {
  for (const next of pane.querySelectorAll("button.more")) {
    while (!next.hidden && !isEnough()) next.click();
  }
}

function rowTable(headings, items, cells) {
  const table = el("table.rows", el("tr", headings.map((heading) => el("th", heading))));
  const row = (item) => el("tr", cells(item).map((cell) => el("td", [cell])));
  return [table, paged(table, items, row)];
}

function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** `saved` gives what the button writes, where the drawing shows only a part. */
function figure({ name, caption, svg }, saved = () => svg) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const save = button("Save as SVG", () => withParts(() => download(`${name}.svg`, saved(), "image/svg+xml")));
  return el("figure", el("figcaption", caption, " ", save), el("div.drawing", drawing));
}

/** For searching: neither case, diacritics nor spaces count. */
const folded = (text) => text.normalize("NFD").replace(/[\p{M} ]/gu, "").toLowerCase();
