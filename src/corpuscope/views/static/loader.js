// The entry point of every panel. The modules come from Python as text, since a page
// has no address for them, and are linked here.

const IMPORT = /from "\.\/(\w+\.js)";$/gm;
const MODEL_PREFIX = "IPY_MODEL_";

/** The address of each linked text. Panels share it, so that a module runs once. */
const page = /** @type {{corpuscopeModules?: Map<string, string>}} */ (globalThis);
page.corpuscopeModules ??= new Map();
const addresses = page.corpuscopeModules;

/**
 * @param {string} name
 * @param {Record<string, string>} sources
 * @returns {string}
 */
function addressOf(name, sources) {
  const code = sources[name].replace(
    IMPORT,
    (_, needed) => `from "${addressOf(needed, sources)}";`,
  );
  const address =
    addresses.get(code) ??
    URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  addresses.set(code, address);
  return address;
}

/** @param {Model} script */
function moduleOf(script, name = script.get("module")) {
  return import(addressOf(name, script.get("sources")));
}

/** @param {Model} script */
async function modelsOf(script) {
  /** @type {Models} */
  const models = {};
  for (const [name, reference] of Object.entries(script.get("models"))) {
    const id = reference.slice(MODEL_PREFIX.length);
    models[name] = await script.widget_manager.get_model(id);
  }
  return models;
}

/**
 * anywidget would write the sheet again for each panel, and the page restyle itself.
 * @param {string} css
 */
function addStyle(css) {
  const sheets = [...document.querySelectorAll("style.cs-sheet")];
  if (sheets.some((sheet) => sheet.textContent === css)) return;
  const sheet = document.createElement("style");
  document.head.append(
    Object.assign(sheet, { className: "cs-sheet", textContent: css }),
  );
}

/** @param {{model: Model, el: HTMLElement}} view */
function render({ model, el }) {
  const removed = new AbortController();
  const start = async () => {
    const module = await moduleOf(model);
    const models = await modelsOf(model);
    // The panel's box takes this element in only after it is rendered.
    while (!el.parentElement && !removed.signal.aborted) {
      await new Promise((done) => setTimeout(done));
    }
    if (!removed.signal.aborted) new module.default(el, models, removed.signal).start();
  };
  el.classList.add("cs-script");
  start().catch((error) => {
    el.textContent = `This panel failed to open (${error}). Reload the page.`;
    throw error;
  });
  return () => removed.abort();
}

/**
 * Begin to load before there is a view. A failure is shown when one is rendered.
 * @param {{model: Model}} widget
 */
function initialize({ model }) {
  addStyle(model.get("sheet"));
  moduleOf(model).catch(() => {});
  // It is for JupyterLab, and another front end's manager may lack what it asks for.
  moduleOf(model, "revive.js")
    .then(({ revive }) => revive(model.widget_manager))
    .catch(() => {});
}

export default { initialize, render };
