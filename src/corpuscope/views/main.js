// All panels, by the names that views give in `_script`. `npm run build` bundles them.

export { default as plane } from "./category/plane.js";
export { default as reader } from "./category/reader.js";
export { default as surface } from "./category/surface.js";
export { default as header } from "./core/header.js";
export { default as list } from "./core/list.js";
export { Plot as plot } from "./core/plot.js";
export { revive } from "./core/revive.js";
export { default as status } from "./core/status.js";
export { default as toolbar } from "./core/toolbar.js";
export { default as desk } from "./desk/desk.js";
export { default as queue } from "./desk/queue.js";
export { default as growth } from "./map/growth.js";
export { default as map } from "./map/map.js";
export { default as confusion } from "./overview/confusion.js";
export { default as bundle } from "./search/bundle.js";
export { ForwardPlot as forward } from "./search/forward.js";
export { default as upload } from "./upload/upload.js";
