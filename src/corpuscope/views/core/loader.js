// The entry point of every panel. It is small, since each panel's widget carries it.

const MODEL_PREFIX = "IPY_MODEL_";

/**
 * @param {Model} script
 * @param {string} reference
 */
function modelOf(script, reference) {
  return script.widget_manager.get_model(reference.slice(MODEL_PREFIX.length));
}

/**
 * Return the exports of `main.js`. The first panel of a page loads it, with the styles.
 * @param {Model} script
 */
async function mainOf(script) {
  const assets = await modelOf(script, script.get("assets"));
  if (!assets.main) {
    addStyle(assets.get("sheet"));
    const code = new Blob([assets.get("script")], { type: "text/javascript" });
    assets.main = import(URL.createObjectURL(code));
  }
  return assets.main;
}

/** @param {Model} script */
async function modelsOf(script) {
  /** @type {Models} */
  const models = {};
  for (const [name, reference] of Object.entries(script.get("models"))) {
    models[name] = await modelOf(script, reference);
  }
  return models;
}

/**
 * Notebooks with different kernels may share a page, and need the sheet only once.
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
    const Panel = (await mainOf(model))[model.get("panel")];
    const models = await modelsOf(model);
    // The panel's box takes this element in only after it is rendered.
    while (!el.parentElement && !removed.signal.aborted) {
      await new Promise((done) => setTimeout(done));
    }
    if (!removed.signal.aborted) new Panel(el, models, removed.signal).start();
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
  // `revive` is for JupyterLab, and another front end's manager may lack what it needs.
  mainOf(model)
    .then(({ revive }) => revive(model.widget_manager))
    .catch(() => {});
}

export default { initialize, render };
