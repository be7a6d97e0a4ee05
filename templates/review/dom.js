// Builds elements and dialogs. Text only ever goes in as text, never as markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} attributes One whose value is a function is a listener.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, (event) => value(event));
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  return fill(element, ...children);
}

/** @template {Element} E @param {E} element @param {(Child | Child[])[]} children */
export function fill(element, ...children) {
  const shown = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} label @param {() => unknown} click @param {string} [key] */
export const button = (label, click, key) =>
  h("button", { type: "button", click: () => click() }, label, key && h("kbd", {}, key));

/** To two decimals at most. @param {number} value */
export const points = (value) => String(Math.round(value * 100) / 100);

/** @param {number} value */
export const signed = (value) => (value < 0 ? "−" : "+") + points(Math.abs(value));

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** A message of the grader's, with what it quotes in backticks as code. @param {string} text */
export const prose = (text) =>
  text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

/** Takes a decimal comma too. @param {string} typed */
export function number(typed) {
  const plain = typed.trim().replace("−", "-");
  if (!/^[+-]?(\d+\.?\d*|\.\d+|\d*,\d\d?)$/.test(plain)) {
    throw new Error(`“${typed}” is not a number. Write one such as 8 or 8.5.`);
  }
  return Number(plain.replace(",", "."));
}

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {string} [value]
 * @property {string} [help]
 * @property {number} [rows] Makes it a text area.
 * @property {boolean} [isCode] Enter then starts a line, and Ctrl+Enter saves.
 * @property {string[][]} [choices] Pairs of a value and its label.
 */

export const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

/** @param {string} title @param {(Child | Child[])[]} content */
export function show(title, ...content) {
  fill(dialog, h("h2", { id: "dialog-title" }, title), ...content);
  dialog.close();
  dialog.showModal();
}

/** @param {string} name @param {Field} field */
function control(name, { value = "", rows, isCode, choices }) {
  if (choices) {
    const option = (/** @type {string[]} */ [own, label]) =>
      h("option", { value: own, selected: own === value }, label);
    return h("select", { name }, choices.map(option));
  }
  if (rows)
    return h(
      "textarea",
      { name, rows, class: isCode && "code", spellcheck: String(!isCode) },
      value,
    );
  return h("input", { name, value, autocomplete: "off" });
}

/**
 * Asks for some values. The dialog stays open, with what was typed, until `save` succeeds.
 * @param {string} title @param {Record<string, Field>} fields
 * @param {(values: Record<string, string>) => Promise<unknown>} save @param {Child[]} above
 */
export function ask(title, fields, save, ...above) {
  const failure = h("p", { class: "error", role: "alert" });
  let isSaving = false;
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (isSaving) return;
    isSaving = true;
    try {
      await save(
        Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)])),
      );
      if (form.isConnected) dialog.close();
    } catch (error) {
      fill(failure, "Not saved: ", prose(/** @type {Error} */ (error).message));
    }
    isSaving = false;
  }
  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const startsLine =
      event.shiftKey || (target.matches(".code") && !event.ctrlKey && !event.metaKey);
    if (event.key !== "Enter" || event.isComposing || startsLine || target.matches("button"))
      return;
    event.preventDefault();
    form.requestSubmit();
  }
  const labelled = Object.entries(fields).map(([name, field]) =>
    h("label", {}, field.label, control(name, field), field.help && h("small", {}, field.help)),
  );
  const saveKey = Object.values(fields).some((field) => field.isCode) ? "Ctrl+Enter" : "Enter";
  const form = h(
    "form",
    { submit, keydown },
    above,
    labelled,
    failure,
    h(
      "p",
      { class: "buttons" },
      h("button", { class: "primary" }, "Save", h("kbd", {}, saveKey)),
      button("Cancel", () => dialog.close(), "Esc"),
    ),
  );
  show(title, form);
  const first = /** @type {HTMLElement | null} */ (form.querySelector("[name], .primary"));
  first?.focus();
  if (first instanceof HTMLInputElement) first.select();
}

/** Only the lines that change: the code around them is on the screen. @param {string} patch */
export function diff(patch) {
  const changed = patch
    .split(/\r?\n/)
    .filter((text) => /^[+-]/.test(text) && !text.startsWith("--- "));
  const line = (/** @type {string} */ text) =>
    text.startsWith("+++ ")
      ? h("span", { class: "muted" }, text.slice(4).replace(/^b\//, ""))
      : h(
          "span",
          { class: text[0] === "+" ? "added" : "removed" },
          `${text[0]} ${text.slice(1).trim()}`,
        );
  return h("pre", { class: "patch" }, changed.map(line));
}
