// Beside the code: the score, what is left to mark, and what the grader found.

import * as actions from "./actions.js";
import { remarkCard } from "./code.js";
import { button, count, diff, h, number, points, prose, signed } from "./dom.js";
import {
  addressOf,
  allOf,
  decision,
  go,
  myShare,
  nextToMark,
  query,
  rowOf,
  standing,
  state,
} from "./store.js";

/** @import { CodeView } from "./code.js" */
/** @import { Child } from "./dom.js" */
/** @import { Check, Item, Key, Student } from "./store.js" */

/** The manual items, and the checks that wait for a person or had one's points. @param {Student} student */
function markables(student) {
  const isOpen = (/** @type {Check} */ check) =>
    ["pending", "grader error"].includes(check.verdict) || decision(student, { points: check.id });
  const checks = student.checks.filter((check) => check.automatic && isOpen(check));
  return [...state.class.items, ...checks.map(({ id, max }) => ({ id, title: id, points: max }))];
}

/** Those of them that are in this marker's share and have no mark. @param {Student} student */
function unmarked(student) {
  const { item: mine } = myShare();
  return markables(student).filter(
    ({ id }) => (!mine || id === mine) && !decision(student, { points: id }),
  );
}

/** The item that a typed number goes to. @param {Student} student @returns {Item | undefined} */
export const currentItem = (student) =>
  unmarked(student)[0] ?? markables(student).find(({ id }) => id === (myShare().item ?? id));

/** @param {string} [from] */
export function goToNext(from) {
  const next = nextToMark(from);
  go(next ? addressOf(next.id) : "#");
}

/** Gives a mark, and goes on unless this student needs more. @param {Student} student @param {Item} item @param {number} value */
export async function markAndGoOn(student, item, value) {
  await actions.setPoints(student, item, value);
  const now = state.student;
  if (now?.id !== student.id || unmarked(now).length) return;
  if (myShare().item) return goToNext(student.id);
  if (rowOf(now.id).conflict) return;
  if (now.checks.some((check) => check.late) && !decision(now, "override"))
    return actions.chooseTier(now);
  goToNext(student.id);
}

/** @param {Student} student @param {Key} key */
function givers(student, key) {
  const names = new Set(decision(student, key)?.given.map((given) => given.by));
  return names.size > 0 && h("small", {}, `by ${[...names].join(" and ")}`);
}

/** @param {Student} student @param {Item} item */
function markRow(student, item) {
  const key = { points: item.id };
  const given = standing(student, key);
  const shown = given === undefined ? "" : points(given);
  const check = student.checks.find((one) => one.id === item.id);
  const isCurrent = item.id === currentItem(student)?.id;
  let isSaved = false;
  /** Leaving the box saves too, so that no typed mark is lost. */
  async function blur() {
    const isLeft = input.isConnected && !input.matches(":focus");
    if (isSaved || !isLeft || input.value.trim() === shown) return;
    await actions.setPoints(student, item, input.value.trim() ? number(input.value) : null);
  }
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (!input.value.trim()) return input.blur();
    const value = number(input.value);
    isSaved = true;
    await markAndGoOn(student, item, value).finally(() => {
      isSaved = false;
    });
  }
  // A redraw blurs the box before it removes it, which the timer tells apart from leaving it.
  const input = h("input", {
    value: shown,
    inputmode: "decimal",
    autocomplete: "off",
    "data-item": item.id,
    blur: () => setTimeout(blur),
  });
  const taken = given !== undefined && check && given - check.points > 0.005;
  return h(
    "form",
    { class: isCurrent ? "mark current" : "mark", submit },
    h(
      "label",
      {},
      h("span", {}, h("b", {}, item.title), " ", givers(student, key)),
      input,
      ` / ${points(item.points)}`,
    ),
    taken && h("small", {}, `${points(check.points)} after deductions`),
    check?.automatic && given === undefined && h("small", {}, prose(check.message)),
    isCurrent &&
      h(
        "small",
        { class: "keys" },
        "Type points and ",
        h("kbd", {}, "Enter"),
        ", or ",
        h("kbd", {}, "f"),
        " for full",
      ),
  );
}

/** @param {string} title @param {(Child | Child[])[]} content */
function part(title, ...content) {
  return content.flat().some(Boolean) && h("section", {}, h("h2", {}, title), ...content);
}

/** @param {CodeView} code @param {{file: string, line: number}} place */
const jump = (code, { file, line }) =>
  h("button", { class: "link", click: () => code.jumpTo(file, line) }, `${file}:${line}`);

/** @param {Student} student */
function attention(student) {
  const conflicts = student.decisions.filter((one) => one.conflict);
  const isShown = (/** @type {string} */ reason) =>
    conflicts.length > 0 && reason.startsWith("Markers disagree");
  const reasons = rowOf(student.id).attention.filter((reason) => !isShown(reason));
  const isSettled = decision(student, "settled")?.given.some(
    (given) => given.version === student.version,
  );
  return [
    ...conflicts.map((conflict) => actions.conflictCard(student, conflict)),
    reasons.length > 0 &&
      h(
        "div",
        { class: "attention" },
        reasons.map((reason) => h("p", {}, prose(reason))),
        student.checks.some((check) => check.late) &&
          button("Choose the tier", () => actions.chooseTier(student), "t"),
        !isSettled && button("I have looked: settle", () => actions.settle(student), "s"),
      ),
  ];
}

/** Everything else that people decided. @param {Student} student @param {CodeView} code */
function decided(student, code) {
  const remarks = allOf(student, "remark").filter((remark) => !remark.conflict);
  const cards = remarks.map((remark) => {
    const card = remarkCard(student, remark);
    if (remark.value.file && remark.version === student.version)
      card?.querySelector("p")?.append(" ", jump(code, remark.value));
    return card;
  });
  const labels = {
    comment: "",
    override: "Final score",
    extension: "Extension",
    submitted: "Handed in",
    attempt: "Attempt",
    tier: "Lateness",
    settled: "Settled",
  };
  const others = Object.entries(labels).map(([key, label]) => {
    const value = standing(student, key);
    const words = key === "tier" ? state.class.tiers[value] : value !== true && String(value);
    const remove = button("Remove", () =>
      actions.withdraw(student, key, decision(student, key)?.about ?? key),
    );
    return (
      value !== undefined &&
      h(
        "div",
        { class: "note person" },
        h("p", {}, h("b", {}, label), " ", words),
        givers(student, key),
        remove,
      )
    );
  });
  return [...cards, ...others];
}

/** @param {Student} student @param {CodeView} code */
function repair(student, code) {
  const { repair: found, fix } = student;
  const isAccepted = found && fix?.patch.includes(found.patch);
  const outcome = found?.complete
    ? "With this change the program passes."
    : "With this change it builds, but still fails.";
  return [
    fix &&
      part(
        fix.graded ? "Graded with this fix" : "A fix, not graded yet",
        diff(fix.patch),
        h(
          "p",
          { class: "buttons" },
          h("span", {}, `It costs ${count(fix.price, "point")}. `, givers(student, "fix")),
          button("Remove", () => actions.withdraw(student, "fix", "the fix")),
        ),
      ),
    found &&
      !isAccepted &&
      part(
        "Suggested repair",
        h(
          "p",
          {},
          outcome,
          found.places.flatMap((place) => [" ", jump(code, place)]),
        ),
        diff(found.patch),
        button("Accept the repair", () => actions.acceptRepair(student), "r"),
      ),
  ];
}

/** @param {Student} student @param {CodeView} code */
function findings(student, code) {
  const MAX_OPEN = 3;
  const failed = student.checks.filter(
    (check) => check.automatic && !["pass", "pending", "skipped"].includes(check.verdict),
  );
  /** @param {Check} check */
  const card = (check) =>
    h(
      "div",
      { class: "failure" },
      h(
        "p",
        { class: "buttons" },
        h(
          "span",
          {},
          h("b", {}, check.id),
          ` ${check.verdict}`,
          check.max > 0 && `, ${points(check.points)} / ${points(check.max)}`,
        ),
        check.max > 0 && button("Set points", () => actions.overrule(student, check)),
      ),
      h(
        "p",
        {},
        prose(check.message),
        check.evidence.flatMap((piece) =>
          piece.kind === "source" ? [" ", jump(code, piece)] : [],
        ),
      ),
      check.evidence.map((piece) => piece.kind === "text" && h("pre", {}, piece.text)),
    );
  // The cases mostly show one fault again and again, so each group's first failure leads.
  const group = (/** @type {Check} */ check) => check.id.split("/")[0];
  const leading = failed
    .filter((check) => failed.find((other) => group(other) === group(check)) === check)
    .slice(0, MAX_OPEN);
  const rest = failed.filter((check) => !leading.includes(check));
  return part(
    "What the grader found",
    student.hints.map((hint) => h("p", {}, prose(hint))),
    leading.map(card),
    rest.length > 0 &&
      h("details", {}, h("summary", {}, count(rest.length, "more failure")), rest.map(card)),
    student.notes.map((note) => h("p", { class: "muted" }, prose(note))),
  );
}

/** @param {Student} student */
function arithmetic(student) {
  const rows = student.arithmetic.map(({ label, points: earned, max_points: max, working }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label, h("small", {}, working)),
      h(
        "td",
        { class: "number" },
        max === null ? signed(earned) : `${points(earned)} / ${points(max)}`,
      ),
    ),
  );
  const passed = student.checks.filter(
    (check) => check.automatic && check.verdict === "pass" && check.max > 0,
  );
  const overrules = passed.map((check) => button(check.id, () => actions.overrule(student, check)));
  return part(
    "How the score adds up",
    h("table", { class: "list" }, h("tbody", {}, rows)),
    passed.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, "Set the points of a check that passed"),
        h("p", { class: "buttons" }, overrules),
      ),
  );
}

/** @param {Student} student */
export const openFeedback = (student) =>
  open(`feedback?${query(student.id)}`, "_blank", "noopener");

/** @param {Student} student @param {CodeView} code */
export function panel(student, code) {
  const row = rowOf(student.id);
  const facts = [
    row.name !== row.id && row.id,
    student.attempts > 1 && `attempt ${student.attempt} of ${student.attempts}`,
    student.submitted,
    student.late && "late",
  ];
  return [
    h(
      "div",
      { class: "who" },
      h("div", {}, h("h1", {}, row.name), h("small", {}, facts.filter(Boolean).join(" · "))),
      h(
        "p",
        { id: "score" },
        h("strong", {}, row.score === null ? "–" : points(row.score)),
        ` / ${points(state.class.max)}`,
        h("small", {}, row.provisional ? "so far" : row.score === null ? "no score" : "final"),
      ),
    ),
    ...markables(student).map((item) => markRow(student, item)),
    ...attention(student),
    h(
      "p",
      { class: "buttons tools" },
      button("Comment", () => actions.comment(student, code.line), "c"),
      button("Deduct", () => actions.deduct(student, code.line), "d"),
      button("Adjust", () => actions.adjust(student), "a"),
      button("Override", () => actions.override(student), "o"),
      button("Extension", () => actions.timing(student), "e"),
      button("Fix", () => actions.giveFix(student, code.line, code.lineText), "x"),
      button("Their page", () => openFeedback(student), "w"),
      button("Next", () => goToNext(student.id), "n"),
    ),
    part("Comments and decisions", decided(student, code)),
    ...repair(student, code),
    findings(student, code),
    arithmetic(student),
  ];
}
