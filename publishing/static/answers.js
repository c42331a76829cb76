/** The boxes in which a reader answers exercises, and the record of them in the reader's browser. */

import { verdict } from "./judging.js";

const KEY = "upright-answer-";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

let storageWorks = true;

/** A browser may refuse storage, and the boxes work without it. @template T @param {(storage: Storage) => T} use */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    storageWorks = false;
  }
}

/** @param {import("./judging.js").Field} field @param {number} index */
function control(field, index) {
  const name = `${index}`;
  if ("options" in field) {
    const options = field.options.map(([value]) => element("label", {}, element("input", { type: "radio", name, value }), value));
    return element("fieldset", {}, element("legend", {}, field.name || "answer"), ...options);
  }
  const label = field.name || field.what.replace(/^(an?|the) /, "") || "answer";
  // The whole keyboard, since a phone's decimal keypad has no minus.
  const input = element("input", { type: "text", name, autocomplete: "off", autocapitalize: "off", spellcheck: false, enterKeyHint: "go" });
  return element("label", {}, field.unit ? `${label}, ${field.unit}` : label, input);
}

/** @param {HTMLFormElement} form */
function mount(form) {
  /** @type {import("./judging.js").Field[]} */
  const fields = JSON.parse(form.dataset.fields ?? "");
  const key = KEY + form.dataset.exercise;
  const status = element("p", {});
  status.setAttribute("role", "status");
  form.setAttribute("aria-label", `Your answer to Exercise ${form.dataset.exercise}`);
  form.append(...fields.map(control), element("button", { type: "submit" }, "Check"), status);
  const inputs = fields.map((_, i) => /** @type {HTMLInputElement | RadioNodeList} */ (form.elements.namedItem(`${i}`)));

  /** @param {string} words */
  function setStatus(words) {
    status.textContent = words;
    form.classList.toggle("upright-right", words === "Correct.");
    updateProgress();
  }
  const judge = () => setStatus(verdict(fields, inputs.map((input) => input.value)));

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    withStorage((storage) => storage.setItem(key, inputs.map((input) => input.value).join("\n")));
    judge();
  });
  form.addEventListener("input", () => setStatus(""));
  form.addEventListener("reset", () => {
    withStorage((storage) => storage.removeItem(key));
    setStatus("");
  });

  const earlier = withStorage((storage) => storage.getItem(key))?.split("\n");
  if (earlier?.length === inputs.length) {
    inputs.forEach((input, i) => (input.value = earlier[i]));
    judge();
  }

  // "Check with up.check(…)" is for the notebook, and for print.
  for (const call of form.parentElement?.querySelectorAll(":scope > p code") ?? []) {
    if (!call.textContent?.startsWith("up.check(")) continue;
    call.classList.add("upright-call");
    call.after(element("span", { className: "upright-pointer" }, "the box below"));
  }
  form.hidden = false;
}

function updateProgress() {
  const right = forms.filter((form) => form.classList.contains("upright-right")).length;
  const where = storageWorks ? "Your answers are kept in this browser, and sent nowhere." : "This browser will not keep your answers.";
  count.textContent = `Answered correctly on this page: ${right} of ${forms.length}. ${where}`;
}

function clearPage() {
  for (const form of forms) form.reset();
}

function clearBook() {
  if (!confirm("Clear your answers in every chapter?")) return;
  withStorage((storage) => Object.keys(storage).forEach((key) => key.startsWith(KEY) && storage.removeItem(key)));
  clearPage();
}

const forms = [...document.forms].filter((form) => form.dataset.exercise);
const count = element("p", {});
if (forms.length) {
  forms.forEach(mount);
  updateProgress();
  const page = element("button", { type: "button", onclick: clearPage }, "Clear this page");
  const book = element("button", { type: "button", onclick: clearBook }, "Clear every chapter");
  const first = forms[0].closest("section")?.parentElement?.querySelector("section");
  first?.before(element("div", { className: "upright-progress" }, count, page, book));
}
