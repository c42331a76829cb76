/**
 * What JupyterLab saves of a figure. A widget dies with its kernel, and JupyterLab would show an
 * error in its place. So the file gets the still picture, drawn where the sliders stand, and the
 * widget is put back only if its kernel turns out to be alive.
 *
 * @typedef {Record<string, any>} Bundle  an output's data, by media type
 * @typedef {{data?: Bundle, metadata?: Record<string, any>}} Output
 * @typedef {{still: Bundle | null, flush: () => Promise<void>}} Figure
 *
 * @typedef {object} Context  JupyterLab's DocumentRegistry.Context of an open notebook
 * @property {(...options: unknown[]) => Promise<void>} save
 * @property {{dirty: boolean, toJSON: () => {cells: {outputs?: Output[]}[]},
 *   cells: Iterable<{outputs?: {toJSON: () => Output[], set: (i: number, output: Output) => void}}>}} model
 */

const VIEW = "application/vnd.jupyter.widget-view+json";

/** How long the sliders rest before a still is drawn, and how long saving waits for a busy kernel, ms. */
const DEBOUNCE = 2000, SAVE_TIMEOUT = 5000;

/** Each notebook's figures, by their keys. @type {WeakMap<Context, Map<string, Figure>>} */
const notebooks = new WeakMap();

/** @param {Output} output @param {Map<string, Figure>} figures @returns {Output} */
function withStill(output, figures) {
  const { [VIEW]: view, ...rest } = output.data ?? {};
  if (!view?.upright) return output;
  return { ...output, data: figures.get(view.upright)?.still ?? rest, metadata: { ...output.metadata, upright: view } };
}

/** JupyterLab has no hook that can change what is saved, or make it wait. @param {Context} context */
function patchSave(context) {
  /** @type {Map<string, Figure>} */
  const figures = new Map();
  const { model } = context, toJSON = model.toJSON.bind(model), save = context.save.bind(context);
  model.toJSON = () => {
    const notebook = toJSON();
    for (const cell of notebook.cells) cell.outputs &&= cell.outputs.map((output) => withStill(output, figures));
    return notebook;
  };
  context.save = async (...options) => {
    const flushed = Promise.all([...figures.values()].map((figure) => figure.flush()));
    await Promise.race([flushed, new Promise((resolve) => setTimeout(resolve, SAVE_TIMEOUT))]);
    return save(...options);
  };
  notebooks.set(context, figures);
  return figures;
}

/** Put the widget back in each output that was saved without it. @param {Context} context @param {string} key */
function restoreWidget({ model }, key) {
  const { dirty } = model;
  for (const { outputs } of model.cells) {
    outputs?.toJSON().forEach((output, i) => {
      const view = output.metadata?.upright;
      if (view?.upright === key) outputs.set(i, { ...output, data: { ...output.data, [VIEW]: view } });
    });
  }
  model.dirty = dirty;
}

/**
 * @param {Context} context @param {import("./jupyter.js").Model} model
 * @param {Pick<import("../types.js").Host, "get" | "listen" | "signal">} host
 */
export function saveAsStill(context, model, host) {
  const key = model.get("key"), names = Object.keys(model.get("spec").values ?? {});
  /** @param {(name: string) => unknown} get */
  const setting = (get) => JSON.stringify(names.map(get));
  let wanted = setting(host.get), drawn = setting((name) => model.get("spec").values[name]);
  let timer = 0, requested = false, stale = false;
  /** @type {(() => void)[]} */
  const waiting = [];

  function requestStill() {
    clearTimeout(timer);
    if (requested && !model.get("disconnected")) return;
    requested = wanted !== drawn && !model.get("disconnected");
    if (requested) model.send("still");
    else for (const resolve of waiting.splice(0)) resolve();
  }

  /** @type {Figure} */
  const figure = { still: null, flush: () => new Promise((resolve) => (waiting.push(resolve), requestStill())) };
  // ipywidgets throttles a slider's updates, so Python may be behind. Its reply says which values it drew.
  model.on("msg:custom", ({ values, still }) => {
    const answered = setting((name) => values[name]);
    if (!waiting.length && answered !== drawn) context.model.dirty = true;
    // If it draws the same stale values twice, no update is on its way, so stop asking.
    drawn = stale && answered === drawn ? wanted : answered;
    stale = drawn !== wanted;
    [figure.still, requested] = [still, false];
    if (waiting.length) requestStill();
    else if (stale) debounce();
  });

  function debounce() {
    clearTimeout(timer);
    timer = setTimeout(requestStill, DEBOUNCE);
  }

  host.listen(() => {
    if (model.get("disconnected")) return requestStill();
    const now = setting(host.get);
    if (now === wanted) return;
    [wanted, stale] = [now, false];
    context.model.dirty = true; // or File > Export would not save first
    debounce();
  });

  const figures = notebooks.get(context) ?? patchSave(context);
  figures.set(key, figure);
  host.signal.addEventListener("abort", () => {
    figures.delete(key);
    clearTimeout(timer);
  });
  restoreWidget(context, key);
}
