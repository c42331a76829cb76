/**
 * The compensator's parts, each a button that selects it, and the controls that change the selected one.
 *
 * @typedef {import("./types.js").Part} Part
 * @typedef {import("./types.js").Transfer} Transfer
 */

import { format } from "../draw/canvas.js";
import { button, element, say } from "../ui/dom.js";
import { range } from "../ui/range.js";
import { added, ADDITIONS, dampingOf, flipped, isSame, partsOf, removed, sizeOf, withDamping, withSize } from "./edits.js";

/** The slider's steps in a decade, and how many it has on each side of its middle. */
const STEPS = 100, TRAVEL = 120;

/** What a part is, and its value. @param {Transfer} C @param {Part} part */
function wordsFor(C, { kind, index }) {
  if (kind === "gain") return [kind, format(C.gain)];
  const [a, b] = C[kind][index];
  return b ? [kind, `${format(a)} ± ${format(b)}i`] : [kind.slice(0, -1), format(a)];
}

export class Editor {
  /** The size for which the slider stands at its middle. */
  middle = 1;
  /** What the slider was last centred for. */
  centred = "";

  /**
   * @param {() => {C: Transfer, selected: Part, frequency: number}} current
   * @param {(edit: import("./edits.js").Edit) => void} apply
   */
  constructor(current, apply) {
    /** @param {(C: Transfer, part: Part) => Transfer} how */
    const change = (how) => {
      const { C, selected } = current();
      apply({ C: how(C, selected), selected });
    };
    /** @param {number} steps */
    const nudge = (steps) => change((C, part) => withSize(C, part, (sizeOf(C, part) || current().frequency / 100) * 10 ** (steps / STEPS)));
    const remove = () => apply(removed(current().C, current().selected, current().frequency));

    this.parts = element("div", { class: "upright-parts", role: "group", "aria-label": "parts of the compensator" });
    const select = (/** @type {Event} */ { target }) => {
      const { C } = current(), selected = partsOf(C)[[...this.parts.children].findIndex((part) => part.contains(/** @type {Node} */ (target)))];
      if (selected && !isSame(selected, current().selected)) apply({ C, selected });
    };
    this.parts.addEventListener("click", select);
    this.parts.addEventListener("keydown", (event) => {
      if (!/^(Arrow.*|Delete|Backspace)$/.test(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      select(event);
      const { C, selected } = current(), { key } = event, steps = event.shiftKey ? 10 : 1;
      const root = selected.kind === "gain" ? null : C[selected.kind][selected.index], sign = /Up|Right/.test(key) ? 1 : -1;
      // A root moves as it would on the root locus.
      if (!key.startsWith("Arrow")) remove();
      else if (root?.[1] && /Up|Down/.test(key)) change((C, part) => withDamping(C, part, dampingOf(root) - 0.01 * sign * steps));
      else nudge(sign * steps * (root && root[0] <= 0 ? -1 : 1));
      this.focus();
    });

    const moved = (/** @type {number} */ at) => change((C, part) => withSize(C, part, this.middle * 10 ** (at / STEPS)));
    this.size = range({ name: "size", min: -TRAVEL, max: TRAVEL, step: 1 }, moved);
    // Let go at an end, it comes back to its middle, and so can go on.
    this.size.addEventListener("change", () => {
      if (Math.abs(this.size.valueAsNumber) < 0.9 * TRAVEL) return;
      this.centred = "";
      apply(current());
    });
    this.damping = range({ name: "damping", min: 0, max: 0.99, step: 0.01 }, (ratio) => change((C, part) => withDamping(C, part, ratio)));
    this.dampingRow = element("label", { class: "upright-row" }, "damping ratio", this.damping);
    const named = (/** @type {string} */ name, /** @type {HTMLElement} */ control) => Object.assign(control, { ariaLabel: name, title: name });
    this.flip = named("Change sign", button("±", () => change(flipped)));
    this.remove = button("Remove", remove);
    const additions = Object.keys(ADDITIONS).map((name) => named(`Add ${name}`, button(name, () => apply(added(current().C, name, current().frequency)))));
    this.element = element(
      "div",
      { class: "upright-editor" },
      this.parts,
      element("div", { class: "upright-row" }, named("Smaller", button("−", () => nudge(-1))), this.size, named("Larger", button("+", () => nudge(1))), this.flip, this.remove),
      element("div", { class: "upright-row upright-additions" }, "Add", ...additions),
      this.dampingRow,
    );
  }

  /** Give the keys to the selected part. */
  focus() {
    /** @type {HTMLElement | null} */ (this.parts.querySelector("[aria-pressed=true]"))?.focus({ preventScroll: true });
  }

  /** @param {Transfer} C @param {Part} selected @param {number} frequency */
  show(C, selected, frequency) {
    const parts = partsOf(C), { children } = this.parts;
    while (children.length > parts.length) children[parts.length].remove();
    while (children.length < parts.length) this.parts.append(element("button", { type: "button", class: "upright-part" }, element("span"), " ", element("span")));
    parts.forEach((part, i) => {
      children[i].querySelectorAll("span").forEach((span, j) => say(span, wordsFor(C, part)[j]));
      children[i].ariaPressed = String(isSame(part, selected));
    });

    const size = sizeOf(C, selected), key = `${selected.kind} ${selected.index} of ${parts.length}`;
    const position = () => (size ? Math.round(STEPS * Math.log10(size / this.middle)) : -TRAVEL);
    if (key !== this.centred || Math.abs(position()) > TRAVEL) [this.centred, this.middle] = [key, size || frequency / 10];
    this.size.valueAsNumber = position();
    this.size.ariaLabel = `size of the selected ${selected.kind.replace(/s$/, "")}`;
    this.size.ariaValueText = wordsFor(C, selected).join(" ");
    const root = selected.kind === "gain" ? null : C[selected.kind][selected.index];
    this.remove.disabled = !root;
    this.dampingRow.hidden = !root?.[1];
    if (root?.[1]) this.damping.valueAsNumber = dampingOf(root);
  }
}
