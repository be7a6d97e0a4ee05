// Sorts and searches the table of students.

/** Without accents or capitals, so that "zoe" finds "Zoë". @param {string} text */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** @param {HTMLTableSectionElement} body @param {HTMLInputElement} box @param {Element} count */
function searchable(body, box, count) {
  const rows = [...body.rows].map((row) => ({
    row,
    text: folded(`${row.firstElementChild?.textContent} ${row.lastElementChild?.textContent}`),
  }));
  const search = () => {
    const words = folded(box.value).split(/\s+/);
    for (const { row, text } of rows) {
      row.hidden = !words.every((word) => text.includes(word));
    }
    count.textContent = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}`;
  };
  box.addEventListener("input", search);
  search();
}

/** @param {HTMLTableSectionElement} body @param {HTMLTableCellElement[]} headings */
function sortable(body, headings) {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const rows = [...body.rows];
  for (const heading of headings) {
    heading.querySelector("button")?.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const keyed = rows.map((row) => {
        const cell = row.cells[heading.cellIndex];
        return { row, value: Number(cell.dataset.value ?? 0), text: cell.textContent ?? "" };
      });
      keyed.sort((a, b) => sign * (a.value - b.value || collator.compare(a.text, b.text)));
      body.replaceChildren();
      for (const { row } of keyed) body.append(row);
    });
  }
}

const students = document.querySelector("#students");
const table = students?.querySelector("table");
const box = students?.querySelector("input");
const count = students?.querySelector("output");
if (table?.tHead && box && count) {
  searchable(table.tBodies[0], box, count);
  sortable(table.tBodies[0], [...table.tHead.rows[0].cells]);
}
