// What the server has told this page, and the calls that change it. The shapes come from view.rs.

/**
 * @typedef {string | Record<string, string>} Key
 * @typedef {{entry: string, by: string, at: string?, value: any, version: string?}} Given
 * @typedef {{key: Key, about: string, given: Given[], conflict: boolean}} Decision
 * @typedef {{student: string?, key: Key, value: unknown, version: string?, replaces: string[]}} Change
 * @typedef {{id: string, title: string, points: number}} Item
 * @typedef {{kind: string, file: string, line: number, remark: string, title: string, text: string}} Evidence
 * @typedef {{file: string, line: number, hint: string}} Place
 * @typedef {{path: string, name: string, kind: string, lines: [string, string][][]}} File
 *
 * @typedef {object} Row
 * @property {string} id
 * @property {string} name
 * @property {string} version
 * @property {number?} score
 * @property {boolean} provisional
 * @property {string[]} unmarked
 * @property {string[]} attention
 * @property {boolean} conflict
 * @property {boolean} regrade One of the reasons for attention is only that a fix is not graded yet.
 * @property {string[]} by
 * @property {string[]} deductions
 *
 * @typedef {object} Class
 * @property {number} revision
 * @property {string} title
 * @property {string} me
 * @property {number} max
 * @property {Item[]} items
 * @property {string[]} tiers
 * @property {Decision[]} decisions
 * @property {Row[]} students
 * @property {string[]} warnings
 * @property {{id: string, summary: string, student: string?}?} undo
 *
 * @typedef {object} Check
 * @property {string} id
 * @property {boolean} automatic
 * @property {boolean} late
 * @property {string} verdict
 * @property {number} points
 * @property {number} max
 * @property {string} message
 * @property {Evidence[]} evidence
 *
 * @typedef {object} Student
 * @property {string} id
 * @property {string} version
 * @property {{label: string, points: number, max_points: number?, working: string}[]} arithmetic
 * @property {Check[]} checks
 * @property {string[]} hints
 * @property {string[]} notes
 * @property {boolean} late
 * @property {string?} submitted
 * @property {number} attempt
 * @property {number} attempts
 * @property {{places: Place[], patch: string, complete: boolean}?} repair
 * @property {number?} repairPrice
 * @property {{patch: string, price: number, graded: boolean}?} fix
 * @property {Decision[]} decisions
 */

export const state = {
  class: /** @type {Class} */ ({}),
  /** The student on the screen. */
  student: /** @type {Student?} */ (null),
  /** Calls that are under way. */
  busy: 0,
  status: "",
};

/** Fires `change` when the state has, `failed` and `idle` as a call ends, and `go` for a page. */
export const events = new EventTarget();

/** @param {string} path @param {unknown} [body] */
export async function call(path, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, body === undefined ? {} : post).catch(() => null);
  if (!response || response.status === 403) {
    throw new Error(
      "the server has stopped. Run `gridgrade review` again, and open the address that it prints.",
    );
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Holds back the marker's keys until `work` is done. @template T @param {() => Promise<T>} work */
export async function whileBusy(work) {
  state.busy++;
  try {
    return await work();
  } catch (error) {
    events.dispatchEvent(new Event("failed"));
    throw error;
  } finally {
    // A timer lets whatever follows from this work, such as the next student, start first.
    setTimeout(() => {
      state.busy--;
      events.dispatchEvent(new Event("idle"));
    });
  }
}

/** Keys typed while the next page loads are kept for it. @param {string} address */
export const go = (address) => events.dispatchEvent(new CustomEvent("go", { detail: address }));

/** @param {string} id */
export const query = (id) => `id=${encodeURIComponent(id)}`;

/** @param {string} id */
export const addressOf = (id) => `#student/${encodeURIComponent(id)}`;

/** @param {Class} latest @param {() => boolean} mayShow Asked when all has been fetched. */
export async function receive(latest, mayShow = () => true) {
  const shown = state.student;
  const isThere = latest.students.some((row) => row.id === shown?.id);
  const student = shown && isThere ? await call(`student?${query(shown.id)}`) : null;
  if (latest.revision < state.class.revision || !mayShow()) return;
  state.class = latest;
  if (state.student?.id === shown?.id) state.student = student;
  events.dispatchEvent(new Event("change"));
}

/** @param {string} path @param {unknown} body @param {string} status */
export const send = (path, body, status) =>
  whileBusy(async () => {
    const latest = await call(path, body);
    state.status = status;
    await receive(latest);
    events.dispatchEvent(new Event("saved"));
  });

/** @param {string} summary @param {Change[]} changes */
export const save = (summary, ...changes) =>
  send("save", { summary, changes }, `Saved: ${summary}`);

/** @param {Student?} student `null` for the class. @param {Key} key */
export function decision(student, key) {
  const wanted = JSON.stringify(key);
  return (student ?? state.class).decisions.find((one) => JSON.stringify(one.key) === wanted);
}

/** The value that stands, unless it is in conflict. @param {Student?} student @param {Key} key */
export function standing(student, key) {
  const found = decision(student, key);
  return found?.conflict ? undefined : found?.given[0].value;
}

/**
 * It overrules only what this page has shown: a value that came in since becomes a conflict.
 * @param {Student?} student @param {Key} key @param {unknown} value @returns {Change}
 */
export function change(student, key, value) {
  const replaces = decision(student, key)?.given.map((given) => given.entry) ?? [];
  return { student: student?.id ?? null, key, value, version: student?.version ?? null, replaces };
}

/** The decisions of one sort, oldest first. @param {Student?} student @param {string} sort */
export function allOf(student, sort) {
  const found = (student ?? state.class).decisions.flatMap((one) =>
    typeof one.key === "object" && sort in one.key
      ? [{ ...one, id: one.key[sort], ...one.given[0] }]
      : [],
  );
  return found.sort((a, b) => (a.at ?? "").localeCompare(b.at ?? ""));
}

export const newId = () => crypto.randomUUID().slice(0, 13);

/** @param {string} id */
export const rowOf = (id) => /** @type {Row} */ (state.class.students.find((row) => row.id === id));

/** @returns {{label?: string, students?: string[], item?: string}} */
export const myShare = () => standing(null, { share: state.class.me }) ?? {};

/** The students in this marker's share, and a test of whether one still waits for the marker. */
export function myWork() {
  const { students, item } = myShare();
  const mine = students && new Set(students);
  const rows = state.class.students.filter((row) => !mine || mine.has(row.id));
  /** @param {Row} row */
  const waits = (row) =>
    item
      ? row.unmarked.includes(item)
      : row.unmarked.length > 0 || row.attention.length > Number(row.regrade);
  return { rows, waits };
}

/** The next student after `id` who waits for this marker, going round. @param {string} [id] */
export function nextToMark(id) {
  const { rows, waits } = myWork();
  const at = rows.findIndex((row) => row.id === id);
  return [...rows.slice(at + 1), ...rows.slice(0, Math.max(at, 0))].find(waits);
}
