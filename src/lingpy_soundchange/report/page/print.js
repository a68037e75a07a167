// On paper nothing scrolls: every row is shown, and a wide table is cut into blocks of columns.

const PAPER_WIDTH = 860; // pixels within the margins of A4 or letter, at the zoom of report.css
const WIDEST_ON_PAPER = 230; // a wider column wraps

/** A table that scrolls sideways, with `keys` columns that each printed block repeats. */
function wide(table, keys) {
  return el("div.scroll", { keys, tabIndex: 0, role: "region", ariaLabel: "Table" }, table);
}

function columnBlocks(table, keys) {
  const widths = [...table.rows[0].cells].map((cell) => Math.min(cell.offsetWidth, WIDEST_ON_PAPER));
  const fixed = [...widths.keys()].slice(0, keys);
  const room = PAPER_WIDTH - fixed.reduce((sum, at) => sum + widths[at], 0);
  const blocks = [];
  let used = Infinity;
  for (let at = keys; at < widths.length; at++) {
    if (table.rows[0].cells[at].hidden) continue;
    if ((used += widths[at] + 2) > room) [used] = [widths[at], blocks.push([...fixed])];
    blocks.at(-1).push(at);
  }
  return blocks.map((columns, number) => el("table", { className: table.className },
    blocks.length > 1 && el("caption", `Part ${number + 1} of ${blocks.length}`),
    [...table.rows].map((row) => el("tr", { className: row.className },
      columns.map((at) => row.cells[at].cloneNode(true))))));
}

function preparePrint() {
  if (document.querySelector(".printed")) return;
  for (const pane of document.querySelectorAll("main .pane:not(.list)")) showMore(pane);
  for (const holder of document.querySelectorAll("main .scroll")) {
    holder.after(el("div.printed", columnBlocks(holder.firstChild, holder.keys)));
    holder.classList.add("replaced");
  }
}

function endPrint() {
  for (const each of document.querySelectorAll(".printed")) each.remove();
  for (const each of document.querySelectorAll(".replaced")) each.classList.remove("replaced");
}

addEventListener("beforeprint", preparePrint);
addEventListener("afterprint", endPrint);
matchMedia("print").addEventListener("change", ({ matches }) => (
  matches ? preparePrint() : endPrint()));
