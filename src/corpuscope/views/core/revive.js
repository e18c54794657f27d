// After a reload, JupyterLab gives each output two seconds to find its widget. A page
// that is busy restoring widgets misses that time, and then says "model not found"
// for good, though the model is there. This has such outputs rendered again.

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
// Longer than the pauses of an output's search, so that it has given up by then.
const PAUSE_MS = 250;

/** @type {WeakSet<Manager>} */
const visited = new WeakSet();

function pause() {
  return new Promise((done) => setTimeout(done, PAUSE_MS));
}

/** @param {Manager} manager */
export async function revive(manager) {
  if (visited.has(manager)) return;
  visited.add(manager);
  while (manager.context && !manager.restoredStatus) await pause();
  await pause();
  for (const { outputs } of manager.context?.model.cells ?? []) {
    for (let at = 0; outputs && at < outputs.length; at++) {
      const output = outputs.get(at);
      const id = output.data[WIDGET_VIEW]?.model_id;
      if (!id || !manager.has_model(id)) continue;
      const { views = {} } = await manager.get_model(id);
      if (!Object.keys(views).length) output.setData({});
    }
  }
}
