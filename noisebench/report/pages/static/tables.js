"use strict";

// Sorting, folding and arrow keys for every table.
{
  const FOLDED_ROWS = 8; // report.css hides the rest
  const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const collator = new Intl.Collator(undefined, { numeric: true });

  function sortBy(heading) {
    const body = heading.closest("table").tBodies[0];
    const column = heading.cellIndex;
    const isText = body.rows[0].cells[column].matches("th, .words");
    const startsLow = isText || heading.textContent === "rank";
    const ascending = heading.ariaSort ? heading.ariaSort === "descending" : startsLow;
    const keyed = Array.from(body.rows, (row) => {
      const text = row.cells[column].textContent;
      const key = isText ? text : parseFloat(text.replaceAll(",", ""));
      return { row, key, isBlank: isText ? !text : Number.isNaN(key) };
    });
    const order = (a, b) => (isText ? collator.compare(a, b) : a - b) * (ascending ? 1 : -1);
    keyed.sort((a, b) => (a.isBlank || b.isBlank ? a.isBlank - b.isBlank : order(a.key, b.key)));
    body.append(...keyed.map(({ row }) => row));
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
  }

  function moveFocus(event) {
    const table = event.currentTarget;
    const cell = event.target.closest("td, th");
    if (!MOVES[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    const [down, right] = MOVES[event.key];
    let [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
    for (let next; (next = table.rows[(row += down)]?.cells[(column += right)]); ) {
      const target = next.querySelector("a, button");
      if (target) {
        event.preventDefault();
        target.focus();
        return;
      }
    }
  }

  function fold(figure, rows) {
    const button = Object.assign(document.createElement("button"), { className: "unfold" });
    const toggle = () => {
      const folded = figure.classList.toggle("folded");
      button.textContent = folded ? `Show all ${rows} rows` : "Show fewer";
      button.ariaExpanded = String(!folded);
    };
    button.addEventListener("click", toggle);
    figure.querySelector(".scroller").after(button);
    toggle();
  }

  for (const figure of document.querySelectorAll(".grid")) {
    const table = figure.querySelector("table");
    const rows = table.tBodies[0].rows.length;
    table.tHead.addEventListener("click", ({ target }) => {
      if (target.closest("th")) sortBy(target.closest("th"));
    });
    table.addEventListener("keydown", moveFocus);
    // Tab passes the headings and leaves; the arrow keys go down to the cells' many links.
    for (const link of table.querySelectorAll("a")) link.tabIndex = -1;
    table.parentElement.removeAttribute("tabindex");
    if (figure.matches(".long") && rows > FOLDED_ROWS + 2) fold(figure, rows);
  }
}
