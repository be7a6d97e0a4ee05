// Starts the marking pages: which page is shown, the bar above it, and the keys.

import * as actions from "./actions.js";
import { classPage, deductionsPage, groupsPage } from "./class.js";
import { CodeView } from "./code.js";
import { button, byId, dialog, fill, h, prose, show } from "./dom.js";
import { currentItem, goToNext, markAndGoOn, openFeedback, panel } from "./panel.js";
import {
  addressOf,
  call,
  events,
  go,
  myWork,
  query,
  receive,
  rowOf,
  state,
  whileBusy,
} from "./store.js";

/** @import { Student } from "./store.js" */

/** How often to ask what other markers have saved. */
const POLL_MS = 3000;

const main = byId("main");
const side = h("aside", { "aria-label": "Marks" });
/** @type {CodeView?} */
let code = null;
/** @type {Parameters<typeof groupsPage>[0]} */
let groups = { alike: [], identical: [] };
/** The address of the page on the screen. */
let shown = "";

/** Fetches what the address asks for, and shows it. */
const load = () =>
  whileBusy(async () => {
    const address = location.hash;
    const id = decodeURIComponent(address.match(/^#student\/(.*)/)?.[1] ?? "");
    const fetched =
      rowOf(id) && Promise.all([call(`student?${query(id)}`), call(`files?${query(id)}`)]);
    const [student, files] = (await fetched) || [null];
    if (address === "#groups") groups = await call("groups");
    if (address !== location.hash) return;
    [shown, state.student, code] = [address, student, student && new CodeView(student, files)];
    fill(main, code && [code.element, fill(side)]);
    draw();
    side.scrollTop = main.scrollTop = 0;
    code?.focus();
    code?.nextNote();
    code?.unselect();
  });

function draw() {
  const { student } = state;
  if (code && student?.version !== code.student.version) return void load();
  drawBar();
  main.className = student ? "student" : "page";
  document.title = `${student ? rowOf(student.id).name : "Marking"} · ${state.class.title}`;
  if (student && code) {
    code.annotate(student);
    fill(side, panel(student, code));
    if (document.activeElement === document.body) code.focus();
  } else {
    const pages = { "#groups": () => groupsPage(groups), "#deductions": deductionsPage };
    fill(
      main,
      h(
        "div",
        {},
        (Object.entries(pages).find(([address]) => address === shown)?.[1] ?? classPage)(),
      ),
    );
  }
}

function drawBar() {
  const { rows, waits } = myWork();
  const done = rows.length - rows.filter(waits).length;
  const tabs = Object.entries({ "#": "Class", "#groups": "Groups", "#deductions": "Deductions" });
  const { undo, warnings, title, me } = state.class;
  fill(
    byId("bar"),
    h("b", {}, title),
    h(
      "nav",
      {},
      tabs.map(([href, label]) =>
        h("a", { href, "aria-current": href === (shown || "#") && "page" }, label),
      ),
    ),
    h(
      "label",
      { id: "progress" },
      h("progress", { value: done, max: rows.length }),
      ` ${done} of ${rows.length} done`,
    ),
    warnings.length > 0 && h("a", { href: "#", class: "badge" }, "Warnings"),
    h("span", { id: "status", role: "status" }, state.status),
    h(
      "button",
      { click: actions.undo, disabled: !undo, title: undo && `Undo ${undo.summary}` },
      "Undo",
      h("kbd", {}, "u"),
    ),
    button("Keys", showKeys, "?"),
    h("span", { class: "muted" }, me),
  );
}

/** @param {number} step */
function goAlong(step) {
  const { rows } = myWork();
  const next = rows[rows.findIndex((row) => row.id === state.student?.id) + step];
  if (next) go(addressOf(next.id));
}

/** @param {(student: Student, code: CodeView) => unknown} act */
const onStudent = (act) => () => state.student && code && act(state.student, code);

/** @param {Student} student */
function giveFull(student) {
  const item = currentItem(student);
  return item && markAndGoOn(student, item, item.points);
}

function search() {
  const select = () => {
    const box = /** @type {HTMLInputElement?} */ (document.getElementById("search"));
    box?.focus();
    box?.select();
  };
  if (document.getElementById("search")) return select();
  go("#");
  events.addEventListener("idle", select, { once: true, capture: true });
}

/** @type {[keys: string[], meaning: string, act: (key: string) => unknown][]} */
const KEYS = [
  [["f"], "Full points, and go on", onStudent(giveFull)],
  [["n"], "Next student who waits for you", () => goToNext(state.student?.id)],
  [["[", "]"], "Student before, or after", (key) => goAlong(key === "[" ? -1 : 1)],
  [
    ["j", "k", "ArrowDown", "ArrowUp"],
    "Choose a line: down, or up",
    (key) => code?.move(/j|Down/.test(key) ? 1 : -1),
  ],
  [["J", "K"], "Ten lines down, or up", (key) => code?.move(key === "J" ? 10 : -10)],
  [["l"], "Next line with a finding or a comment", () => code?.nextNote()],
  [["Escape"], "Choose no line", () => code?.unselect()],
  [["v"], "Switch between the code and the documents", () => code?.nextTab()],
  [
    ["c"],
    "Comment, on the chosen line or the whole work",
    onStudent((student, { line }) => actions.comment(student, line)),
  ],
  [
    ["d"],
    "Give a deduction, or write a new one",
    onStudent((student, { line }) => actions.deduct(student, line)),
  ],
  [["a"], "Adjust the score, or give a bonus", onStudent((student) => actions.adjust(student))],
  [["o"], "Override the score", onStudent(actions.override)],
  [["e"], "Extension, time and attempt", onStudent(actions.timing)],
  [
    ["t"],
    "Late tier, where the LMS gave no time",
    onStudent(
      (student) => student.checks.some((check) => check.late) && actions.chooseTier(student),
    ),
  ],
  [["s"], "Settle what the grader flagged", onStudent(actions.settle)],
  [["r"], "Accept the suggested repair", onStudent(actions.acceptRepair)],
  [
    ["x"],
    "Fix the program with a patch",
    onStudent((student, view) => actions.giveFix(student, view.line, view.lineText)),
  ],
  [["w"], "The page that the student will get", onStudent(openFeedback)],
  [["u"], "Undo your last change", actions.undo],
  [["/"], "Find a student", search],
  [["?"], "These keys", showKeys],
];

function showKeys() {
  const row = (/** @type {string[]} */ keys, /** @type {string} */ meaning) =>
    h(
      "tr",
      {},
      h(
        "td",
        {},
        keys.slice(0, 2).map((key) => h("kbd", {}, key)),
      ),
      h("td", {}, meaning),
    );
  const rows = [
    row(["8", "Enter"], "Give points, and go on"),
    row(["Space"], "Scroll the code"),
    ...KEYS.map(([keys, meaning]) => row(keys, meaning)),
  ];
  show(
    "Keys",
    h("table", { class: "key-list" }, h("tbody", {}, rows)),
    button("Close", () => dialog.close(), "Esc"),
  );
}

/** A closed dialog can keep the focus until the next frame. @returns {HTMLInputElement | null} */
const focusedField = () =>
  document.querySelector(":is(input, textarea, select):focus:not(dialog:not([open]) *)");

/** Whether the key was one of ours. @param {string} key */
function press(key) {
  const field = focusedField();
  if (field && !dialog.open && key === "Escape") {
    field.value = field.defaultValue ?? field.value;
    field.blur();
    code?.focus();
    return true;
  }
  if (field || dialog.open) return false;
  const box = side.querySelector(".current input");
  if (state.student && box instanceof HTMLInputElement && /^[0-9.]$/.test(key)) {
    box.focus();
    box.value = key;
    return true;
  }
  const act = KEYS.find(([keys]) => keys.includes(key))?.[2];
  if (!code && key.startsWith("Arrow")) return false;
  act?.(key);
  return Boolean(act);
}

/** Keys that came while a save or a page was under way. They are for what comes next. @type {string[]} */
let typedAhead = [];

document.addEventListener(
  "keydown",
  (event) => {
    if (event.metaKey || (event.ctrlKey && !event.altKey) || event.isComposing) return;
    if (state.busy && (event.key.length === 1 || ["Enter", "Backspace"].includes(event.key))) {
      if (!event.repeat) typedAhead.push(event.key);
      event.stopPropagation();
    } else if (event.repeat && !focusedField() && /^[fus]$/.test(event.key)) {
      // A key that is held down must not mark the class.
    } else if (!press(event.key)) {
      return;
    }
    event.preventDefault();
  },
  { capture: true },
);

events.addEventListener("failed", () => {
  typedAhead = [];
});

events.addEventListener("idle", () => {
  while (!state.busy && typedAhead.length) {
    const key = /** @type {string} */ (typedAhead.shift());
    const field = focusedField();
    if (press(key) || !field) continue;
    if (key === "Backspace") document.execCommand("delete");
    else if (key !== "Enter") document.execCommand("insertText", false, key);
    else if (
      field.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }))
    )
      field.form?.requestSubmit();
  }
});

/** @param {string} heading @param {Error} error */
function fail(heading, error) {
  state.status = "";
  fill(byId("failure"), h("b", {}, heading), " ", prose(error.message));
  if (state.class.students) drawBar();
}

let isPollFailing = false;

async function poll() {
  // A redraw would take away what is being typed.
  const isFree = () => !state.busy && !dialog.open && !focusedField();
  if (!isFree() || document.hidden) return;
  try {
    const latest = await call(`class?since=${state.class.revision}`);
    if (latest && isFree()) await receive(latest, isFree);
    if (isPollFailing) fill(byId("failure"));
    isPollFailing = false;
  } catch (error) {
    isPollFailing ||= !byId("failure").hasChildNodes();
    if (isPollFailing) fail("Nothing can be saved now:", /** @type {Error} */ (error));
  }
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  isPollFailing = false;
  fail("Not saved:", event.reason);
});
addEventListener("popstate", load);
events.addEventListener("go", (event) => {
  history.pushState(null, "", /** @type {CustomEvent} */ (event).detail);
  load();
});
events.addEventListener("change", draw);
events.addEventListener("saved", () => fill(byId("failure")));
// This comes a frame late, when the next mark may be half typed.
dialog.addEventListener("close", () => dialog.open || focusedField() || code?.focus());

whileBusy(async () => {
  state.class = await call("class");
  await load();
  setInterval(poll, POLL_MS);
});
