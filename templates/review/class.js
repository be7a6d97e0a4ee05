// The pages about the whole class: who is left, who marks what, the deductions and the groups.

import * as actions from "./actions.js";
import { ask, button, count, fill, h, number, points, prose } from "./dom.js";
import { goToNext } from "./panel.js";
import { addressOf, allOf, change, myShare, myWork, newId, rowOf, save, state } from "./store.js";

/** @import { Row } from "./store.js" */
/** @typedef {{title: string, detail: string, members: {id: string, place: [string, number]?}[]}} Group */

/** Kept while the marker visits students. A search looks at everybody. */
const filter = { text: "", which: "share" };

/** @param {string[]} ids */
const links = (ids) =>
  h(
    "p",
    { class: "names" },
    ids.filter(rowOf).map((id) => h("a", { href: addressOf(id) }, rowOf(id).name)),
  );

function chooseShare() {
  const items = state.class.items.map((item) => [item.id, item.title]);
  /** @type {Parameters<typeof ask>[1]} */
  const fields = {
    part: {
      label: "Students",
      help: "Such as 2 of 3, for the second third of the list. Empty for the whole class.",
    },
    item: {
      label: "What you mark",
      value: myShare().item,
      choices: [["", "Everything"], ...items],
    },
  };
  ask("Choose your share", fields, ({ part, item }) => {
    const [which, of] = part.trim() ? part.split(/of|\//i).map(number) : [1, 1];
    if (!(Number.isInteger(which) && Number.isInteger(of) && which >= 1 && which <= of)) {
      throw new Error("write the part like 2 of 3.");
    }
    // The ids are kept, so that latecomers move nobody from one share to another.
    const ids = state.class.students.map((row) => row.id);
    const [start, end] = [which - 1, which].map((edge) => Math.round((ids.length * edge) / of));
    const what = items.find(([id]) => id === item)?.[1] ?? "everything";
    const label = `${what}, for ${of > 1 ? `part ${which} of ${of}` : "the whole class"}`;
    const share = {
      label,
      item: item || undefined,
      students: of > 1 ? ids.slice(start, end) : undefined,
    };
    return save(`your share is ${label}`, change(null, { share: state.class.me }, share));
  });
}

function shares() {
  const all = allOf(null, "share");
  const taken = new Set(all.flatMap((share) => share.value.students ?? []));
  const isSplit = all.length > 0 && all.every((share) => share.value.students);
  const left = isSplit ? state.class.students.filter((row) => !taken.has(row.id)).length : 0;
  return h(
    "div",
    { class: "card" },
    h("h2", {}, "Who marks what"),
    all.map((share) => h("p", {}, h("b", {}, share.id), `: ${share.value.label}`)),
    all.length === 0 &&
      h("p", { class: "muted" }, "Nobody has taken a share, so you are shown the whole class."),
    left > 0 && h("p", { class: "muted" }, `In nobody's share: ${count(left, "student")}.`),
    h("p", {}, button("Choose your share", chooseShare)),
  );
}

/** @param {Row} row */
function needs(row) {
  const titleOf = (/** @type {string} */ id) =>
    state.class.items.find((item) => item.id === id)?.title ?? id;
  if (row.conflict)
    return [
      h("span", { class: "badge bad" }, "conflict"),
      " ",
      ...prose(row.attention.at(-1) ?? ""),
    ];
  const reasons = [
    row.unmarked.length > 0 && `To mark: ${row.unmarked.slice(0, 3).map(titleOf).join(", ")}.`,
    row.attention[0]?.replace(/\. .*/s, "."),
  ];
  const words = reasons.filter(Boolean).join(" ");
  return words ? prose(words) : [h("span", { class: "badge good" }, "done")];
}

function table() {
  const body = h("tbody");
  function update() {
    const { rows: mine, waits } = myWork();
    const chosen = {
      share: mine,
      waiting: mine.filter(waits),
      conflicts: state.class.students.filter((row) => row.conflict),
    }[filter.which];
    const fits = (/** @type {Row} */ row) =>
      `${row.name} ${row.id}`.toLowerCase().includes(filter.text.trim().toLowerCase());
    const rows = ((!filter.text.trim() && chosen) || state.class.students)
      .filter(fits)
      .map((row) =>
        h(
          "tr",
          {},
          h(
            "th",
            { scope: "row" },
            h("a", { href: addressOf(row.id) }, row.name),
            row.name !== row.id && h("small", {}, ` ${row.id}`),
          ),
          h(
            "td",
            { class: "number" },
            row.score === null ? "–" : points(row.score),
            row.provisional && "*",
          ),
          h("td", {}, needs(row)),
          h("td", { class: "muted" }, row.by.join(", ")),
        ),
      );
    fill(body, rows.length ? rows : h("tr", {}, h("td", { class: "muted" }, "Nobody.")));
  }
  const input = () => {
    Object.assign(filter, { text: search.value, which: which.value });
    update();
  };
  const keydown = (/** @type {KeyboardEvent} */ event) =>
    event.key === "Enter" && body.querySelector("a")?.click();
  const search = h("input", {
    id: "search",
    type: "search",
    value: filter.text,
    placeholder: "Find a student  /",
    "aria-label": "Find a student",
    input,
    keydown,
  });
  const labels = {
    share: "Your share",
    waiting: "Left for you",
    conflicts: "Conflicts",
    all: "Everybody",
  };
  const options = Object.entries(labels).map(([value, label]) =>
    h("option", { value, selected: value === filter.which }, label),
  );
  const which = h("select", { "aria-label": "Show", input }, options);
  update();
  const headings = ["Student", "Score", "Needs", "Marked by"].map((label, at) =>
    h("th", { class: at === 1 && "number" }, label),
  );
  return h(
    "section",
    { class: "card" },
    h("p", { class: "buttons" }, search, which),
    h("table", { class: "list students" }, h("thead", {}, h("tr", {}, headings)), body),
  );
}

export function classPage() {
  const { rows, waits } = myWork();
  const left = rows.filter(waits).length;
  const provisional = state.class.students.filter((row) => row.provisional).length;
  const regrades = state.class.students.filter((row) => row.regrade).length;
  const conflicts = state.class.students.filter((row) => row.conflict).length;
  return [
    ...state.class.warnings.map((warning) => h("p", { class: "attention" }, prose(warning))),
    ...state.class.decisions.map((one) => one.conflict && actions.conflictCard(null, one)),
    h(
      "div",
      { class: "halves" },
      h(
        "div",
        { class: "card" },
        h("h1", {}, left ? `${count(left, "student")} left for you` : "Your marking is done"),
        h(
          "p",
          { class: "muted" },
          provisional
            ? `In the whole class, ${count(provisional, "score")} (*) cannot be exported yet.`
            : "No score in the class waits for a person. Exports use these marks.",
        ),
        regrades > 0 &&
          h(
            "p",
            {},
            prose(
              `Run \`gridgrade grade\` again: the fix has changed for ${count(regrades, "student")}.`,
            ),
          ),
        conflicts > 0 &&
          h("p", { class: "error" }, `Markers disagree on ${count(conflicts, "student")}.`),
        left > 0 &&
          h(
            "p",
            {},
            h(
              "button",
              { class: "primary", click: () => goToNext() },
              "Mark the next",
              h("kbd", {}, "n"),
            ),
          ),
      ),
      shares(),
    ),
    table(),
  ];
}

export function deductionsPage() {
  const cards = allOf(null, "deduction").map((one, at) => {
    if (one.conflict) return actions.conflictCard(null, one);
    const users = actions.usersOf(one.id).map((row) => row.id);
    const remove = () =>
      save(`“${one.value.text}” removed for everybody`, change(null, one.key, null));
    return h(
      "section",
      { class: "card" },
      h(
        "p",
        { class: "buttons" },
        h(
          "span",
          {},
          h("kbd", {}, at + 1),
          " ",
          h("b", {}, actions.costOf(one.value)),
          ` ${one.value.text} `,
          h("small", {}, `by ${one.by}`),
        ),
        button("Edit", () => actions.editDeduction(one.id)),
        button("Remove", remove),
      ),
      h(
        "details",
        {},
        h("summary", {}, `Given to ${count(users.length, "student")}`),
        links(users),
      ),
    );
  });
  return [
    h("h1", {}, "Deductions"),
    h(
      "p",
      { class: "muted" },
      "Write one once and give it to any student with d. A change to it here changes it for everybody who has it.",
    ),
    h(
      "p",
      {},
      button("New deduction", () =>
        actions.writeDeduction("New deduction", { points: 1, item: actions.likelyItem() }),
      ),
    ),
    ...cards,
  ];
}

/** One comment, at each student's own line where the grader knows it. @param {Group} group */
function commentOnce({ members }) {
  const uses = (/** @type {string} */ deduction) =>
    members.map(({ id, place }) => ({
      student: id,
      key: { remark: newId() },
      value: { deduction, file: place?.[0], line: place?.[1] },
      version: rowOf(id).version,
      replaces: [],
    }));
  actions.writeDeduction(`Comment to ${count(members.length, "student")}`, {}, uses);
}

/** @param {{alike: Group[], identical: string[][]}} groups */
export function groupsPage({ alike, identical }) {
  const card = (/** @type {Group} */ group) => {
    const ids = group.members.map((member) => member.id).filter(rowOf);
    const rows = ids.map(rowOf);
    const given = allOf(null, "deduction").filter((one) =>
      rows.every((row) => row.deductions.includes(one.id)),
    );
    return h(
      "section",
      { class: "card" },
      h(
        "div",
        { class: "buttons" },
        h("h2", {}, group.title),
        button(`Comment to all ${ids.length}`, () => commentOnce(group)),
      ),
      h("p", { class: "muted" }, prose(group.detail)),
      links(ids),
      given.map((one) =>
        h(
          "div",
          { class: "note person" },
          h("p", {}, h("b", {}, actions.costOf(one.value)), ` ${one.value.text}`),
          button("Edit", () => actions.editDeduction(one.id)),
        ),
      ),
    );
  };
  return [
    h("h1", {}, "Programs that fail in the same way"),
    alike.length === 0 && h("p", { class: "muted" }, "No two do."),
    ...alike.map(card),
    h("h1", {}, "The same code"),
    h(
      "p",
      { class: "muted" },
      identical.length
        ? "The programs in each set differ only in comments, spacing and names. That alone shows nothing: short programs, starter code and group work all lead to it. Students do not see this list. "
        : "No two programs differ only in comments, spacing and names. ",
      prose("For a deeper comparison, `gridgrade export sources` feeds a plagiarism tool."),
    ),
    ...identical.map((ids) => h("section", { class: "card identical" }, links(ids))),
  ];
}
