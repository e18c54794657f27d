// One run: every document's dissimilarity from the centroid, step by step.

class TracePlot extends ForwardPlot {
  load(scene) {
    this.steps = typed(Int32Array, scene.steps);
    this.rows = typed(Int32Array, scene.rows);
    this.levels = typed(Uint16Array, scene.levels);
  }

  value(trace, k) {
    return this.levels[trace * this.steps.length + k] / this.scene.resolution;
  }

  paint(context, background) {
    const raster = new Raster(context, background), { colours } = this.marks;
    const layerOf = typed(Uint8Array, this.marks.layers), member = typed(Uint8Array, this.marks.members);
    const xs = Float64Array.from(this.steps, (step) => this.px(step)), ys = xs.slice();
    const sizes = colours.map(() => 0), few = [];
    for (const layer of layerOf) sizes[layer]++;
    colours.forEach((colour, layer) => {
      const selected = layer === colours.length - 1;
      const opacity = clamp((selected ? 9 : 5) / Math.sqrt(selected ? sizes[layer] : layerOf.length), 0.1, 0.8);
      raster.use(colour);
      for (let i = 0; i < layerOf.length; i++) {
        if (layerOf[i] !== layer) continue;
        if (selected && sizes[layer] <= 40) {
          few.push(i);
          continue;
        }
        for (let k = 0; k < xs.length; k++) ys[k] = this.py(this.value(i, k));
        raster.curve(xs, ys, member[i] ? Math.min(1, 1.5 * opacity) : selected ? opacity : 0.6 * opacity);
      }
    });
    const [at, share] = this.locate(this.marks.step), dot = raster.stamp("dot", 2.2, 0.9);
    raster.use(this.scene.palette.category);
    member.forEach((inside, i) => inside && raster.point(dot, this.px(this.marks.step), this.py(this.between(i, at, share))));
    raster.finish();
    for (const i of few) this.stroke(context, this.steps, (k) => this.value(i, k), 0, xs.length - 1, colours.at(-1), 1.3);
  }

  between(trace, at, share) {
    return this.value(trace, at) * (1 - share) + (share && this.value(trace, at + 1) * share);
  }

  target(at) {
    const [k, share] = this.locate(this.toData(at)[0]);
    let best = null, nearest = 6;
    for (let i = 0; i < this.rows.length; i++) {
      const distance = Math.abs(this.py(this.between(i, k, share)) - at[1]);
      if (distance < nearest) [best, nearest] = [{ row: this.rows[i] }, distance];
    }
    return best;
  }
}

export default TracePlot.module();
