// What a marker can do, each with the dialog that it needs.

import { ask, button, count, dialog, diff, fill, h, number, points, show, signed } from "./dom.js";
import {
  addressOf,
  allOf,
  change,
  decision,
  go,
  myShare,
  newId,
  rowOf,
  save,
  send,
  standing,
  state,
} from "./store.js";

/** @import { Change, Check, Decision, Key, Student } from "./store.js" */
/** @typedef {{file: string, line: number}?} Line */
/** @typedef {{text: string, points: number, item?: string?}} Deduction */

/** @param {Student} student */
const nameOf = (student) => rowOf(student.id).name;

/** @param {Line} line */
const where = (line) => (line ? ` at ${line.file}, line ${line.line}` : "");

/** @param {Student} student @param {{id: string, title: string}} check @param {number?} value */
export const setPoints = (student, { id, title }, value) =>
  save(
    `${title} ${value === null ? "cleared" : points(value)} for ${nameOf(student)}`,
    change(student, { points: id }, value),
  );

/** @param {Student} student @param {Check} check */
export function overrule(student, check) {
  const value = points(standing(student, { points: check.id }) ?? check.max);
  const field = {
    label: `Points, of ${points(check.max)}`,
    value,
    help: "Empty it to go back to the grader's.",
  };
  ask(`Points for ${check.id}`, { typed: field }, ({ typed }) =>
    setPoints(student, { id: check.id, title: check.id }, typed.trim() ? number(typed) : null),
  );
}

/** Adds a comment, or changes the one with this id. @param {Student} student @param {Line} line */
export function comment(student, line, id = newId()) {
  const old = standing(student, { remark: id });
  const text = {
    label: "The student will read this",
    rows: 3,
    value: old?.text,
    help: "Shift+Enter starts a new line.",
  };
  ask(`Comment${where(line)}`, { text }, ({ text }) =>
    save(`a comment for ${nameOf(student)}`, change(student, { remark: id }, { text, ...line })),
  );
}

/** @param {Student} student */
export function adjust(student, id = newId()) {
  const old = standing(student, { remark: id });
  const amount = {
    label: "Points",
    value: old && points(old.points),
    help: "Such as -5, or 2 for a bonus. It counts after any late penalty.",
  };
  const text = { label: "Reason, for the student", rows: 2, value: old?.text };
  ask("Adjust the score", { amount, text }, ({ amount, text }) => {
    const value = { text, points: number(amount) };
    return save(
      `${signed(value.points)} for ${nameOf(student)}`,
      change(student, { remark: id }, value),
    );
  });
}

/** @param {Student} student @param {Key} key @param {string} what */
export const withdraw = (student, key, what) =>
  save(`${what} removed for ${nameOf(student)}`, change(student, key, null));

/** What a new deduction probably comes off: the marker's own item, or what the last one did. */
export function likelyItem() {
  const { items } = state.class;
  const last = allOf(null, "deduction").at(-1)?.value.item;
  return myShare().item ?? last ?? (items.length === 1 ? items[0].id : null);
}

/** @param {Deduction} deduction */
export function costOf({ points: cost, item }) {
  const title = state.class.items.find((one) => one.id === item)?.title;
  return cost ? `${signed(-cost)}${title ? ` ${title}` : ""}` : "";
}

/**
 * Writes a deduction, or changes it for everybody. `uses` gives it to students in the same step.
 * @param {string} title @param {Partial<Deduction>} draft @param {(id: string) => Change[]} uses
 */
export function writeDeduction(title, draft, uses = () => [], id = newId()) {
  const items = state.class.items.map((item) => [item.id, item.title]);
  const fields = {
    text: { label: "The student will read this", rows: 2, value: draft.text },
    amount: {
      label: "Points off",
      value: points(draft.points ?? 0),
      help: "0 makes it a comment to reuse.",
    },
    item: { label: "Comes off", value: draft.item ?? "", choices: [["", "The total"], ...items] },
  };
  ask(title, fields, ({ text, amount, item }) => {
    const value = { text, points: Math.abs(number(amount || "0")), item: item || null };
    return save(`“${text.trim()}”`, change(null, { deduction: id }, value), ...uses(id));
  });
}

/** @param {string} id */
export const usersOf = (id) => state.class.students.filter((row) => row.deductions.includes(id));

/** @param {string} id */
export function editDeduction(id) {
  const title = `Change it for ${count(usersOf(id).length, "student")}`;
  writeDeduction(title, decision(null, { deduction: id })?.given[0].value, () => [], id);
}

/** Finds a deduction by typing, or starts a new one. @param {Student} student @param {Line} line */
export function deduct(student, line) {
  const use = (/** @type {string} */ id) =>
    change(student, { remark: newId() }, { deduction: id, ...line });
  const list = h("div", { class: "choices" });
  const search = h("input", {
    "aria-label": "Search, or write a new one",
    placeholder: "Search, or write a new one",
    input: update,
  });
  function update() {
    const typed = search.value.trim();
    const all = allOf(null, "deduction").map((one, at) => ({ ...one, number: String(at + 1) }));
    const fits = (/** @type {string} */ text) =>
      typed
        .toLowerCase()
        .split(/\s+/)
        .every((word) => text.toLowerCase().includes(word));
    const numbered = all.filter((one) => one.number === typed);
    const choices = (numbered.length ? numbered : all.filter((one) => fits(one.value.text))).map(
      (one) => {
        const click = () => {
          dialog.close();
          return save(`“${one.value.text}” for ${nameOf(student)}`, use(one.id));
        };
        return h(
          "button",
          { click },
          h("kbd", {}, one.number),
          h("span", {}, one.value.text),
          h("b", {}, costOf(one.value)),
        );
      },
    );
    const draft = { text: typed, points: 1, item: likelyItem() };
    const create = () => writeDeduction(`New deduction${where(line)}`, draft, (id) => [use(id)]);
    fill(list, choices, button(typed ? `New: ${typed}` : "New deduction", create));
  }
  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const stops = [search, ...list.querySelectorAll("button")];
    const at = stops.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[at + step]?.focus();
    else if (event.key === "Enter" && at === 0) stops[1].click();
    else return;
    event.preventDefault();
  }
  update();
  show(`Deduction${where(line)}`, h("div", { keydown }, search, list));
}

/** @param {Student} student */
export function override(student) {
  const old = standing(student, "override");
  const typed = {
    label: `Final score, of ${points(state.class.max)}`,
    value: old === undefined ? "" : points(old),
    help: "It stands whatever else is marked. Empty it to go back to the sum.",
  };
  ask("Override the score", { typed }, ({ typed }) =>
    typed.trim()
      ? save(`score ${typed} for ${nameOf(student)}`, change(student, "override", number(typed)))
      : withdraw(student, "override", "the override"),
  );
}

/** An extension, and when the work came. @param {Student} student */
export function timing(student) {
  const old = (/** @type {string} */ key) => String(standing(student, key) ?? "");
  /** @type {Parameters<typeof ask>[1]} */
  const fields = {
    extension: {
      label: "Extension",
      value: old("extension"),
      help: "Such as 2 days, a new due time, or waived.",
    },
    submitted: {
      label: "Handed in at",
      value: old("submitted"),
      help: "Such as 2026-02-21 09:00. It wins over the LMS's time.",
    },
  };
  if (student.attempts > 1) {
    fields.attempt = {
      label: `Attempt that counts, of ${student.attempts}`,
      value: old("attempt"),
    };
  }
  ask("Extension and time", fields, async (values) => {
    const changed = Object.keys(fields).filter((key) => values[key].trim() !== old(key));
    const changes = changed.map((key) => change(student, key, values[key].trim() || null));
    if (changes.length) await save(`${changed.join(" and ")} for ${nameOf(student)}`, ...changes);
  });
}

/** @param {Student} student */
export function chooseTier(student) {
  const choices = state.class.tiers.map((words, at) => [String(at), words]);
  if (!choices.length) return timing(student);
  const tier = {
    label: "The LMS marked this late, but gave no time",
    value: String(standing(student, "tier") ?? 1),
    choices,
  };
  ask("How late was it?", { tier }, ({ tier }) =>
    save(
      `${state.class.tiers[Number(tier)]}, for ${nameOf(student)}`,
      change(student, "tier", Number(tier)),
    ),
  );
}

/** @param {Student} student */
export const settle = (student) =>
  save(`${nameOf(student)} settled`, change(student, "settled", true));

/** @param {Student} student @param {string?} patch @param {string} price */
function saveFix(student, patch, price) {
  const { replaces } = change(student, "fix", null);
  const fix = {
    student: student.id,
    version: student.version,
    patch,
    price: number(price || "0"),
    replaces,
  };
  return send("fix", fix, `Saved: a fix for ${nameOf(student)}`);
}

/** @param {number} value */
const priceField = (value) => ({
  label: "Points that the fix costs",
  value: points(value),
  help: "The next run of grade judges the fixed program, and takes these points off.",
});

/** @param {Student} student */
export function acceptRepair(student) {
  if (!student.repair) return;
  const price = priceField(
    (student.repairPrice ?? 0) + (student.fix?.graded ? student.fix.price : 0),
  );
  ask(
    "Accept the repair",
    { price },
    ({ price }) => saveFix(student, null, price),
    diff(student.repair.patch),
  );
}

/** @param {Student} student @param {Line} line @param {string} text That of the line. */
export function giveFix(student, line, text) {
  const start = line
    ? `--- a/${line.file}\n+++ b/${line.file}\n@@ -${line.line} +${line.line} @@\n-${text}\n+${text}\n`
    : "";
  const patch = {
    label: "A patch to the files as they were handed in",
    value: student.fix?.patch ?? start,
    rows: 10,
    isCode: true,
    help: line
      ? "Edit the line that starts with +, or paste the output of diff -u."
      : "Paste the output of diff -u, or choose a line first.",
  };
  ask(
    "Fix the program",
    { patch, price: priceField(student.fix?.price ?? 0) },
    ({ patch, price }) => saveFix(student, patch, price),
  );
}

/** @param {any} value @param {Key} key */
function inWords(value, key) {
  if (key === "fix") return [/^Price: .*/m.exec(value)?.[0], diff(value)];
  if (key === "tier") return state.class.tiers[value];
  if (typeof value !== "object") return String(value);
  return [value.text ?? value.label, value.points && points(value.points)]
    .filter(Boolean)
    .join(", ");
}

/** Everybody's value, each with a button that makes it stand. @param {Student?} student @param {Decision} conflict */
export function conflictCard(student, { key, about, given }) {
  const choice = (/** @type {Decision["given"][0]} */ { value, by, at }) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        h("b", {}, inWords(value, key)),
        h("small", {}, ` by ${by}`, at && `, ${new Date(at).toLocaleString()}`),
      ),
      button("Keep this", () => save(`${about} as ${by} gave it`, change(student, key, value))),
    );
  return h(
    "div",
    { class: "conflict" },
    h("b", {}, `Markers disagree on ${about}`),
    h("ul", {}, given.map(choice)),
  );
}

export async function undo() {
  const step = state.class.undo;
  if (!step) return;
  await send("undo", step.id, `Undone: ${step.summary}`);
  if (step.student && state.student && step.student !== state.student.id)
    go(addressOf(step.student));
}
