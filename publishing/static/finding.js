/** Takes search excerpts from the prose, scrolls a result to its match, and restores focus and scroll in the theme's dialogs. */
/* global Search, SphinxHighlight */

const NOT_PROSE = `script, style, button, form, summary, .headerlink, .cell_input, .cell_output pre,
  .upright-solution, .upright-needs, .upright-print`;

/** @param {string} html */
const parseHtml = (html) => new DOMParser().parseFromString(html, "text/html");

/** A short formula in plain letters, and dots for any other. @param {string} tex */
function texToText(tex) {
  const plain = tex
    .trim()
    .slice(2, -2)
    .replace(/\\(?:math\w+|text|boldsymbol|operatorname)\s*(?:\{([^{}]*)\})?|\\[,;!]|\\(?=sin|cos|tan)/g, "$1")
    // Most of TeX's symbols have the same name in HTML.
    .replace(/\\(?!d?dot)([a-zA-Z]+)/g, (command, name) => {
      const symbol = parseHtml(`&${name};`).body.textContent;
      return symbol?.length === 1 ? symbol : command;
    })
    .replace(/\\(d?)dot\s*\{?(\p{L})\}?/gu, (_, twice, letter) => letter + (twice ? "\u0308" : "\u0307"))
    .replace(/\^([23])|_(?=\w)/g, (_, power) => "²³"[power - 2] ?? "");
  return /[\\{}^_]/.test(plain) ? "…" : plain;
}

/** @param {string} html @param {string} [anchor] */
function excerptText(html, anchor = "") {
  const page = parseHtml(html);
  const part = page.getElementById(anchor.slice(1)) ?? page.querySelector("article");
  part?.querySelector("h1, h2, h3, h4")?.remove(); // the result has it as its title
  for (const other of page.querySelectorAll(NOT_PROSE)) other.remove();
  for (const formula of page.querySelectorAll(".math")) {
    formula.textContent = formula.matches("span") ? texToText(formula.textContent ?? "") : " … ";
  }
  return part?.textContent?.replace(/\s+/g, " ").trim() ?? "";
}

// @ts-expect-error Sphinx defines it.
if (typeof Search !== "undefined") Search.htmlToText = excerptText;

// Left to the theme, a result opens at the top of its page, with nothing marked.
addEventListener("load", async () => {
  if (!/\/search(\.html)?\?/.test(document.referrer) || document.getElementById("search-results")) return;
  await /** @type {any} */ (window).MathJax?.startup?.promise;
  // @ts-expect-error Sphinx defines it.
  SphinxHighlight.highlightSearchWords();
  await new Promise((later) => setTimeout(later, 20)); // Sphinx marks them after 10 ms
  const matches = [...document.querySelectorAll("article .highlighted")];
  const first = matches.find((match) => !match.closest(NOT_PROSE)) ?? matches.find((match) => !match.closest("details, .upright-print"));
  if (!location.hash && !scrollY) first?.scrollIntoView({ block: "center", behavior: "instant" });
});

// The theme blurs each button before it notes where the focus was.
for (const [dialog, button] of [
  ["#pst-primary-sidebar-modal", ".primary-toggle"],
  ["#pst-secondary-sidebar-modal", ".secondary-toggle"],
  ["#pst-search-dialog", ".bd-header-article .search-button"],
]) {
  const opener = /** @type {HTMLElement | null} */ (document.querySelector(button));
  document.querySelector(dialog)?.addEventListener("close", () => {
    if (document.activeElement?.closest("dialog") || document.activeElement === document.body) {
      opener?.focus({ preventScroll: true });
    }
  });
}

// The drawer would open at chapter 1, wherever the reader is.
document.querySelector(".primary-toggle")?.addEventListener("click", () => {
  requestAnimationFrame(() => document.querySelector("dialog[open] a.current")?.scrollIntoView({ block: "center" }));
});
